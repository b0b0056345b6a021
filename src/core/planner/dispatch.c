/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a draft out as a queue of tasks for each node. */

#include <math.h>
#include <stdlib.h>

#include "core/planner/draft.h"

/* A node this much faster is worth keeping the long tasks for. */
#define MUCH_FASTER 1.25

static int _compare_turns(const void *left, const void *right, void *context)
{
	const lb_placement_t *placed = context;
	uint32_t a = *(const uint32_t *) left, b = *(const uint32_t *) right;

	if (placed[a].start_sec != placed[b].start_sec)
		return placed[a].start_sec > placed[b].start_sec ? 1 : -1;
	return (a > b) - (a < b);
}

/* The fastest node that other jobs keep the plan from using, or 0. */
static double _missed_speed(const lb_draft_t *draft)
{
	for (uint32_t s = 0; s < draft->site_count; s++)
		if (draft->sites[s].held_by_others &&
		    !draft->sites[s].task_count)
			return draft->sites[s].speed;
	return 0;
}

/*
 * Long tasks go first, which leaves short ones to even out the end. But most
 * jobs end long before their time limit: while they hold a much faster node,
 * a slow one runs its short tasks first, and the long ones can still move.
 */
static void _fill_queues(const lb_draft_t *draft, lb_dispatch_t *dispatch)
{
	double missed_speed = _missed_speed(draft);
	double longest_sec = fmin(draft->work_sec[0], draft->max_work_sec);
	uint32_t first = 0;

	for (uint32_t s = 0; s < draft->site_count; s++) {
		dispatch->queues[s] = (lb_queue_t){
			.node = draft->sites[s].node,
			.first = first,
			.end = first,
			.unweighed = !draft->sites[s].lane_count,
			.too_slow = draft->sites[s].max_work_sec < longest_sec};
		first += draft->sites[s].task_count;
	}
	for (uint32_t i = 0; i < draft->pending_count; i++) {
		uint32_t t = draft->least_work_first[i];
		uint32_t s = draft->placed[t].node;

		if (s != LB_NO_NODE)
			dispatch->order[dispatch->queues[s].end++] = t;
	}
	for (uint32_t s = 0; s < draft->site_count; s++)
		if (draft->sites[s].speed * MUCH_FASTER > missed_speed)
			qsort_r(dispatch->order + dispatch->queues[s].first,
				draft->sites[s].task_count, sizeof(uint32_t),
				_compare_turns, draft->placed);
}

lb_dispatch_t *lb_draft_dispatch(const lb_draft_t *draft)
{
	const lb_task_t *tasks = draft->array->tasks;
	size_t count = draft->pending_count;
	lb_dispatch_t *dispatch = calloc(
		1, sizeof(*dispatch) + draft->site_count * sizeof(lb_queue_t) +
			   2 * count * sizeof(uint32_t));

	if (!dispatch)
		return NULL;
	dispatch->queues = (lb_queue_t *) (dispatch + 1);
	dispatch->queue_count = draft->site_count;
	dispatch->order = (uint32_t *) (dispatch->queues + draft->site_count);
	dispatch->spares = dispatch->order + count;
	dispatch->task_count = draft->pending_count;
	dispatch->makespan_sec = draft->makespan_sec;
	dispatch->gap = draft->gap;

	_fill_queues(draft, dispatch);
	for (size_t i = 0; i < count; i++) {
		uint32_t spare = draft->least_work_first[i];

		dispatch->order[i] =
			tasks[draft->pending[dispatch->order[i]]].index;
		dispatch->spares[i] = tasks[draft->pending[spare]].index;
	}
	return dispatch;
}
