/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads lbhoa.conf for the controller. */

#ifndef LBHOA_CONTROLLER_SETTINGS_H
#define LBHOA_CONTROLLER_SETTINGS_H

#include "formats/config/config.h"

/* A configuration that outlives a reconfigure for as long as it is held. */
typedef struct {
	lb_config_t *config;
	_Atomic unsigned holders;
} lb_settings_t;

typedef struct {
	char *file, *kept_copy;
} lb_settings_paths_t;

/* Needs the config read lock. */
lb_settings_paths_t lb_settings_paths(void);

/*
 * Logs the outcome and frees the paths. Gives up old, which may be NULL, for
 * new settings; or returns it, if no good file is to be had.
 */
lb_settings_t *lb_settings_read(lb_settings_t *old, lb_settings_paths_t paths);

/* Both accept NULL. */
lb_settings_t *lb_settings_hold(lb_settings_t *settings);
void lb_settings_release(lb_settings_t *settings);

#endif
