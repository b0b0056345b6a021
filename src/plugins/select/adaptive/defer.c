/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/select/adaptive/defer.h"

#include <stdatomic.h>

#include "controller/eligible.h"
#include "controller/spell.h"
#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/cons_tres.h"
#include "system/clock.h"

#pragma weak job_list
#pragma weak last_job_update
#pragma weak node_record_count

#define LEASE_SEC 3
#define REVIEW_EVERY_SEC 1.0
#define SAMPLE_NODES 64

static atomic_bool doubted;
static bool pass_due;	    /* under the job lock */
static double reviewed_sec; /* the load thread's */

static bool _is_deferred(const job_record_t *job)
{
	lb_note_t note;

	return lb_note_read(job->system_comment, &note) && *note.lacking;
}

/* A job with no begin time waits for another, and a later one is its user's. */
static bool _may_defer(const job_record_t *job, time_t now)
{
	return IS_JOB_PENDING(job) && job->part_ptr && job->details &&
	       job->details->begin_time &&
	       job->details->begin_time <= now + LEASE_SEC;
}

static bool _too_few(const job_record_t *job, bitstr_t *nodes)
{
	const job_details_t *details = job->details;

	return (uint32_t) bit_set_count(nodes) < MAX(details->min_nodes, 1) ||
	       (details->req_nodes && details->req_node_bitmap &&
		!bit_super_set(details->req_node_bitmap, nodes));
}

/* Whether they have the CPUs and GRES for it, were they empty. */
static bool _could_hold(const job_record_t *job, bitstr_t *nodes)
{
	const job_details_t *details = job->details;
	uint32_t least = MAX(details->min_nodes, 1);
	lb_stand_in_t stand_in;
	lb_test_t test = {.job = &stand_in.job,
			  .nodes = bit_copy(nodes),
			  .min_nodes = least,
			  .max_nodes = details->max_nodes
					       ? details->max_nodes
					       : (uint32_t) node_record_count,
			  .req_nodes = least,
			  .mode = SELECT_MODE_TEST_ONLY,
			  .tail = LB_EMPTY_TEST_TAIL,
			  .pn_min_memory = details->pn_min_memory};
	int rc;

	lb_stand_in_begin(&stand_in, job);
	rc = lb_cons_tres_test(&test);
	lb_stand_in_end(&stand_in);
	FREE_NULL_BITMAP(test.nodes);
	return rc == SLURM_SUCCESS;
}

static bool _enough(const job_record_t *job, bitstr_t *nodes)
{
	bitstr_t *sample;
	bool enough;

	if (_too_few(job, nodes))
		return false;
	/* Stock's test goes by one partition's limits. */
	if (job->part_ptr_list)
		return true;
	/* It also takes time for each node, and a few will do for most jobs. */
	sample = bit_pick_cnt(nodes, SAMPLE_NODES);
	enough = (sample && !_too_few(job, sample) &&
		  _could_hold(job, sample)) ||
		 _could_hold(job, nodes);
	FREE_NULL_BITMAP(sample);
	return enough;
}

/* Of the nodes that are up, in its partitions, and meet its constraints. */
static bool _too_few_eligible(const job_record_t *job, bitstr_t *healthy,
			      time_t now)
{
	job_details_t details = *job->details;
	job_record_t anywhere = *job;
	bitstr_t *nodes, *usable;
	bool few;

	/* A job may take more nodes than it names. */
	details.req_nodes = NULL;
	anywhere.details = &details;
	nodes = lb_eligible_nodes(&anywhere, now);
	usable = bit_copy(nodes);
	bit_and(usable, healthy);
	/* If Slurm has too few anyway, its own reason stands. */
	few = !_enough(job, usable) && _enough(job, nodes);
	FREE_NULL_BITMAP(usable);
	FREE_NULL_BITMAP(nodes);
	return few;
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
	job->details->begin_time = now + LEASE_SEC;
	doubted = true;
}

void lb_defer_on_arrival(job_record_t *job)
{
	bitstr_t *healthy = lb_apps_healthy(job);
	time_t now = time(NULL);

	if (healthy && _may_defer(job, now) && _too_few(job, healthy))
		_defer(job, now);
}

void lb_defer_doubt(void)
{
	doubted = true;
}

static void _review_job(job_record_t *job)
{
	time_t now = time(NULL);
	bitstr_t *healthy;
	bool deferred;

	if (!_may_defer(job, now))
		return;
	healthy = lb_apps_healthy(job);
	deferred = _is_deferred(job);
	/* The dearer question is only for jobs that Slurm has offered us. */
	if (healthy && (_too_few(job, healthy) ||
			((deferred || job->state_reason == WAIT_RESOURCES) &&
			 _too_few_eligible(job, healthy, now)))) {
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
	job_record_t *job;
	lb_spell_t spell;
	void *each;
	bool due;

	if (lb_now_sec() < reviewed_sec + REVIEW_EVERY_SEC ||
	    !atomic_exchange(&doubted, false))
		return false;
	spell = lb_spell_begin(locks);
	each = list_iterator_create(job_list);
	while ((job = list_next(each))) {
		_review_job(job);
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
	return due;
}
