/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Who is planned in this round. Planning is paid for from each array's credit,
 * and an array with none keeps its last plan, so that it holds up no other.
 */

#ifndef LBHOA_SCHED_PACE_H
#define LBHOA_SCHED_PACE_H

#include "plugins/sched/lbhoa/tracker.h"
#include "system/clock.h"

/* Shares of one core: for all that the thread does, and for two parts of it. */
#define LB_THREAD_SHARE 0.25
#define LB_ARRAYS_SHARE 0.15
#define LB_ROUNDS_SHARE 0.08
/* Each may run this far ahead of its share. */
#define LB_BURST_SEC 0.25

static inline double lb_cpu_sec(void)
{
	return lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
}

/* Gives the arrays what they have earned since the last call. */
void lb_pace_credit(lb_tracker_t *tracker, const lb_snapshot_t *snapshot);

/* Charges the array for the time since lb_cpu_sec() was since_sec. */
double lb_pace_charge(lb_tracker_t *tracker, lb_tracked_t *tracked,
		      double since_sec);

/* Whether it gets a new plan, in a round that has planned for spent_sec. */
bool lb_pace_allows(const lb_tracked_t *tracked, const lb_snapshot_t *snapshot,
		    double spent_sec);

/*
 * Job write lock. Takes the plans that next has kept out of last, which may be
 * NULL. Those that have grown old no longer decline any node.
 */
void lb_pace_carry_over(const lb_tracker_t *tracker, lb_posting_t *last,
			lb_posting_t *next);

#endif
