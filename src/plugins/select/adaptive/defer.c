/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/select/adaptive/defer.h"

#include <stdatomic.h>

#include "controller/spell.h"
#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/lack.h"
#include "system/clock.h"

#pragma weak job_list
#pragma weak last_job_update

#define LEASE_SEC 3
#define REVIEW_EVERY_SEC 1.0
/* After a thorough review, reviews only renew for so many times as long. */
#define REST_FACTOR 9

typedef struct {
	bool thorough;
	bool suspicious;     /* a job lacks more than a number of nodes */
	time_t renewed_from; /* the earliest end of the last review's leases */
} review_t;

static atomic_bool doubted;
static bool pass_due; /* under the job lock */
/* The load thread's. */
static double reviewed_sec, thorough_due_sec;
static time_t leases_end;

/* On 22.05, only a job in the queue is ended for that. */
static bool _misses_deadline(const job_record_t *job, time_t now)
{
	uint32_t minutes = job->time_min && job->time_min != NO_VAL
				   ? job->time_min
				   : job->time_limit;

	return job->deadline && minutes != NO_VAL && minutes != INFINITE &&
	       job->deadline < now + (time_t) minutes * 60;
}

/*
 * A job with no begin time waits for another, and a later one is its user's.
 * Slurm has yet to set that of a requeued job that is completing. A revoked
 * one runs on another cluster of the federation.
 */
static bool _may_defer(const job_record_t *job, time_t now)
{
	return IS_JOB_PENDING(job) && !IS_JOB_COMPLETING(job) &&
	       !IS_JOB_REVOKED(job) && job->part_ptr && job->details &&
	       job->details->begin_time &&
	       job->details->begin_time <= now + LEASE_SEC &&
	       !_misses_deadline(job, now);
}

typedef struct {
	time_t now, begin;
} lease_t;

static int _lease_part(void *element, void *arg)
{
	job_record_t *job = element;
	const lease_t *lease = arg;

	if (_may_defer(job, lease->now))
		job->details->begin_time = lease->begin;
	return 0;
}

/* Each queued part of a heterogeneous job would close its partition. */
static void _lease(job_record_t *job, lease_t lease)
{
	uint32_t id = job->het_job_id;
	job_record_t *part = id ? find_job_record(id) : NULL;

	_lease_part(job, &lease);
	if (part && part->het_job_list) {
		list_for_each(part->het_job_list, _lease_part, &lease);
		return;
	}
	/* As the state is read, Slurm has yet to list the parts. */
	for (; part && part->het_job_id == job->het_job_id;
	     part = find_job_record(++id))
		_lease_part(part, &lease);
}

static void _defer(job_record_t *job, time_t now)
{
	char text[LB_NOTE_TEXT_BYTES + 1];
	lb_note_t note = {0};

	snprintf(note.lacking, sizeof(note.lacking), "%s",
		 lb_apps_wish(job).hint.text);
	lb_note_write(&note, text);
	if (lb_explain(job, text)) {
		last_job_update = now;
		pass_due = true; /* it may have closed its partition */
	}
	_lease(job, (lease_t){now, now + LEASE_SEC});
	doubted = true;
}

void lb_defer_on_arrival(job_record_t *job)
{
	bitstr_t *healthy = lb_apps_healthy(job);
	time_t now = time(NULL);

	if (healthy && _may_defer(job, now) && lb_too_few(job, healthy))
		_defer(job, now);
	/* It may prove heterogeneous, and close its partition with no test. */
	else if (healthy)
		doubted = true;
}

static int _end_lease(void *element, void *arg)
{
	job_record_t *job = element;
	const lease_t *lease = arg;

	if (_may_defer(job, lease->now) &&
	    job->details->begin_time > lease->now && lb_is_deferred(job))
		_lease(job, *lease);
	return 0;
}

void lb_defer_end_leases(void)
{
	time_t now = time(NULL);

	if (&job_list && job_list)
		list_for_each(job_list, _end_lease, &(lease_t){now, now});
	doubted = true;
}

void lb_defer_doubt(void)
{
	doubted = true;
}

static bool _lacks(const job_record_t *job, bool deferred, review_t *review,
		   time_t now)
{
	bitstr_t *healthy = lb_apps_healthy(job);

	if (!healthy || lb_too_few(job, healthy))
		return healthy;
	/* The dear question is for jobs that we may have refused, and their
	 * like. */
	if (!deferred && !job->het_job_id &&
	    job->state_reason != WAIT_RESOURCES &&
	    !(review->suspicious && job->state_reason == WAIT_PRIORITY))
		return false;
	if (!review->thorough) {
		doubted = true;
		return deferred &&
		       job->details->begin_time >= review->renewed_from;
	}
	if (!lb_too_few_possible(job, healthy, now))
		return false;
	review->suspicious = true;
	return true;
}

static void _review_job(job_record_t *job, review_t *review)
{
	time_t now = time(NULL);
	bool deferred;

	if (!_may_defer(job, now))
		return;
	deferred = lb_is_deferred(job);
	if (_lacks(job, deferred, review, now)) {
		_defer(job, now);
	} else if (deferred && job->details->begin_time > now) {
		/* It may be its user's begin time, so it is waited out. */
		doubted = true;
	} else if (deferred) {
		lb_explain(job, "");
		last_job_update = now;
		pass_due = true;
	}
}

bool lb_defer_review(void)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK,
				  .job = WRITE_LOCK,
				  .node = WRITE_LOCK,
				  .part = READ_LOCK,
				  .fed = READ_LOCK};
	double began_sec = lb_now_sec();
	review_t review = {.thorough = began_sec >= thorough_due_sec,
			   .renewed_from = leases_end};
	job_record_t *job;
	lb_spell_t spell;
	void *each;
	bool due;

	if (began_sec < reviewed_sec + REVIEW_EVERY_SEC ||
	    !atomic_exchange(&doubted, false))
		return false;
	spell = lb_spell_begin(locks);
	began_sec = lb_now_sec();
	leases_end = time(NULL) + LEASE_SEC;
	each = list_iterator_create(job_list);
	while ((job = list_next(each))) {
		_review_job(job, &review);
		if (!lb_spell_yield(&spell)) {
			doubted = true;
			break;
		}
	}
	list_iterator_destroy(each);
	due = pass_due;
	pass_due = false;
	lb_spell_end(&spell);
	reviewed_sec = lb_now_sec();
	if (review.thorough)
		thorough_due_sec =
			reviewed_sec + REST_FACTOR * (reviewed_sec - began_sec);
	return due;
}
