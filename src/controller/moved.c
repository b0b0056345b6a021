/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/moved.h"

#pragma weak job_list

#define CRED_EXPIRE "cred_expire="
#define DEFAULT_CRED_SEC 120
#define LEAST_CRED_SEC 5
/* For the old run to clear up, and for a pass. */
#define RESTART_SEC 4
/* Time for several cycles of backfill, should the main scheduler pass it by. */
#define GRACE_SEC 120

/*
 * Slurm holds the job until its old credential has expired, so that no step of
 * the old run can start under the same id. We leave that as it is.
 */
static long _credential_sec(void)
{
	const char *given = xstrstr(slurm_conf.authinfo, CRED_EXPIRE);
	long sec = given ? strtol(given + strlen(CRED_EXPIRE), NULL, 10) : 0;

	return sec < LEAST_CRED_SEC ? DEFAULT_CRED_SEC : sec;
}

double lb_requeue_wait_sec(void)
{
	char *delay = lb_requeue_delay_setting();
	long sec = delay ? strtol(delay, NULL, 10) : _credential_sec();

	xfree(delay);
	return (double) MAX(sec, 0) + RESTART_SEC;
}

bool lb_move_under_way(const job_record_t *job, lb_move_note_t *note)
{
	return IS_JOB_PENDING(job) && job->restart_cnt && job->priority &&
	       job->details && job->part_ptr &&
	       lb_move_note_read(job->system_comment, note) &&
	       (double) time(NULL) < note->at_sec + slurm_conf.kill_wait +
					     lb_requeue_wait_sec() + GRACE_SEC;
}

static int _keep_if_later(void *element, void *arg)
{
	const job_record_t *job = element;
	lb_last_move_t *last = arg;
	lb_move_note_t note;

	if (job->restart_cnt && lb_move_note_read(job->system_comment, &note) &&
	    note.at_sec > last->at_sec) {
		last->at_sec = note.at_sec;
		last->moving_id =
			lb_move_under_way(job, &note) ? job->job_id : 0;
	}
	return 0;
}

lb_last_move_t lb_last_move(void)
{
	lb_last_move_t last = {0};

	list_for_each_ro(job_list, _keep_if_later, &last);
	return last;
}
