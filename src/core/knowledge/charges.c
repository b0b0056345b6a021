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

void lb_charges_release(lb_charges_t *charges, uint32_t job_id)
{
	for (uint32_t c = charges->count; c--;)
		if (charges->items[c].job_id == job_id)
			charges->items[c] = charges->items[--charges->count];
}

static bool _covered(const lb_charge_t *charge, double sample_sec)
{
	return sample_sec >= charge->start_sec + SETTLE_SEC;
}

uint64_t lb_charged_mb(const lb_charges_t *charges, double sample_sec)
{
	uint64_t mb = 0;

	for (uint32_t c = 0; c < charges->count; c++)
		if (!_covered(&charges->items[c], sample_sec))
			mb += charges->items[c].memory_mb;
	return mb;
}

uint32_t lb_charged_net_jobs(const lb_charges_t *charges, double sample_sec)
{
	uint32_t jobs = 0;

	for (uint32_t c = 0; c < charges->count; c++)
		jobs += charges->items[c].uses_net &&
			!_covered(&charges->items[c], sample_sec);
	return jobs;
}

void lb_charges_clear(lb_charges_t *charges)
{
	free(charges->items);
	*charges = (lb_charges_t){0};
}
