/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lists the sets of tasks that one lane can end before a limit. This needs a
 * lane's time to depend on its own set alone: with pairs, that each node has
 * one lane, and that all links are alike.
 */

#ifndef LBHOA_CORE_SOLVER_SUBSETS_H
#define LBHOA_CORE_SOLVER_SUBSETS_H

#include "core/solver/search.h"

#define LB_SUBSET_TASKS 64
#define LB_TAIL_TASKS 10

typedef struct {
	uint64_t tasks;	  /* one bit each */
	double worth_sec; /* as listed, the work */
	double end_sec;
} lb_subset_t;

/* The tasks before some index, each in the set or out of it. */
typedef struct {
	lb_subset_t set;
	uint32_t tried; /* ways to decide the next task: 0, 1 or 2 */
	/* The pairs of later tasks with those out [0] and those in [1]. */
	const double *tie_sec[2];
	double row_sec[LB_SUBSET_TASKS]; /* backs one of them */
} lb_prefix_t;

typedef struct {
	lb_search_t *search;
	/* Tasks are decided in this order, which indexes the arrays below. */
	uint32_t order[LB_SUBSET_TASKS];
	double pair_sec[LB_SUBSET_TASKS][LB_SUBSET_TASKS];
	double rest_sec[LB_SUBSET_TASKS + 1]; /* the work from each task on */
	double alone_sec[LB_SUBSET_TASKS];
	lb_prefix_t prefixes[LB_SUBSET_TASKS + 1];
	int depth, head_count;
	/*
	 * The last tasks, as far as they have no ties, are not decided one by
	 * one. Their subsets are looked up by work; the index holds the bits.
	 */
	lb_keyed_t tails[1 << LB_TAIL_TASKS];
	uint32_t tail_count, tail;
	lb_subset_t set;
	double speed, limit_sec;
	double min_work_sec; /* may be raised between sets */
} lb_subsets_t;

/* s must be zeroed. */
void lb_subsets_init(lb_subsets_t *s, lb_search_t *search);

void lb_subsets_start(lb_subsets_t *s, uint32_t lane, double limit_sec,
		      double min_work_sec);

/* Returns NULL at the end, or when the stage is over. No set is empty. */
const lb_subset_t *lb_subsets_next(lb_subsets_t *s);

#endif
