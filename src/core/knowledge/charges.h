/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The jobs on one node. Between two samples every job would see the same free
 * node, so a start is charged at once, until a sample covers it or it ends.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_CHARGES_H
#define LBHOA_CORE_KNOWLEDGE_CHARGES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint32_t job_id;
	uint32_t cpus;
	uint64_t allocated_mb;
	uint64_t expected_mb; /* what it is likely to use */
	double start_sec;
	bool uses_net;
} lb_charge_t;

/* All zero to begin with. */
typedef struct {
	lb_charge_t *items;
	uint32_t count, room;
} lb_charges_t;

typedef struct {
	uint32_t cpus;
	uint64_t allocated_mb;
	/* What the samples do not show yet. */
	uint64_t unseen_mb;
	uint32_t unseen_net_jobs;
} lb_charged_t;

/* Without memory the charge is lost, and the node seems freer than it is. */
void lb_charge(lb_charges_t *charges, const lb_charge_t *charge);

/* Returns whether the job was there. */
bool lb_charges_release(lb_charges_t *charges, uint32_t job_id);

/* Takes the times of the samples of memory and network, or 0 for none. */
lb_charged_t lb_charges_sum(const lb_charges_t *charges, double memory_sec,
			    double net_sec);

void lb_charges_clear(lb_charges_t *charges);

#endif
