/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a snapshot to a posting: a verdict, or a plan, for each array. */

#ifndef LBHOA_SCHED_PLANS_H
#define LBHOA_SCHED_PLANS_H

#include "plugins/sched/lbhoa/tracker.h"

typedef struct {
	lb_posting_t *posting;
	const char **why_unplanned; /* for each tracked array; may be NULL */
	bool unfinished;	    /* time ran out with arrays yet to plan */
} lb_plans_t;

/*
 * last, which may be NULL, is the posting before; the new one may share its
 * plans until lb_pace_carry_over().
 * completing_sec tells how long each node has been clearing up after a job.
 * With review, plans get time to improve. The caller holds no lock, and frees
 * why_unplanned with xfree().
 */
lb_plans_t lb_make_plans(lb_tracker_t *tracker, const lb_snapshot_t *snapshot,
			 const lb_posting_t *last, const double *completing_sec,
			 bool review);

#endif
