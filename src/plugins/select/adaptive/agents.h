/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows the load file that lbhoad publishes. */

#ifndef LBHOA_SELECT_AGENTS_H
#define LBHOA_SELECT_AGENTS_H

#include <sys/stat.h>

#include "formats/load_file.h"

/* All zero to begin with. */
typedef struct {
	struct stat seen;
	bool failing;
} lb_follower_t;

/*
 * The file in that folder, to free(), if it is new and good. What an older one
 * said expires by itself. Does I/O, so the caller holds no lock.
 */
lb_load_file_t *lb_follow_agents(lb_follower_t *follower,
				 const char *state_dir);

#endif
