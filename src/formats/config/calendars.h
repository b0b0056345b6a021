/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds up each node's Busy values into a calendar, which equal nodes share. */

#ifndef LBHOA_FORMATS_CONFIG_CALENDARS_H
#define LBHOA_FORMATS_CONFIG_CALENDARS_H

#include "formats/config/config.h"
#include "formats/config/lines.h"

/* One Busy value, which has passed lb_busy_each(). */
typedef struct {
	const char *text;
	const lb_line_t *line;
} lb_busy_list_t;

/* Starts zeroed. */
typedef struct {
	void *by_lists, *by_windows; /* trees of what has been made */
	size_t window_count;
} lb_calendars_t;

/* Returns 0, or -1 with err set to the bare cause. */
int lb_calendars_check(lb_calendars_t *all, const char *text, lb_error_t *err);

/*
 * Set the calendar of a named node from at least one list, and add it to config
 * if it is new. Returns 0, or -1 with err set to FILE:LINE: cause.
 */
int lb_calendars_assign(lb_calendars_t *all, const lb_busy_list_t *lists,
			size_t count, lb_config_t *config,
			lb_node_config_t *node, lb_error_t *err);

void lb_calendars_clear(lb_calendars_t *all);

#endif
