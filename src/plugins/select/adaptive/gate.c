/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/gate.h"

#include "core/planner/follow.h"
#include "plugins/select/adaptive/moving.h"
#include "plugins/select/adaptive/nodes.h"
#include "plugins/select/adaptive/notices.h"
#include "plugins/select/adaptive/place.h"
#include "plugins/select/adaptive/steer.h"
#include "system/clock.h"

/* A plan that is older than this is no longer strict. */
#define NEWS_SEC 4.0

static bool _waits(const void *meta, uint32_t index)
{
	return lb_task_waits(meta, index);
}

/*
 * Whether the queue has a task left. A test that succeeds is not yet a start,
 * so an entry goes only once Slurm has split its task off the meta record.
 */
static bool _wanted(const lb_dispatch_t *dispatch, lb_queue_t *queue,
		    const job_record_t *meta)
{
	return lb_queue_wanted(dispatch, queue, _waits, meta);
}

/* During a hand-over, jobs behind a waiting array get only what it declines. */
static void _hide_wanted_nodes(const lb_test_t *test,
			       const lb_posting_t *posting)
{
	lb_standing_t standing = lb_standing(test->job);

	for (uint32_t n = 0; n < posting->notice_count; n++) {
		const lb_notice_t *notice = &posting->notices[n];

		if (!notice->pinned ||
		    lb_compare_standings(&notice->standing, &standing) >= 0)
			continue;
		for (uint32_t q = 0; q < notice->dispatch->queue_count; q++) {
			const lb_queue_t *queue = &notice->dispatch->queues[q];

			if (queue->first < queue->end)
				bit_clear(test->nodes, queue->node);
		}
	}
}

/* A busy node that was not weighed is still worth reserving. */
static void _drop_declined_nodes(const lb_test_t *test, lb_dispatch_t *dispatch)
{
	for (uint32_t q = 0; q < dispatch->queue_count; q++)
		if (!dispatch->queues[q].unweighed &&
		    !_wanted(dispatch, &dispatch->queues[q], test->job))
			bit_clear(test->nodes, dispatch->queues[q].node);
}

/* Slurm's job_array_post_sched() splits off the task that is named here. */
static void _choose_task(const lb_test_t *test, lb_dispatch_t *dispatch)
{
	lb_task_for_node(dispatch, bit_ffs(test->nodes), _waits, test->job,
			 &test->job->array_task_id);
}

static int _try_wanted_nodes(const lb_test_t *test, lb_dispatch_t *dispatch)
{
	uint32_t *wanted = xcalloc(dispatch->queue_count + 1, sizeof(*wanted));
	lb_view_t view = lb_planned_view(test);
	uint32_t count = 0;
	int rc;

	for (uint32_t q = 0; q < dispatch->queue_count; q++)
		if (_wanted(dispatch, &dispatch->queues[q], test->job))
			wanted[count++] = dispatch->queues[q].node;
	rc = lb_steer_in_order(test, &view, wanted, count);
	xfree(wanted);
	return rc;
}

static int _add_if_preempted(void *element, void *nodes)
{
	const job_record_t *job = element;

	if (job->preempt_time && job->node_bitmap)
		bit_or(nodes, job->node_bitmap);
	return 0;
}

/* Of a heterogeneous job, only the leader is a candidate. */
static int _add_victim(void *element, void *nodes)
{
	const job_record_t *job = element;

	if (job->het_job_list)
		list_for_each(job->het_job_list, _add_if_preempted, nodes);
	return _add_if_preempted(element, nodes);
}

/*
 * Leaves the nodes on which the array may preempt: none that its plan has no
 * use for. Slurm preempts anew while a victim has its grace time, and a new
 * plan must not lead it to a second one.
 */
static void _limit_preemption(const lb_test_t *test,
			      const lb_dispatch_t *dispatch)
{
	bitstr_t *clearing = bit_alloc(bit_size(test->nodes));

	if (lb_has_preempted(test->job))
		list_for_each(test->preemptable, _add_victim, clearing);
	if (bit_overlap_any(test->nodes, clearing))
		bit_and(test->nodes, clearing);
	else if (dispatch->strict)
		for (uint32_t q = 0; q < dispatch->queue_count; q++)
			if (dispatch->queues[q].needless)
				bit_clear(test->nodes,
					  dispatch->queues[q].node);
	FREE_NULL_BITMAP(clearing);
}

/*
 * The plan saw no room on the node, and has had time to hear of its last end.
 * So any room that Slurm finds there, as backfill may, is not in the model.
 */
static bool _beyond_plan(const lb_queue_t *queue, double now_sec)
{
	return queue->unweighed && !queue->too_slow &&
	       now_sec > lb_nodes_job_ended_sec(queue->node) + NEWS_SEC;
}

