/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Merges NodeName lines into one record for each node. */

#ifndef LBHOA_FORMATS_CONFIG_NODES_H
#define LBHOA_FORMATS_CONFIG_NODES_H

#include "formats/config/calendars.h"
#include "formats/config/keys.h"
#include "formats/config/lines.h"

/* What one line says about its nodes, with what NodeName=DEFAULT adds. */
typedef struct {
	lb_node_config_t values;
	const char *busy; /* the text of Busy */
	const lb_line_t *line;
	const lb_line_t *set_on[LB_KEY_COUNT]; /* by key; NULL if unset */
} lb_node_line_t;

typedef struct lb_node_mention lb_node_mention_t;

typedef struct {
	lb_node_line_t *lines;
	size_t line_count;
	lb_node_mention_t *mentions;
	size_t mention_count;
	lb_calendars_t calendars;
} lb_node_lines_t;

/* Returns 0, or -1 with err set to the bare cause. */
int lb_node_lines_add(lb_node_lines_t *all, const char *hostlist,
		      const lb_node_line_t *line, lb_error_t *err);

/* Fill config's nodes. Returns 0, or -1 with err set to FILE:LINE: cause. */
int lb_node_lines_merge(lb_node_lines_t *all, lb_config_t *config,
			lb_error_t *err);

void lb_node_lines_clear(lb_node_lines_t *all);

#endif
