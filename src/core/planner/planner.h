/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plans the pending tasks of one array on a cluster in use. */

#ifndef LBHOA_CORE_PLANNER_PLANNER_H
#define LBHOA_CORE_PLANNER_PLANNER_H

#include "core/planner/array.h"
#include "core/planner/cluster.h"
#include "core/planner/dispatch.h"
#include "core/planner/estimate.h"
#include "core/solver/solver.h"

typedef struct {
	uint32_t id; /* the owner of the array's holdings */
	lb_demand_t demand;
	const uint32_t *nodes; /* those that it may use */
	uint32_t node_count;
	const double
		*factors; /* on each node's speed, for this array; or NULL */
	lb_links_t links; /* between the cluster's nodes */
	double time_limit_sec; /* of each task; 0 or INFINITY for none */
	uint32_t max_running;  /* by a throttle, licence or limit; 0 for none */
	bool never_decline;
	bool uses_net;	     /* as an array with pair costs does anyway */
	double max_wait_sec; /* for passing over free nodes; may be INFINITY */
	double refused_sec;  /* see lb_node_balks(); NAN for never */
	double now_sec;
	lb_solve_options_t solve;
	/* NULL, or by position in the array: set for each task that is placed.
	 */
	lb_placement_t *placements;
} lb_request_t;

/*
 * A start may be waiting for a repair, which follows an event, so it is quick.
 * A review comes every LB_REVIEW_EVERY_SEC, and has time to improve the plan.
 */
typedef enum {
	LB_PLAN_FIRST,
	LB_PLAN_REPAIR,
	LB_PLAN_REVIEW
} lb_occasion_t;

#define LB_REVIEW_EVERY_SEC 1.0

/* The solver's memory and time for one plan. */
#define LB_PLAN_MEMORY_BYTES ((size_t) 8 << 20)
double lb_plan_budget_sec(uint32_t pending_count, lb_occasion_t occasion);

/*
 * The cluster holds all running jobs, this array's among them, and the plans
 * of the arrays that come first. The new plan is added to it.
 * Returns NULL with err set if memory runs out.
 */
lb_dispatch_t *lb_plan_array(lb_array_t *array, const lb_estimates_t *estimates,
			     lb_cluster_t *cluster, const lb_request_t *request,
			     lb_error_t *err);

/*
 * In place of a new plan: adds to the cluster what is left of the last one.
 * Of the request it reads only the id, demand and factors. Returns 0, or -1
 * without memory.
 */
int lb_keep_plan(const lb_array_t *array, const lb_estimates_t *estimates,
		 lb_cluster_t *cluster, const lb_request_t *request);

#endif
