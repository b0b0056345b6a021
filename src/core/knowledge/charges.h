/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Between two samples every job would see the same free node. So each start is
 * charged to its node, until a sample covers it or the job ends.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_CHARGES_H
#define LBHOA_CORE_KNOWLEDGE_CHARGES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint32_t job_id;
	double start_sec;
	uint64_t memory_mb;
	bool uses_net;
} lb_charge_t;

/* One node's. All zero to begin with. */
typedef struct {
	lb_charge_t *items;
	uint32_t count, room;
} lb_charges_t;

/* Without memory the charge is lost, which only blurs a ranking. */
void lb_charge(lb_charges_t *charges, const lb_charge_t *charge);

void lb_charges_release(lb_charges_t *charges, uint32_t job_id);

/* What a sample of that time, or 0 for none, does not show yet. */
uint64_t lb_charged_mb(const lb_charges_t *charges, double sample_sec);
uint32_t lb_charged_net_jobs(const lb_charges_t *charges, double sample_sec);

void lb_charges_clear(lb_charges_t *charges);

#endif
