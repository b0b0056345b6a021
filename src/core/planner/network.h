/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a cluster's switches into groups of nodes, and the links between. */

#ifndef LBHOA_CORE_PLANNER_NETWORK_H
#define LBHOA_CORE_PLANNER_NETWORK_H

#include "core/problem.h"

typedef struct {
	uint32_t level; /* 0 for a leaf */
	uint32_t node_count;
	uint32_t *nodes; /* all that are below it, each once */
} lb_switch_t;

/* Owns the arrays of an lb_links_t. All zero, every link has scale 1. */
typedef struct {
	uint32_t group_count;
	uint32_t *group;
	double *scale;
	uint32_t merged_levels; /* ignored, as they gave too many groups */
} lb_network_t;

/*
 * Nodes under the same switches form a group. A link's rate is 1 under one
 * leaf, and is multiplied by level_rate for each level up to the lowest switch
 * that has both ends. Ends that share none meet one level above the highest.
 * Sorts the switches. Returns 0, or -1 without memory.
 */
int lb_network_of_switches(lb_network_t *network, uint32_t node_count,
			   lb_switch_t *switches, size_t switch_count,
			   double level_rate);

void lb_network_clear(lb_network_t *network);

static inline lb_links_t lb_network_links(const lb_network_t *network)
{
	return (lb_links_t){network->group_count, network->group,
			    network->scale};
}

#endif
