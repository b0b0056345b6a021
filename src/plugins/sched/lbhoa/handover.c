/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/handover.h"

#include <math.h>

#include "controller/pass_count.h"
#include "controller/spell.h"
#include "controller/resources.h"
#include "system/clock.h"

/* Longer than the usual sched_min_interval of a busy site. */
#define PASS_TIMEOUT_SEC 3.0
#define POLL_USEC 1000

typedef struct {
	uint32_t array_id; /* 0 if it is not pinned */
	uint32_t task_count, priority;
} pin_t;

static const slurmctld_lock_t locks = {.conf = READ_LOCK,
				       .job = WRITE_LOCK,
				       .node = READ_LOCK,
				       .part = READ_LOCK};

bool lb_hands_over(const lb_notice_t *notice)
{
	return notice->dispatch && notice->dispatch->declining &&
	       isnan(notice->dispatch->due_sec);
}

/* One of the plan's nodes that the job can use as things stand now, or -1. */
static bitoff_t _choose_node(const job_record_t *meta,
			     const lb_dispatch_t *dispatch)
{
	bitstr_t *eligible = lb_eligible_nodes(meta, time(NULL));
	bitoff_t node = -1;

	for (uint32_t q = 0; q < dispatch->queue_count && node < 0; q++) {
		const lb_queue_t *queue = &dispatch->queues[q];

		if (queue->first < queue->end &&
		    queue->node < bit_size(eligible) &&
		    bit_test(eligible, queue->node))
			node = queue->node;
	}
	FREE_NULL_BITMAP(eligible);
	return node;
}

static void _pin(lb_notice_t *notice, pin_t *pin)
{
	job_record_t *meta = find_job_record(notice->array_id);
	bitoff_t node;

	if (!meta || !lb_is_meta_record(meta) || !meta->priority ||
	    !meta->details || !meta->part_ptr ||
	    meta->details->req_node_bitmap || lb_has_preempted(meta) ||
	    (node = _choose_node(meta, notice->dispatch)) < 0)
		return;
	meta->details->req_node_bitmap = bit_alloc(node_record_count);
	bit_set(meta->details->req_node_bitmap, node);
	*pin = (pin_t){notice->array_id, meta->array_recs->task_cnt,
		       meta->priority};
	notice->standing = lb_standing(meta);
	notice->pinned = true;
}

/*
 * Also undoes what Slurm concluded from the pin. It holds a job whose required
 * node cannot run it, which an update during the pass could bring about.
 */
static int _unpin_record(void *element, void *arg)
{
	job_record_t *job = element;
	const pin_t *pin = arg;

	if (lb_array_id(job) != pin->array_id || !job->details ||
	    job->details->req_nodes)
		return 0;
	FREE_NULL_BITMAP(job->details->req_node_bitmap);
	if (!IS_JOB_PENDING(job))
		return 0;
	if (job->state_reason == FAIL_BAD_CONSTRAINTS && !job->priority) {
		job->priority = pin->priority;
		job->start_time = job->end_time = 0;
	} else if (job->state_reason != WAIT_NODE_NOT_AVAIL) {
		return 0;
	}
	job->state_reason = WAIT_RESOURCES;
	xfree(job->state_desc);
	return 0;
}

/* A task that was split off in the meantime has a copy of the pin. */
static void _unpin(pin_t *pin)
{
	job_record_t *meta = find_job_record(pin->array_id);

	if (meta && meta->array_recs &&
	    meta->array_recs->task_cnt == pin->task_count)
		_unpin_record(meta, pin);
	else
		list_for_each(job_list, _unpin_record, pin);
}

lb_handover_t lb_hand_over(lb_posting_t *posting)
{
	pin_t *pins = xcalloc(posting->notice_count + 1, sizeof(*pins));
	lb_spell_t spell = lb_spell_begin(locks);
	double timeout_sec;
	uint32_t pass_count;
	bool passed;

	posting->handing_over = true;
	for (uint32_t n = 0; n < posting->notice_count; n++)
		if (lb_hands_over(&posting->notices[n]) &&
		    lb_spell_yield(&spell))
			_pin(&posting->notices[n], &pins[n]);
	pass_count = lb_pass_count();
	lb_spell_end(&spell);

	schedule(false);
	timeout_sec = lb_now_sec() + PASS_TIMEOUT_SEC;
	while (lb_pass_count() == pass_count && lb_now_sec() < timeout_sec &&
	       !posting->pin_outdated && !slurmctld_config.shutdown_time)
		usleep(POLL_USEC);

	lb_spell_resume(&spell);
	for (uint32_t n = 0; n < posting->notice_count; n++) {
		if (!pins[n].array_id)
			continue;
		lb_spell_yield(&spell);
		_unpin(&pins[n]);
		posting->notices[n].pinned = false;
	}
	posting->handing_over = false;
	passed = lb_pass_count() != pass_count;
	lb_spell_end(&spell);
	xfree(pins);
	if (passed)
		return LB_HANDED_OVER;
	return posting->pin_outdated ? LB_HANDOVER_CUT_SHORT
				     : LB_HANDOVER_TIMED_OUT;
}
