/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/passes.h"

#include <math.h>

#include "controller/pass_count.h"
#include "plugins/sched/lbhoa/handover.h"
#include "system/clock.h"

/* A pass that changed nothing is repeated once: it may have come too early. */
#define REPEAT_SEC 1.2
/* Our passes take at most about a fifth of the scheduler's time. */
#define PASS_SPACING 4
/* A pin blocks its array: under CompleteWait or max_rpc_cnt, backfill must do.
 */
#define BACK_OFF_SEC 60.0

bool lb_awaits_first_pass(lb_passes_t *passes, const lb_snapshot_t *snapshot)
{
	if (!passes->begun && snapshot->queued_count) {
		passes->quiet_until_sec = snapshot->now_sec + LB_FIRST_PASS_SEC;
		passes->first_pass_count = lb_pass_count();
	}
	passes->begun = true;
	if (lb_pass_count() != passes->first_pass_count)
		passes->quiet_until_sec = 0;
	return snapshot->now_sec < passes->quiet_until_sec;
}

/* Whether the plan has a start due that still needs a pass. */
static bool _start_is_due(lb_tracked_t *tracked, const lb_dispatch_t *dispatch,
			  double now_sec, double *again_sec)
{
	double repeat_sec = dispatch->due_sec + REPEAT_SEC;

	if (isnan(dispatch->due_sec))
		return false;
	if (dispatch->due_sec > tracked->asked_due_sec) {
		tracked->asked_due_sec = dispatch->due_sec;
		tracked->asked_twice = false;
		*again_sec = fmin(*again_sec, repeat_sec);
		return true;
	}
	if (tracked->asked_twice)
		return false;
	if (now_sec < repeat_sec) {
		*again_sec = fmin(*again_sec, repeat_sec);
		return false;
	}
	return tracked->asked_twice = true;
}

static bool _plans_need_pass(lb_tracker_t *tracker, const lb_posting_t *posting,
			     double now_sec, double *again_sec)
{
	bool needed = false;

	for (size_t a = 0; a < tracker->count; a++) {
		lb_tracked_t *tracked = &tracker->arrays[a];
		const lb_notice_t *notice =
			lb_posting_notice(posting, tracked->id);
		bool planned = notice && notice->dispatch;

		if (planned && posting->enforce)
			needed |= _start_is_due(tracked, notice->dispatch,
						now_sec, again_sec);
		/* Whatever it has been declining is open to it again. */
		needed |= tracked->declining && notice &&
			  !(planned && posting->enforce &&
			    notice->dispatch->strict);
		tracked->planned = planned;
		tracked->declining = planned && posting->enforce &&
				     notice->dispatch->declining;
	}
	return needed;
}

/* What a hand-over would see now, or 0 if there is nobody to hand over to. */
static uint64_t _handover_state(const lb_snapshot_t *snapshot,
				const lb_posting_t *posting)
{
	uint64_t state = snapshot->queued;
	uint32_t waiting = 0;

	for (uint32_t n = 0; n < posting->notice_count; n++) {
		if (!lb_hands_over(&posting->notices[n]))
			continue;
		state = state * 31 + posting->notices[n].dispatch->declined;
		waiting++;
	}
	return posting->enforce && waiting && snapshot->queued_count > waiting
		       ? state | 1
		       : 0;
}

/* Returns whether the pass is still owed. */
static bool _hand_over(lb_passes_t *passes, lb_posting_t *posting)
{
	lb_handover_t outcome = lb_hand_over(posting);

	if (outcome == LB_HANDOVER_TIMED_OUT)
		passes->resume_sec = lb_now_sec() + BACK_OFF_SEC;
	return outcome == LB_HANDOVER_CUT_SHORT;
}

double lb_ask_for_pass(lb_passes_t *passes, lb_tracker_t *tracker,
		       const lb_snapshot_t *snapshot, lb_posting_t *posting)
{
	uint64_t state = _handover_state(snapshot, posting);
	double now_sec = lb_now_sec(), again_sec = INFINITY;

	passes->owed |= snapshot->news.held |
			_plans_need_pass(tracker, posting, snapshot->now_sec,
					 &again_sec);
	if (state != passes->handed) {
		passes->owed |= state != 0;
		passes->handed = state;
		passes->handed_sec = now_sec;
		passes->handed_twice = false;
	} else if (state && !passes->handed_twice &&
		   now_sec > passes->handed_sec + REPEAT_SEC) {
		passes->owed = passes->handed_twice = true;
	}
	if (!passes->owed)
		return again_sec;
	if (now_sec < passes->next_sec)
		return fmin(again_sec, passes->next_sec);

	passes->owed = false;
	if (state && now_sec >= passes->resume_sec)
		passes->owed = _hand_over(passes, posting);
	else
		schedule(false);
	passes->next_sec =
		now_sec +
		PASS_SPACING * slurmctld_diag_stats.schedule_cycle_last / 1e6;
	return again_sec;
}
