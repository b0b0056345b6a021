/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/prices.h"

#include <string.h>

#define DIGIT_BITS 6
#define DIGITS ((LB_SUBSET_TASKS + DIGIT_BITS - 1) / DIGIT_BITS)
#define DIGIT_MASK ((1U << DIGIT_BITS) - 1)
/* Each step aims at this share of the tasks' worth below no surplus. */
#define OVERSHOOT 0.01
#define MOMENTUM 0.8

double lb_surplus_sec(const lb_market_t *market)
{
	double sec = -market->worth_sec;

	for (uint32_t k = 0; k < market->kind_count; k++)
		sec += market->lists[k].lanes_left * market->lists[k].most_sec;
	return sec;
}

/* A table for each digit of a set's bits makes its worth a few look-ups. */
static int tabulate(const lb_market_t *m, double table_sec[][DIGIT_MASK + 1])
{
	int digits = (63 - __builtin_clzll(m->tasks)) / DIGIT_BITS + 1;

	for (int d = 0; d < digits; d++) {
		table_sec[d][0] = 0;
		for (uint32_t bits = 1; bits <= DIGIT_MASK; bits++)
			table_sec[d][bits] =
				table_sec[d][bits & (bits - 1)] +
				m->price_sec[(d * DIGIT_BITS +
					      __builtin_ctz(bits)) %
					     LB_SUBSET_TASKS];
	}
	return digits;
}

/* Restates the worths. Adds to takers how many lanes want each task. */
static uint64_t appraise(lb_market_t *m, double *takers)
{
	double table_sec[DIGITS][DIGIT_MASK + 1];
	int digits = tabulate(m, table_sec);
	uint64_t ticks = 16 * digits;

	m->worth_sec = 0;
	for (uint64_t bits = m->tasks; bits; bits &= bits - 1)
		m->worth_sec += m->price_sec[__builtin_ctzll(bits)];
	for (lb_sets_t *list = m->lists; list < m->lists + m->kind_count;
	     list++) {
		uint64_t dearest = 0;
		double most_sec = 0;

		for (lb_subset_t *set = list->begin; set < list->end; set++) {
			uint64_t bits = set->tasks;
			double sec = 0;

			for (int d = 0; d < digits; d++, bits >>= DIGIT_BITS)
				sec += table_sec[d][bits & DIGIT_MASK];
			set->worth_sec = sec;
			if (sec > most_sec) {
				most_sec = sec;
				dearest = set->tasks;
			}
		}
		list->most_sec = most_sec;
		for (; dearest; dearest &= dearest - 1)
			takers[__builtin_ctzll(dearest)] += list->lanes_left;
		ticks += (list->end - list->begin) / 2;
	}
	return ticks;
}

/* Lowers the prices of the tasks most wanted; their sum stays the same. */
static bool step(lb_market_t *m, double *takers, double by_sec)
{
	double mean = 0, norm = 0;

	for (uint64_t bits = m->tasks; bits; bits &= bits - 1)
		mean += takers[__builtin_ctzll(bits)];
	mean /= __builtin_popcountll(m->tasks);
	for (uint64_t bits = m->tasks; bits; bits &= bits - 1) {
		double *excess = &takers[__builtin_ctzll(bits)];

		*excess -= mean;
		norm += *excess * *excess;
	}
	if (norm < 0.1)
		return false;
	for (uint64_t bits = m->tasks; bits; bits &= bits - 1) {
		int task = __builtin_ctzll(bits);

		m->price_sec[task] -= by_sec * takers[task] / norm;
		takers[task] *= MOMENTUM;
	}
	return true;
}

void lb_reprice(lb_market_t *market, int rounds, lb_meter_t *meter)
{
	double best_price_sec[LB_SUBSET_TASKS], takers[LB_SUBSET_TASKS] = {0};
	double best_sec = lb_surplus_sec(market);
	double overshoot_sec = OVERSHOOT * market->worth_sec;

	memcpy(best_price_sec, market->price_sec, sizeof(best_price_sec));
	for (int i = 0;
	     i < rounds && lb_meter_spend(meter, appraise(market, takers));
	     i++) {
		double sec = lb_surplus_sec(market);

		if (sec < 0)
			return;
		if (sec < best_sec) {
			best_sec = sec;
			memcpy(best_price_sec, market->price_sec,
			       sizeof(best_price_sec));
		}
		if (!step(market, takers,
			  (best_sec + overshoot_sec) * (rounds - i) / rounds))
			break;
	}
	memcpy(market->price_sec, best_price_sec, sizeof(best_price_sec));
	if (!meter->stage.over)
		appraise(market, takers);
}
