/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The links between the nodes, from lbhoa.conf or from Slurm's switches. They
 * are worked out again only after a reconfigure or a change of the nodes.
 */

#ifndef LBHOA_SCHED_WIRING_H
#define LBHOA_SCHED_WIRING_H

#include "controller/switches.h"

#include "controller/settings.h"
#include "core/planner/network.h"

/* Starts zeroed. */
typedef struct {
	/* What it was made from. */
	lb_settings_t *settings;
	uint64_t generation, node_names;
	uint32_t node_count;

	uint32_t *group;      /* by lbhoa.conf */
	lb_network_t network; /* by the switches, if they count */

	/* From lb_wiring_copy() to lb_wiring_links(). */
	lb_seen_switch_t *switches;
	size_t switch_count;
} lb_wiring_t;

/* Needs the config and node read locks. Does nothing if it is up to date. */
void lb_wiring_copy(lb_wiring_t *wiring, lb_settings_t *settings,
		    uint64_t generation, uint64_t node_names);

/* Follows lb_wiring_copy(), with no lock held, and lasts until the next one. */
lb_links_t lb_wiring_links(lb_wiring_t *wiring);

void lb_wiring_clear(lb_wiring_t *wiring);

#endif
