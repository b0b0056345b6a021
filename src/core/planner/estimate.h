/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns an array's work into seconds, learning from the tasks that ended. */

#ifndef LBHOA_CORE_PLANNER_ESTIMATE_H
#define LBHOA_CORE_PLANNER_ESTIMATE_H

#include "core/planner/array.h"

typedef struct {
	double *work_sec; /* for each task, on a node of speed 1 */
	double *paid_sec; /* for each started task, its pair costs */
} lb_estimates_t;

/*
 * Update array->scale and fill the estimates. No task can hold more than
 * max_work_sec, which may be INFINITY. Returns 0, or -1 without memory.
 */
int lb_estimate(lb_array_t *array, const lb_links_t *links, double now_sec,
		double max_work_sec, lb_estimates_t *estimates);

void lb_estimates_clear(lb_estimates_t *estimates);

/* The expected time to the end of running task k. Always above 0. */
double lb_time_left_sec(const lb_array_t *array,
			const lb_estimates_t *estimates, uint32_t k,
			double now_sec);

/* Whether the estimates are seconds, as far as anyone can tell. */
bool lb_estimates_credible(const lb_array_t *array);

/*
 * Whether the completed tasks show that the array's work is another array's:
 * equal work would have been the better guess.
 */
bool lb_work_is_refuted(const lb_array_t *array);

/* Whether running task k is within a credible estimate. */
bool lb_on_time(const lb_array_t *array, const lb_estimates_t *estimates,
		uint32_t k, double now_sec);

#endif
