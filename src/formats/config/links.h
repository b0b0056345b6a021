/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Groups of nodes, and the Link lines that give the rates between them. */

#ifndef LBHOA_FORMATS_CONFIG_LINKS_H
#define LBHOA_FORMATS_CONFIG_LINKS_H

#include "formats/config/config.h"
#include "formats/config/lines.h"

typedef struct lb_group_name lb_group_name_t;
typedef struct lb_link_line lb_link_line_t;

/* Starts zeroed, and points into the lines' texts. */
typedef struct {
	lb_group_name_t *names; /* in alphabetical order */
	uint32_t name_count;
	lb_link_line_t *lines;
	size_t line_count;
} lb_link_lines_t;

/* These two return 0, or -1 with err set to the bare cause. */
int lb_link_lines_group(lb_link_lines_t *all, const char *name, uint32_t *group,
			lb_error_t *err);

/* ends is Link's value, and rest what follows it, which is cut up. */
int lb_link_lines_add(lb_link_lines_t *all, const lb_line_t *line,
		      const char *ends, char *rest, lb_error_t *err);

/* Fill config's links. Returns 0, or -1 with err set to FILE:LINE: cause. */
int lb_link_lines_merge(const lb_link_lines_t *all, lb_config_t *config,
			lb_error_t *err);

void lb_link_lines_clear(lb_link_lines_t *all);

#endif
