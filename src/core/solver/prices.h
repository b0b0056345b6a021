/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Prices for the tasks of a cover. At any prices, the dearest sets of all lanes
 * must be worth at least the tasks, and no set of a cover falls short of its
 * lane's dearest by more than that surplus. Work is one such price; prices that
 * shrink the surplus rule out many more sets (Lagrangian relaxation).
 */

#ifndef LBHOA_CORE_SOLVER_PRICES_H
#define LBHOA_CORE_SOLVER_PRICES_H

#include "core/solver/subsets.h"

#define LB_COVER_LANES 32

/* The sets that one kind of lane can still take. */
typedef struct {
	lb_subset_t *begin, *end;
	uint32_t lanes_left;
	double most_sec; /* the greatest worth among them, or 0 */
} lb_sets_t;

typedef struct {
	uint32_t kind_count;
	uint64_t tasks;	  /* not yet covered */
	double worth_sec; /* of those */
	double price_sec[LB_SUBSET_TASKS];
	lb_sets_t lists[LB_COVER_LANES];
} lb_market_t;

double lb_surplus_sec(const lb_market_t *market);

/* Looks for better prices, and restates every worth in them. */
void lb_reprice(lb_market_t *market, int rounds, lb_meter_t *meter);

#endif
