/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/enrol.h"

#include <math.h>

#include "plugins/sched/lbhoa/pace.h"

/* Tasks plus pairs, over all arrays: about 120 MB at most. */
#define MAX_TRACKED_ITEMS 2500000

double lb_max_speed(const lb_snapshot_t *snapshot, bitstr_t *nodes,
		    bool *differ)
{
	double most = 0;

	*differ = false;
	for (uint32_t i = 0; i < snapshot->node_count; i++) {
		if (nodes ? !bit_test(nodes, i)
			  : !(snapshot->hosts[i].speed > 0))
			continue;
		*differ |= most > 0 && snapshot->hosts[i].speed != most;
		most = fmax(most, snapshot->hosts[i].speed);
	}
	return most;
}

bool lb_speeds_differ(const lb_snapshot_t *snapshot, bitstr_t *nodes)
{
	bool differ;

	lb_max_speed(snapshot, nodes, &differ);
	return differ;
}

static lb_heuristic_t _heuristic(const lb_tracked_t *tracked,
				 const lb_snapshot_t *snapshot)
{
	return lb_heuristic_for(&snapshot->settings->config->policy,
				tracked->type ? tracked->type
					      : tracked->seen->default_type);
}

bool lb_uses_net(const lb_tracked_t *tracked, const lb_snapshot_t *snapshot)
{
	lb_heuristic_t heuristic = _heuristic(tracked, snapshot);

	return heuristic ? heuristic == LB_HEURISTIC_NET
			 : tracked->seen->learned_type == LB_TYPE_NET;
}

bool lb_favours_nodes(const lb_tracker_t *tracker, const lb_tracked_t *tracked)
{
	return lb_learned_has_app(&tracker->tutor.apps, tracked->app);
}

static bool _may_plan(const lb_tracked_t *tracked,
		      const lb_snapshot_t *snapshot)
{
	return tracked->seen->nodes && !tracked->seen->why_not_lanes &&
	       !tracked->problem &&
	       lb_may_plan(tracked->hinted, _heuristic(tracked, snapshot));
}

bool lb_worth_planning(const lb_tracker_t *tracker, const lb_tracked_t *tracked,
		       const lb_snapshot_t *snapshot)
{
	return _may_plan(tracked, snapshot) &&
	       (tracked->hinted || tracked->lesson.uneven ||
		lb_favours_nodes(tracker, tracked) ||
		lb_speeds_differ(snapshot, tracked->seen->nodes));
}

/* One task at a time is how users ask for the order of the indices. */
static void _teach(lb_tracker_t *tracker, const lb_snapshot_t *snapshot,
		   lb_tracked_t *tracked)
{
	if (!_may_plan(tracked, snapshot))
		return;
	if (tracked->has_work || tracked->seen->throttle == 1 ||
	    !(snapshot->settings->config->learn & LB_LEARN_WORK) ||
	    (tracked->lesson.taught && tracked->array &&
	     lb_work_is_refuted(tracked->array)))
		lb_lesson_revoke(&tracked->lesson, tracked->array);
	else
		lb_tutor_teach(&tracker->tutor, snapshot, tracked->seen,
			       &tracked->lesson, tracked->array);
}

static size_t _items(const lb_tracked_t *tracked)
{
	return tracked->array
		       ? tracked->array->task_count + tracked->array->pair_count
		       : 0;
}

static void _read_array(lb_tracker_t *tracker, const lb_snapshot_t *snapshot,
			lb_tracked_t *tracked, bool has_room)
{
	if (!tracked->read)
		lb_tracked_read(tracker, tracked, snapshot, false);
	if (tracked->lesson.due_sec == 0)
		_teach(tracker, snapshot, tracked);
	if (tracked->array || !has_room ||
	    !lb_worth_planning(tracker, tracked, snapshot))
		return;
	lb_tracked_read(tracker, tracked, snapshot, true);
	_teach(tracker, snapshot, tracked);
}

/* Returns whether time ran out with hints yet to read. */
static bool _read_hints(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	double deadline_sec = lb_now_sec() + LB_STAGE_SEC;
	bool unfinished = false;
	size_t items = 0;

	for (size_t a = 0; a < snapshot->array_count; a++) {
		lb_tracked_t *tracked = lb_tracker_find(
			tracker, lb_snapshot_turn(snapshot, a)->standing.id);

		if (items >= MAX_TRACKED_ITEMS)
			lb_tracked_drop(tracked);
		if (lb_now_sec() > deadline_sec) {
			unfinished |= !tracked->read;
		} else {
			_read_array(tracker, snapshot, tracked,
				    items < MAX_TRACKED_ITEMS);
		}
		items += _items(tracked);
	}
	return unfinished;
}

static int _compare_users(const void *left, const void *right)
{
	uint32_t a = (*(lb_tracked_t *const *) left)->uid;
	uint32_t b = (*(lb_tracked_t *const *) right)->uid;

	return (a > b) - (a < b);
}

/* User by user, as the tutor holds one user's file at a time. */
static void _renew_lessons(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	double deadline_sec = lb_now_sec() + LB_STAGE_SEC;
	lb_tracked_t *pupils[LB_MAX_PLANNED_ARRAYS];
	size_t count = 0;

	for (size_t a = 0; a < tracker->count; a++) {
		lb_tracked_t *tracked = &tracker->arrays[a];

		if (tracked->read && tracked->seen && tracked->seen->nodes)
			pupils[count++] = tracked;
	}
	qsort(pupils, count, sizeof(lb_tracked_t *), _compare_users);
	for (size_t p = 0; p < count && lb_now_sec() < deadline_sec; p++)
		_teach(tracker, snapshot, pupils[p]);
}

bool lb_enrol(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	double since_sec = lb_cpu_sec();
	bool unfinished;

	_renew_lessons(tracker, snapshot);
	unfinished = _read_hints(tracker, snapshot);
	tracker->charged_sec += lb_cpu_sec() - since_sec;
	return unfinished;
}
