/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/gate.h"

#include "plugins/select/adaptive/notices.h"
#include "plugins/select/adaptive/steer.h"

/*
 * Whether the queue has a task left. A test that succeeds is not yet a start,
 * so an entry goes only once Slurm has split its task off the meta record.
 */
static bool _wanted(const lb_dispatch_t *dispatch, lb_queue_t *queue,
		    const job_record_t *meta)
{
	while (queue->first < queue->end &&
	       !lb_task_waits(meta, dispatch->order[queue->first]))
		queue->first++;
	return queue->first < queue->end;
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
	job_record_t *meta = test->job;
	bitoff_t node = bit_ffs(test->nodes);

	for (uint32_t q = 0; q < dispatch->queue_count; q++) {
		lb_queue_t *queue = &dispatch->queues[q];

		if (queue->node == node && _wanted(dispatch, queue, meta)) {
			meta->array_task_id = dispatch->order[queue->first];
			return;
		}
	}
	while (dispatch->task_count &&
	       !lb_task_waits(meta, *dispatch->spares)) {
		dispatch->spares++;
		dispatch->task_count--;
	}
	if (dispatch->task_count)
		meta->array_task_id = *dispatch->spares;
}

/* The fastest nodes with room; stock decides if that takes a preemption. */
static int _rank(const lb_test_t *test, const lb_posting_t *posting)
{
	uint32_t count = posting->node_count;
	int rc;

	if (test->mode != SELECT_MODE_RUN_NOW || !count ||
	    !posting->by_speed[count - 1].level || lb_follows_topology(test))
		return lb_cons_tres_test(test);
	rc = lb_steer(test, posting->by_speed, count);
	return rc != SLURM_SUCCESS && test->preemptable
		       ? lb_cons_tres_test(test)
		       : rc;
}

static int _try_wanted_nodes(const lb_test_t *test, lb_dispatch_t *dispatch)
{
	lb_ranked_t *ranked =
		xcalloc(dispatch->queue_count + 1, sizeof(*ranked));
	uint32_t count = 0;
	int rc;

	for (uint32_t q = 0; q < dispatch->queue_count; q++)
		if (_wanted(dispatch, &dispatch->queues[q], test->job))
			ranked[count++] =
				(lb_ranked_t){dispatch->queues[q].node, q};
	rc = lb_steer(test, ranked, count);
	xfree(ranked);
	return rc;
}

/* Whether stock would start the job on the offer without preempting. */
static bool _fits_as_it_is(const lb_test_t *test)
{
	lb_test_t probe = *test;
	bool fits;

	probe.nodes = bit_copy(test->nodes);
	probe.preemptable = NULL;
	fits = lb_cons_tres_test(&probe) == SLURM_SUCCESS;
	free_job_resources(&test->job->job_resrcs);
	FREE_NULL_BITMAP(probe.nodes);
	return fits;
}

/* The plan's nodes have no room. Preempt only if and as stock would. */
static int _try_other_nodes(const lb_test_t *test, const lb_posting_t *posting,
			    const lb_dispatch_t *dispatch)
{
	lb_test_t others = *test;

	if (test->preemptable && !_fits_as_it_is(test))
		return lb_cons_tres_test(test);
	/* Any other is asleep, and stock would take the declined one first. */
	if (dispatch->declining)
		return ESLURM_NODES_BUSY;
	others.preemptable = NULL;
	for (uint32_t q = 0; q < dispatch->queue_count; q++) {
		const lb_queue_t *queue = &dispatch->queues[q];

		if (dispatch->strict || queue->first < queue->end)
			bit_clear(test->nodes, queue->node);
	}
	return bit_ffs(test->nodes) < 0 ? ESLURM_NODES_BUSY
					: _rank(&others, posting);
}

static int _run_now(const lb_test_t *test, const lb_posting_t *posting,
		    lb_notice_t *notice)
{
	int rc = _try_wanted_nodes(test, notice->dispatch);

	if (rc != SLURM_SUCCESS) {
		lb_notices_refused(notice);
		rc = _try_other_nodes(test, posting, notice->dispatch);
	}
	if (rc == SLURM_SUCCESS)
		_choose_task(test, notice->dispatch);
	return rc;
}

/* Backfill must reserve the nodes that the array will really take. */
static int _will_run(const lb_test_t *test, lb_notice_t *notice)
{
	int rc = ESLURM_NODES_BUSY;

	if (!notice->dispatch->strict || test->preemptable)
		return lb_cons_tres_test(test);
	_drop_declined_nodes(test, notice->dispatch);
	if (bit_ffs(test->nodes) >= 0)
		rc = lb_cons_tres_test(test);
	if (rc != SLURM_SUCCESS || test->job->start_time > time(NULL))
		lb_notices_refused(notice);
	return rc;
}

int lb_gate_test(const lb_test_t *test)
{
	bool run_now = test->mode == SELECT_MODE_RUN_NOW, outdated = false;
	const lb_posting_t *posting = lb_notices_posting(&outdated);
	uint32_t array_id = lb_array_id(test->job);
	lb_notice_t *notice;
	bool meta = lb_is_meta_record(test->job);

	if (meta && run_now && lb_notices_planner_starting() &&
	    lb_notices_await(array_id))
		return ESLURM_NODES_BUSY;
	if (posting && !outdated && posting->handing_over && run_now)
		_hide_wanted_nodes(test, posting);
	if (!posting || !array_id)
		return lb_cons_tres_test(test);

	notice = lb_posting_notice(posting, array_id);
	if (notice && notice->verdict == LB_VERDICT_STOCK)
		return lb_cons_tres_test(test);
	if ((!notice || outdated) && meta && run_now &&
	    lb_notices_await(array_id))
		return ESLURM_NODES_BUSY;
	if (outdated)
		return lb_cons_tres_test(test);
	if (!notice || notice->verdict == LB_VERDICT_RANK || !meta ||
	    test->req_nodes > 1)
		return _rank(test, posting);
	if (!run_now)
		return _will_run(test, notice);
	return notice->pinned ? ESLURM_NODES_BUSY
			      : _run_now(test, posting, notice);
}
