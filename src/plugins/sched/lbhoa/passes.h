/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Asks Slurm's main scheduler for a pass when a plan has a start due, or leaves
 * a free node that the next job in the queue could use.
 */

#ifndef LBHOA_SCHED_PASSES_H
#define LBHOA_SCHED_PASSES_H

#include "plugins/sched/lbhoa/tracker.h"

typedef struct {
	bool owed;	 /* a pass is needed, but was not yet allowed */
	double next_sec; /* no pass before this */
	uint64_t handed; /* what the last hand-over saw */
	double handed_sec;
	bool handed_twice;
	double resume_sec; /* no hand-over before this */
	bool begun;
	double quiet_until_sec; /* 0 once passes may be asked for */
	uint32_t first_pass_count;
} lb_passes_t;

/*
 * A killed controller forgets its last starts, and gives out their ids again.
 * Until the nodes have registered and aborted those jobs, a start fails and
 * drains its node. Slurm's own first pass comes after that, so a controller
 * that starts with jobs waiting is asked for none before it.
 */
bool lb_awaits_first_pass(lb_passes_t *passes, const lb_snapshot_t *snapshot);

/*
 * posting is on the board, and the caller holds no lock. Returns when to call
 * again at the latest.
 */
double lb_ask_for_pass(lb_passes_t *passes, lb_tracker_t *tracker,
		       const lb_snapshot_t *snapshot, lb_posting_t *posting);

#endif
