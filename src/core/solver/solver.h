/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plans a problem within a budget. Reentrant; it never aborts. */

#ifndef LBHOA_CORE_SOLVER_H
#define LBHOA_CORE_SOLVER_H

#include <stdbool.h>

#include "core/error.h"
#include "core/problem.h"

typedef enum {
	LB_ALGORITHM_LBHOA,  /* greedy, local search, then exact search */
	LB_ALGORITHM_GREEDY, /* the greedy start alone */
	/* To compare with: baselines/baselines.h. They take no warm start. */
	LB_ALGORITHM_PAPER,
	LB_ALGORITHM_LPT,
	LB_ALGORITHM_MIN_MIN,
	LB_ALGORITHM_WLCA,
	LB_ALGORITHM_LTGA,
	LB_ALGORITHM_COUNT
} lb_algorithm_t;

typedef struct {
	lb_algorithm_t algorithm;
	/* The search stops at the first of these limits. */
	double (*now_sec)(void); /* a steady clock; NULL for no time limit */
	double budget_sec;
	uint64_t max_steps;  /* 0 for no limit; repeatable, unlike time */
	size_t memory_bytes; /* for search states; 0 for the default */
	uint64_t seed;
	/*
	 * An earlier plan to start from, or NULL: each task's node, or
	 * LB_NO_NODE, as which a node that it may not use counts too. The
	 * result is no worse than it, with each node's tasks dealt longest
	 * first to the lane that is free first.
	 */
	const uint32_t *warm_node;
} lb_solve_options_t;

typedef struct {
	uint32_t node, lane; /* lane counts within the node */
	double start_sec, end_sec;
} lb_placement_t;

typedef struct {
	double makespan_sec;
	double lower_bound_sec; /* never above the optimum */
	bool optimal;		/* proven */
	uint32_t task_count;
	lb_placement_t tasks[];
} lb_plan_t;

/*
 * Returns a plan for any valid problem, however small the budget; NULL with
 * err set for an invalid one, or when memory runs out.
 *
 * A lane runs its tasks longest first. Among plans of one makespan, those
 * that keep pairs together, end their other lanes early and use the first of
 * equal nodes are preferred.
 */
lb_plan_t *lb_solve(const lb_problem_t *problem,
		    const lb_solve_options_t *options, lb_error_t *err);

void lb_plan_free(lb_plan_t *plan);

#endif
