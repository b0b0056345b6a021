/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Meets in the middle, after Horowitz and Sahni. */

#include "core/solver/subset_sum.h"

#include <math.h>
#include <stdbool.h>

/* Lists the sums of terms first to stop in order, in *list. */
static uint32_t list_sums(lb_sum_t **list, lb_sum_t **spare,
			  const double *terms, uint32_t first, uint32_t stop)
{
	uint32_t count = 1;

	(*list)[0] = (lb_sum_t){0, 0};
	for (uint32_t t = first; t < stop; t++, count *= 2) {
		lb_sum_t *from = *list, *to = *spare;
		uint32_t without = 0, with = 0;

		from[count].sum = INFINITY;
		for (uint32_t i = 0; i < 2 * count; i++) {
			double a = from[without].sum;
			double b = from[with].sum + terms[t];
			uint32_t takes = b < a, mask = -takes;

			/* The choice is a coin toss, so it is not a branch. */
			to[i].sum = b < a ? b : a;
			to[i].bits = (from[without].bits & ~mask) |
				     ((from[with].bits | 1U << t) & mask);
			with += takes;
			without += !takes;
		}
		*spare = from;
		*list = to;
	}
	return count;
}

typedef struct {
	double aim, miss;
	uint32_t bits;
} nearest_t;

static inline void offer(nearest_t *best, const lb_sum_t *a, const lb_sum_t *b)
{
	double miss = fabs(a->sum + b->sum - best->aim);

	if (miss < best->miss) {
		best->miss = miss;
		best->bits = a->bits | b->bits;
	}
}

uint32_t lb_nearest_sum(lb_sums_t *scratch, const double *terms, uint32_t count,
			double aim)
{
	lb_sum_t *low = scratch->lists[0], *high = scratch->lists[1];
	lb_sum_t *spare = scratch->lists[2];
	uint32_t low_count = list_sums(&low, &spare, terms, 0, count / 2);
	uint32_t j = list_sums(&high, &spare, terms, count / 2, count);
	nearest_t best = {aim, INFINITY, 0};

	for (uint32_t i = 0; i < low_count && j;) {
		bool is_over = low[i].sum + high[j - 1].sum > aim;

		/* The empty set does not count, but the one that it hides does.
		 */
		if (low[i].bits | high[j - 1].bits)
			offer(&best, &low[i], &high[j - 1]);
		else if (is_over && i + 1 < low_count)
			offer(&best, &low[i + 1], &high[j - 1]);
		else if (!is_over && j > 1)
			offer(&best, &low[i], &high[j - 2]);
		j -= is_over;
		i += !is_over;
	}
	return best.bits;
}
