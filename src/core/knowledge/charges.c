/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/charges.h"

#include <stdlib.h>

/* A job needs about this long to launch and to take what it will use. */
#define SETTLE_SEC 10.0

void lb_charge(lb_charges_t *charges, const lb_charge_t *charge)
{
	if (charges->count == charges->room) {
		uint32_t room = charges->room * 2 + 1;
		lb_charge_t *items =
			reallocarray(charges->items, room, sizeof(*items));

		if (!items)
			return;
		charges->items = items;
		charges->room = room;
	}
	charges->items[charges->count++] = *charge;
}

bool lb_charges_release(lb_charges_t *charges, uint32_t job_id)
{
	for (uint32_t c = 0; c < charges->count; c++) {
		if (charges->items[c].job_id != job_id)
			continue;
		charges->items[c] = charges->items[--charges->count];
		return true;
	}
	return false;
}

lb_charged_t lb_charges_sum(const lb_charges_t *charges, double memory_sec,
			    double net_sec)
{
	lb_charged_t sum = {0};

	for (uint32_t c = 0; c < charges->count; c++) {
		const lb_charge_t *charge = &charges->items[c];
		double settled_sec = charge->start_sec + SETTLE_SEC;

		sum.cpus += charge->cpus;
		sum.allocated_mb += charge->allocated_mb;
		if (memory_sec < settled_sec)
			sum.unseen_mb += charge->expected_mb;
		sum.unseen_net_jobs +=
			charge->uses_net && net_sec < settled_sec;
	}
	return sum;
}

void lb_charges_clear(lb_charges_t *charges)
{
	free(charges->items);
	*charges = (lb_charges_t){0};
}
