/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/pace.h"

/* Old plans are renewed for this long in a round; less if a new array waits. */
#define RENEW_SEC 0.050
#define HURRIED_RENEW_SEC 0.020
#define OLD_PLAN_SEC 3.0

void lb_pace_credit(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	lb_account_t *accounts = xcalloc(tracker->count + 1, sizeof(*accounts));
	double passed_sec = snapshot->now_sec - tracker->credited_sec;
	size_t count = 0;

	for (size_t a = 0; a < tracker->count; a++) {
		lb_tracked_t *tracked = &tracker->arrays[a];

		if (tracked->array)
			accounts[count++] = (lb_account_t){
				.user = tracked->uid,
				.credit_sec = &tracked->credit_sec};
		if (tracker->generation != snapshot->news.generation)
			tracked->tried_sec = 0;
	}
	lb_share_out(accounts, count, passed_sec * LB_ARRAYS_SHARE,
		     LB_BURST_SEC);
	for (size_t a = 0; a < tracker->count; a++)
		tracker->arrays[a].in_debt = tracker->arrays[a].credit_sec < 0;
	tracker->credited_sec = snapshot->now_sec;
	tracker->generation = snapshot->news.generation;
	xfree(accounts);
}

double lb_pace_charge(lb_tracker_t *tracker, lb_tracked_t *tracked,
		      double since_sec)
{
	double cost_sec = lb_cpu_sec() - since_sec;

	/* A first plan comes out of what the thread has to spare. */
	if (tracked->tried_sec > 0)
		tracked->credit_sec -= cost_sec;
	tracker->charged_sec += cost_sec;
	return cost_sec;
}

bool lb_pace_allows(const lb_tracked_t *tracked, const lb_snapshot_t *snapshot,
		    double spent_sec)
{
	if (tracked->tried_sec == 0)
		return true;
	if (tracked->in_debt)
		return false;
	if (snapshot->news.held &&
	    snapshot->now_sec < tracked->tried_sec + OLD_PLAN_SEC)
		return spent_sec + tracked->cost_sec < HURRIED_RENEW_SEC;
	return spent_sec < RENEW_SEC;
}

void lb_pace_carry_over(const lb_tracker_t *tracker, lb_posting_t *last,
			lb_posting_t *next)
{
	for (uint32_t n = 0; n < next->notice_count; n++) {
		lb_notice_t *notice = &next->notices[n];
		const lb_tracked_t *tracked;
		lb_notice_t *before;

		if (!notice->dispatch ||
		    !(before = lb_posting_notice(last, notice->array_id)) ||
		    before->dispatch != notice->dispatch)
			continue;
		before->dispatch = NULL;
		notice->refused_sec = before->refused_sec;
		tracked = lb_tracker_find(tracker, notice->array_id);
		if (tracked->split_count ||
		    lb_now_sec() > tracked->tried_sec + OLD_PLAN_SEC)
			notice->dispatch->strict = notice->dispatch->declining =
				false;
	}
}
