/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps by which a job is placed, for the plugin and the simulator. */

#ifndef LBHOA_CORE_POLICY_ROOM_H
#define LBHOA_CORE_POLICY_ROOM_H

#include "core/planner/cluster.h"
#include "core/policy/node.h"

/* Stock is shown the best few nodes first, then this many times as many. */
#define LB_WINDOW_GROWTH 8

static inline uint64_t lb_first_window(uint32_t min_nodes)
{
	return 8 + 2 * (uint64_t) min_nodes;
}

typedef enum {
	LB_ROOM_FOUND,
	LB_ROOM_NONE,
	LB_ROOM_CAPPED,	    /* none, and load kept the job off some node */
	LB_ROOM_BEYOND_CAPS /* the last attempt found it, in spite of load */
} lb_room_t;

/* Tries to fit the job by this query. It never gives LB_ROOM_BEYOND_CAPS. */
typedef lb_room_t (*lb_attempt_fn)(void *context, const lb_query_t *query);

/*
 * Loosens the caps until the job fits. query is left with the cap that a
 * waiting job has to meet.
 */
lb_room_t lb_find_room(lb_query_t *query, bool any_outlook, bool no_delay,
		       lb_attempt_fn attempt, void *context);

/*
 * When a node's calendar, which may be NULL, will let Slurm hold wanted_cpus
 * for the job; 0 if waiting cannot help.
 */
double lb_opens_sec(const lb_calendar_t *calendar, const lb_query_t *query,
		    uint32_t cpus, uint32_t wanted_cpus,
		    lb_utc_offset_fn offset);

/* When a job that load has held since then starts anyway. */
double lb_held_until_sec(const lb_policy_t *policy, double since_sec,
			 double opens_sec);

/* Gives the planner's host the speed and the CPUs that load leaves. */
void lb_host_under_load(lb_host_t *host, const lb_node_state_t *node,
			const lb_policy_t *policy);

/* A plan can wait for a node that only running jobs fill, but not for this. */
bool lb_closed_to_plans(const lb_node_state_t *node, const lb_query_t *query);

#endif
