/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which arrays are planned, and how a plan is followed. */

#ifndef LBHOA_CORE_PLANNER_FOLLOW_H
#define LBHOA_CORE_PLANNER_FOLLOW_H

#include "core/planner/dispatch.h"
#include "core/policy/rules.h"

/* Arrays further back in the queue are ranked, not planned. */
#define LB_MAX_PLANNED_ARRAYS 100

/* A plan seeks speed: with no hints to go by, another heuristic comes first. */
static inline bool lb_may_plan(bool hinted, lb_heuristic_t heuristic)
{
	return hinted || heuristic <= LB_HEURISTIC_CPU;
}

/* Whether the array's task with this index has yet to start. */
typedef bool (*lb_waits_fn)(const void *array, uint32_t index);

/* Whether the queue has a task left. It drops those that have started. */
static inline bool lb_queue_wanted(const lb_dispatch_t *dispatch,
				   lb_queue_t *queue, lb_waits_fn waits,
				   const void *array)
{
	while (queue->first < queue->end &&
	       !waits(array, dispatch->order[queue->first]))
		queue->first++;
	return queue->first < queue->end;
}

/* Sets *index to the node's next task, or else a spare, if there is either. */
static inline bool lb_task_for_node(lb_dispatch_t *dispatch, uint32_t node,
				    lb_waits_fn waits, const void *array,
				    uint32_t *index)
{
	for (uint32_t q = 0; q < dispatch->queue_count; q++) {
		lb_queue_t *queue = &dispatch->queues[q];

		if (queue->node == node &&
		    lb_queue_wanted(dispatch, queue, waits, array)) {
			*index = dispatch->order[queue->first];
			return true;
		}
	}
	while (dispatch->task_count && !waits(array, *dispatch->spares)) {
		dispatch->spares++;
		dispatch->task_count--;
	}
	if (dispatch->task_count)
		*index = *dispatch->spares;
	return dispatch->task_count;
}

#endif
