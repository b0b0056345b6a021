/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the subset of a few numbers whose sum is nearest to an aim. */

#ifndef LBHOA_CORE_SOLVER_SUBSET_SUM_H
#define LBHOA_CORE_SOLVER_SUBSET_SUM_H

#include <stdint.h>

#define LB_MAX_TERMS 20

typedef struct {
	double sum;
	uint32_t bits;
} lb_sum_t;

/* Scratch: three lists, each with room for half of the terms and two stops. */
typedef struct {
	lb_sum_t lists[3][(1 << LB_MAX_TERMS / 2) + 2];
} lb_sums_t;

/* Returns its bits; never 0, unless there are no terms. Takes 2^(count / 2). */
uint32_t lb_nearest_sum(lb_sums_t *scratch, const double *terms, uint32_t count,
			double aim);

#endif
