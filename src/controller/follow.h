/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows the files that lbhoad publishes in StateSaveLocation. These do I/O,
 * so the caller holds no lock. A bad file is logged once.
 */

#ifndef LBHOA_CONTROLLER_FOLLOW_H
#define LBHOA_CONTROLLER_FOLLOW_H

#include <sys/stat.h>

#include "formats/app_file.h"
#include "formats/learned.h"
#include "formats/load_file.h"

/* For one file. All zero to begin with. */
typedef struct {
	struct stat seen; /* all zero while there is no such file */
	double until_sec; /* when what was read expires; 0 for never */
	bool failing;
} lb_follower_t;

/*
 * The load file, to free(), if it is new and good. What an older one said
 * expires by itself.
 */
lb_load_file_t *lb_follow_agents(lb_follower_t *follower,
				 const char *state_dir);

/*
 * Returns whether the catalogue has changed. *fresh is then the file, to
 * free(), or NULL if it is gone. A bad file changes nothing.
 */
bool lb_follow_apps(lb_follower_t *follower, const char *state_dir,
		    lb_app_file_t **fresh);

/*
 * Returns whether that file of LB_LEARNED_DIR now says something else. *fresh
 * is then set, and is empty if the file is gone, bad or too old. With no fresh,
 * the file is not read.
 */
bool lb_follow_learned(lb_follower_t *follower, const char *state_dir,
		       const char *name, lb_learned_t *fresh);

#endif
