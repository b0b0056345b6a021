/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "report/changes.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static bool is_noticed(double gap_sec, double before_sec)
{
	return gap_sec > fmax(LB_NOTICED_SHARE * before_sec, 1);
}

static int by_loss(const void *left, const void *right)
{
	const lb_user_change_t *a = left, *b = right;
	double more = (a->response_sec - a->before_sec) -
		      (b->response_sec - b->before_sec);

	if (more != 0)
		return more > 0 ? -1 : 1;
	return (a->user > b->user) - (a->user < b->user);
}

int lb_find_changes(const lb_scenario_t *scenario, const lb_run_t *before,
		    const lb_run_t *run, lb_changes_t *changes)
{
	const lb_result_job_t *old = before->jobs.items, *job = run->jobs.items;
	lb_user_change_t *users = calloc(scenario->users.count, sizeof(*users));

	if (!(changes->users = users))
		return -1;
	for (size_t j = 0; j < run->jobs.count; j++, job++, old++) {
		double before_sec = old->end_sec - old->submit_sec;
		double sec = job->end_sec - job->submit_sec;

		changes->faster += is_noticed(before_sec - sec, before_sec);
		if (is_noticed(sec - before_sec, before_sec)) {
			changes->slower++;
			changes->worst_sec =
				fmax(changes->worst_sec, sec - before_sec);
		}
		users[job->user].jobs++;
		users[job->user].response_sec += sec;
		users[job->user].before_sec += before_sec;
	}
	for (uint32_t u = 0; u < scenario->users.count; u++) {
		double jobs = fmax((double) users[u].jobs, 1);
		lb_user_change_t user = {u, users[u].jobs,
					 users[u].response_sec / jobs,
					 users[u].before_sec / jobs};

		if (*lb_scenario_user(scenario, u) &&
		    is_noticed(user.response_sec - user.before_sec,
			       user.before_sec))
			users[changes->user_count++] = user;
	}
	qsort(users, changes->user_count, sizeof(*users), by_loss);
	return 0;
}
