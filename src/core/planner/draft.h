/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One plan in the making, and the steps that make it. Private to planner/. */

#ifndef LBHOA_CORE_PLANNER_DRAFT_H
#define LBHOA_CORE_PLANNER_DRAFT_H

#include "core/planner/planner.h"

/* A node that the array may use. */
typedef struct {
	uint32_t node;
	double speed;
	double max_work_sec; /* that ends here within the time limit */
	uint32_t weight;
	lb_lane_t *lanes; /* those worth planning on, earliest first */
	uint32_t lane_count;
	uint32_t free_lanes; /* how many of them are ready now */
	uint32_t task_count; /* planned here */
	bool held_by_others;
} lb_site_t;

typedef struct {
	lb_array_t *array;
	const lb_estimates_t *estimates;
	lb_cluster_t *cluster;
	const lb_request_t *request;

	uint32_t *pending; /* positions in array->tasks, most work first */
	uint32_t pending_count;
	uint32_t running_count;
	double running_end_sec; /* when the last running task should end */

	lb_site_t *sites; /* fastest first */
	uint32_t site_count;
	lb_lane_t *lanes; /* the sites' storage */
	size_t lane_count;
	bool limited;	     /* max_running is the bottleneck */
	double max_work_sec; /* the greatest of the sites with lanes */

	/* The rest is by position in pending, and names sites as nodes. */
	double *work_sec;
	lb_pair_t *pairs;
	size_t pair_count;
	lb_anchor_t *anchors;
	size_t anchor_count;
	double setup_sec;
	uint32_t *least_work_first;
	lb_placement_t *placed; /* node is LB_NO_NODE if there is no lane */
	double makespan_sec, gap;
} lb_draft_t;

/* Whether task t would pass its time limit on the site, but not on another. */
static inline bool lb_barred(const lb_draft_t *draft, uint32_t t,
			     const lb_site_t *site)
{
	return draft->work_sec[t] > site->max_work_sec &&
	       draft->work_sec[t] <= draft->max_work_sec;
}

/* Whether even the shortest task is barred from the site. */
static inline bool lb_too_slow(const lb_draft_t *draft, const lb_site_t *site)
{
	return lb_barred(draft, draft->pending_count - 1, site);
}

/* What task t would pay for its pairs on the site. */
static inline double lb_draft_pair_sec(const lb_draft_t *draft, uint32_t t,
				       const lb_site_t *site)
{
	return lb_array_pair_sec(draft->array, &draft->request->links,
				 draft->pending[t], site->node);
}

/* Each returns 0, or -1 without memory. */
int lb_draft_sites(lb_draft_t *draft);
int lb_draft_solve(lb_draft_t *draft, lb_error_t *err);

/* Adds task t to the site that placed names. */
void lb_draft_place(lb_draft_t *draft, uint32_t t, lb_placement_t placed);

void lb_draft_fill(lb_draft_t *draft, bool may_decline);

/* Returns NULL without memory. */
lb_dispatch_t *lb_draft_dispatch(const lb_draft_t *draft);

#endif
