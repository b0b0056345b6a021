/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What was known of the nodes' load before the table is built anew. Slurm
 * forgets its own figures at a restart or reconfigure, and schedules before it
 * has new ones: without this, every held job would start on a loaded node.
 */

#ifndef LBHOA_SELECT_FORMER_H
#define LBHOA_SELECT_FORMER_H

#include "plugins/select/adaptive/sources.h"

typedef struct {
	char *name;
	lb_history_t history;
	double capped_since_sec;
} lb_former_node_t;

/* All zero while nothing is known. Its parts come from xmalloc(). */
typedef struct {
	lb_former_node_t *nodes;
	size_t count;
} lb_former_t;

/* Fills an empty one from the file that the last controller published. */
void lb_former_read(lb_former_t *former);

void lb_former_clear(lb_former_t *former);

#endif
