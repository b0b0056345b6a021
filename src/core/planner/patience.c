/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/patience.h"

#include <math.h>

/* Until a task has ended, the unit of work is a guess: bet little on it. */
#define UNMEASURED_WAIT_SEC 30.0
#define BALK_AFTER_SEC 1.0
#define BALK_FOR_SEC 120.0
#define MAX_BALKS 2

void lb_patience_count(lb_patience_t *patience, double now_sec)
{
	double passed_sec = fmax(now_sec - patience->counted_to_sec, 0);

	if (patience->counting)
		patience->waited_sec += passed_sec;
	if (patience->counting_others)
		patience->waited_on_others_sec += passed_sec;
	patience->counted_to_sec = now_sec;
	patience->counting = patience->counting_others = false;
}

/*
 * Others may keep taking the node that we wait for. Giving up after as long as
 * the declined node would have needed costs at most twice the right choice.
 */
void lb_patience_note(lb_array_t *array, const lb_wait_t *wait)
{
	lb_patience_t *patience = &array->patience;

	patience->counting = wait->declining && !wait->on_own_schedule;
	patience->counting_others = wait->declined_sec > 0 && wait->on_others;
	if (patience->counting_others && !(patience->others_budget_sec > 0))
		patience->others_budget_sec =
			array->scale.measured
				? wait->declined_sec
				: fmin(wait->declined_sec, UNMEASURED_WAIT_SEC);
}

bool lb_may_decline(const lb_patience_t *patience, double max_wait_sec)
{
	return patience->waited_sec < max_wait_sec;
}

double lb_others_horizon_sec(const lb_array_t *array, double max_wait_sec)
{
	const lb_patience_t *patience = &array->patience;
	double horizon_sec = max_wait_sec - patience->waited_sec;

	if (patience->others_budget_sec > 0)
		horizon_sec = fmin(horizon_sec,
				   patience->others_budget_sec -
					   patience->waited_on_others_sec);
	if (!array->scale.measured)
		horizon_sec = fmin(horizon_sec, UNMEASURED_WAIT_SEC);
	return horizon_sec;
}

bool lb_node_balks(lb_promise_t *promise, uint64_t occupants,
		   double refused_sec, double now_sec)
{
	if (refused_sec >= promise->due_sec + BALK_AFTER_SEC) {
		promise->balked_sec = now_sec;
		promise->due_sec = NAN;
		promise->occupants = occupants;
	}
	if (promise->occupants != occupants ||
	    now_sec > promise->balked_sec + BALK_FOR_SEC)
		promise->balked_sec = NAN;
	return !isnan(promise->balked_sec);
}

bool lb_is_misled(const lb_patience_t *patience, double now_sec)
{
	return patience->balk_count >= MAX_BALKS &&
	       now_sec <= patience->balked_sec + BALK_FOR_SEC;
}

void lb_patience_balk(lb_patience_t *patience, uint32_t pending_count,
		      double now_sec)
{
	if (!lb_is_misled(patience, now_sec) &&
	    (pending_count != patience->pending_at_balk ||
	     now_sec > patience->balked_sec + BALK_FOR_SEC))
		patience->balk_count = 0;
	patience->balk_count++;
	patience->pending_at_balk = pending_count;
	patience->balked_sec = now_sec;
}