static void _drop_planned_nodes(const lb_test_t *test,
				const lb_dispatch_t *dispatch)
{
	double now_sec = lb_wall_sec();

	for (uint32_t q = 0; q < dispatch->queue_count; q++)
		if (!_beyond_plan(&dispatch->queues[q], now_sec))
			bit_clear(test->nodes, dispatch->queues[q].node);
}

/* The plan's nodes have no room. Preempt only if stock would. */
static int _try_other_nodes(const lb_test_t *test,
			    const lb_dispatch_t *dispatch,
			    lb_guidance_t guidance)
{
	lb_test_t others = *test;

	if (test->preemptable && !lb_fits_as_it_is(test)) {
		_limit_preemption(test, dispatch);
		return lb_cons_tres_test(test);
	}
	others.preemptable = NULL;
	if (lb_has_preempted(test->job))
		return lb_place(&others, guidance);
	/* Any other is asleep, and stock would take the declined one first. */
	if (dispatch->declining)
		return ESLURM_NODES_BUSY;
	if (dispatch->strict)
		_drop_planned_nodes(test, dispatch);
	return lb_place(&others, guidance);
}

static int _run_now(const lb_test_t *test, lb_notice_t *notice,
		    lb_guidance_t guidance)
{
	int rc = _try_wanted_nodes(test, notice->dispatch);

	if (rc != SLURM_SUCCESS) {
		lb_notices_refused(notice);
		rc = _try_other_nodes(test, notice->dispatch, guidance);
	}
	if (rc == SLURM_SUCCESS)
		_choose_task(test, notice->dispatch);
	return rc;
}

/* Backfill must reserve the nodes that the array will really take. */
static int _will_run(const lb_test_t *test, lb_notice_t *notice,
		     lb_guidance_t guidance)
{
	int rc;

	if (test->preemptable && !lb_has_preempted(test->job))
		_limit_preemption(test, notice->dispatch);
	if (!notice->dispatch->strict || test->preemptable)
		return lb_place(test, guidance);
	_drop_declined_nodes(test, notice->dispatch);
	rc = lb_place(test, guidance);
	if (rc != SLURM_SUCCESS || test->job->start_time > time(NULL))
		lb_notices_refused(notice);
	return rc;
}

void lb_gate_choose_task_again(const lb_test_t *test)
{
	bool outdated = false;
	const lb_posting_t *posting = lb_notices_posting(&outdated);
	const lb_notice_t *notice =
		lb_posting_notice(posting, lb_array_id(test->job));

	if (notice && notice->dispatch && !outdated &&
	    lb_is_meta_record(test->job))
		_choose_task(test, notice->dispatch);
}

bool lb_gate_withhold(const lb_test_t *test)
{
	bool outdated = false;
	const lb_posting_t *posting = lb_notices_posting(&outdated);

	if (lb_is_moving(test->job))
		return true;
	if (!lb_moving_withhold(test))
		return false;
	if (posting && !outdated && posting->handing_over &&
	    test->mode == SELECT_MODE_RUN_NOW)
		_hide_wanted_nodes(test, posting);
	return true;
}

int lb_gate_test(const lb_test_t *test)
{
	bool run_now = test->mode == SELECT_MODE_RUN_NOW, outdated = false;
	const lb_posting_t *posting = lb_notices_posting(&outdated);
	uint32_t array_id = lb_array_id(test->job);
	bool meta = lb_is_meta_record(test->job);
	lb_guidance_t guidance = {0};
	lb_notice_t *notice;

	if (lb_is_moving(test->job))
		return lb_moving_place(test);
	if (meta && run_now && lb_notices_planner_starting() &&
	    lb_notices_await(array_id))
		return ESLURM_NODES_BUSY;
	if (!posting || !array_id)
		return lb_place(test, guidance);

	notice = lb_posting_notice(posting, array_id);
	guidance.script_type = notice ? notice->type : LB_TYPE_NONE;
	if (notice && notice->verdict == LB_VERDICT_STOCK)
		return lb_place(test, guidance);
	if ((!notice || outdated) && meta && run_now &&
	    lb_notices_await(array_id))
		return ESLURM_NODES_BUSY;
	guidance.fastest_first = run_now && posting->speeds_differ;
	if (outdated || !notice || notice->verdict == LB_VERDICT_RANK ||
	    !meta || test->req_nodes > 1)
		return lb_place(test, guidance);
	guidance.no_delay =
		notice->dispatch->strict && !lb_has_preempted(test->job);
	if (!run_now)
		return _will_run(test, notice, guidance);
	return notice->pinned ? ESLURM_NODES_BUSY
			      : _run_now(test, notice, guidance);
}
