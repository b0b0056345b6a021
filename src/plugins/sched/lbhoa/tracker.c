/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/tracker.h"

#include "core/hints/hints.h"
#include "core/learn/remarks.h"

#define LEAST_BOOT_SEC 2

static int _compare_ids(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *) left, b = *(const uint32_t *) right;

	return (a > b) - (a < b);
}

lb_tracked_t *lb_tracker_find(const lb_tracker_t *tracker, uint32_t id)
{
	_Static_assert(offsetof(lb_tracked_t, id) == 0, "compared by its id");

	if (!tracker->count)
		return NULL;
	return bsearch(&id, tracker->arrays, tracker->count,
		       sizeof(lb_tracked_t), _compare_ids);
}

void lb_tracked_drop(lb_tracked_t *tracked)
{
	lb_array_free(tracked->array);
	tracked->array = NULL;
	tracked->tried_sec = 0;
	lb_estimates_clear(&tracked->estimates);
}

static void _forget_hints(lb_tracked_t *tracked)
{
	lb_tracked_drop(tracked);
	xfree(tracked->comment);
	xfree(tracked->problem);
	tracked->lesson = (lb_lesson_t){0};
	tracked->read = false;
}

static void _start(const lb_tracker_t *tracker, const lb_tracked_t *tracked,
		   lb_task_t *task, const lb_snapshot_t *snapshot,
		   uint32_t node, double at_sec)
{
	double speed = 1;

	if (node < snapshot->node_count && snapshot->hosts[node].speed > 0)
		speed = snapshot->hosts[node].speed *
			lb_tutor_factor(&tracker->tutor, snapshot, tracked->app,
					node);
	lb_array_start(tracked->array, task, node, speed, at_sec);
}

/* Events come first: they know the time to better than a second. */
static void _apply_events(const lb_tracker_t *tracker,
			  const lb_snapshot_t *snapshot)
{
	for (size_t e = 0; e < snapshot->news.event_count; e++) {
		const lb_event_t *event = &snapshot->news.events[e];
		const lb_tracked_t *tracked =
			lb_tracker_find(tracker, event->array_id);
		lb_task_t *task =
			tracked && tracked->array
				? lb_array_task(tracked->array, event->index)
				: NULL;

		if (task && event->ended) {
			lb_array_end(task, event->completed, event->at_sec);
		} else if (task) {
			task->state = LB_TASK_AWAY;
			_start(tracker, tracked, task, snapshot, event->node,
			       event->at_sec);
		}
	}
}

static void _apply_record(const lb_tracker_t *tracker, lb_tracked_t *tracked,
			  const lb_snapshot_t *snapshot,
			  const lb_seen_task_t *seen)
{
	lb_task_t *task = lb_array_task(tracked->array, seen->index);

	if (!task)
		return;
	if (seen->state == LB_TASK_PENDING || seen->state == LB_TASK_AWAY) {
		tracked->split_count += seen->state == LB_TASK_PENDING;
		task->state = LB_TASK_AWAY;
		task->node = LB_NO_NODE;
		return;
	}
	if (seen->state == LB_TASK_RUNNING && task->state != LB_TASK_RUNNING)
		task->state = LB_TASK_AWAY; /* it may be running once more */
	_start(tracker, tracked, task, snapshot, seen->node, seen->start_sec);
	/* Slurm starts a job's clock again once its node has booted. */
	if (task->state == LB_TASK_RUNNING &&
	    seen->start_sec > task->start_sec + LEAST_BOOT_SEC)
		task->start_sec = seen->start_sec;
	if (seen->state != LB_TASK_RUNNING)
		lb_array_end(task, seen->state == LB_TASK_COMPLETED,
			     seen->end_sec);
}

static void _apply_records(const lb_tracker_t *tracker, lb_tracked_t *tracked,
			   const lb_snapshot_t *snapshot)
{
	bitstr_t *waiting = tracked->seen ? tracked->seen->waiting : NULL;
	lb_array_t *array = tracked->array;
	size_t count;
	const lb_seen_task_t *seen =
		lb_snapshot_tasks(snapshot, tracked->id, &count);

	for (uint32_t k = 0; k < array->task_count; k++) {
		lb_task_t *task = &array->tasks[k];

		if (waiting && task->index < bit_size(waiting) &&
		    bit_test(waiting, task->index))
			task->state = LB_TASK_PENDING;
		else if (task->state == LB_TASK_PENDING)
			task->state = LB_TASK_AWAY;
		if (task->state == LB_TASK_PENDING ||
		    task->state == LB_TASK_RUNNING)
			task->node = LB_NO_NODE;
	}
	tracked->split_count = 0;
	for (size_t t = 0; t < count; t++)
		_apply_record(tracker, tracked, snapshot, &seen[t]);
	/* A running task with no record has been purged. */
	for (uint32_t k = 0; k < array->task_count; k++)
		if (array->tasks[k].node == LB_NO_NODE)
			lb_array_end(&array->tasks[k], false,
				     snapshot->now_sec);
}

static void _link_arrays(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	size_t count = tracker->count;

	for (size_t a = 0; a < count; a++)
		tracker->arrays[a].seen = NULL;
	xrecalloc(tracker->arrays, count + snapshot->array_count + 1,
		  sizeof(lb_tracked_t));
	for (size_t a = 0; a < snapshot->array_count; a++) {
		const lb_seen_array_t *seen = &snapshot->arrays[a];
		lb_tracked_t *tracked =
			lb_tracker_find(tracker, seen->standing.id);

		if (!tracked) {
			tracked = &tracker->arrays[count++];
			*tracked = (lb_tracked_t){.id = seen->standing.id};
		}
		tracked->seen = seen;
		if (xstrcmp(tracked->comment, seen->comment) ||
		    tracked->name != seen->name)
			_forget_hints(tracked);
		tracked->name = seen->name;
		tracked->uid = seen->uid;
	}
	tracker->count = count;
	qsort(tracker->arrays, count, sizeof(lb_tracked_t), _compare_ids);
}

static void _release(lb_tracked_t *tracked)
{
	_forget_hints(tracked);
	xfree(tracked->explained);
}

void lb_tracker_update(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	bool renumbered = tracker->node_names != snapshot->node_names;
	size_t kept = 0;

	lb_tutor_update(&tracker->tutor, snapshot);
	_link_arrays(tracker, snapshot);
	tracker->node_names = snapshot->node_names;
	for (size_t a = 0; a < tracker->count && renumbered; a++)
		if (tracker->arrays[a].array &&
		    lb_array_renumber(tracker->arrays[a].array,
				      snapshot->node_count))
			lb_tracked_drop(&tracker->arrays[a]);
	_apply_events(tracker, snapshot);

	/* Running tasks' estimates still tell other arrays when nodes free. */
	for (size_t a = 0; a < tracker->count; a++) {
		lb_tracked_t *tracked = &tracker->arrays[a];

		if (tracked->array)
			_apply_records(tracker, tracked, snapshot);
		if (tracked->seen ||
		    (tracked->array &&
		     lb_array_count(tracked->array, LB_TASK_RUNNING))) {
			tracker->arrays[kept++] = *tracked;
			continue;
		}
		lb_journal_runs(&tracker->journal, snapshot, tracked->id,
				tracked->array, true);
		_release(tracked);
	}
	tracker->count = kept;
}

void lb_tracker_publish(lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	lb_journal_t *journal = &tracker->journal;
	bool running = false;

	if (!lb_journal_due(journal))
		return;
	for (size_t a = 0; a < tracker->count; a++) {
		const lb_tracked_t *tracked = &tracker->arrays[a];

		if (!tracked->array)
			continue;
		lb_journal_runs(journal, snapshot, tracked->id, tracked->array,
				false);
		running |= lb_array_count(tracked->array, LB_TASK_RUNNING) > 0;
	}
	lb_journal_write(journal, snapshot->state_dir);
	/* The last tasks end with no new plan. */
	journal->behind |= running;
}

static int _build_array(lb_tracked_t *tracked, const lb_snapshot_t *snapshot,
			const lb_hints_t *hints, bool keep, lb_error_t *err)
{
	lb_hint_table_t table = {0};
	uint32_t count;
	uint32_t *indices =
		lb_snapshot_indices(snapshot, tracked->seen, &count);
	int rc;

	if (count > LB_MAX_TASKS)
		rc = lb_fail(err, "more than %d tasks", LB_MAX_TASKS);
	else if (!keep)
		rc = lb_hints_check_pairs(hints, indices, count,
					  LB_MAX_HINT_PAIRS, err);
	else
		rc = lb_hints_expand(hints, indices, count, LB_MAX_HINT_PAIRS,
				     &table, err);
	if (!rc && keep) {
		tracked->array = lb_array_create(indices, count, table.work,
						 table.pairs, table.pair_count);
		if (!tracked->array ||
		    lb_array_renumber(tracked->array, snapshot->node_count)) {
			lb_tracked_drop(tracked);
			rc = lb_fail(err, "out of memory");
		}
	}
	lb_hint_table_clear(&table);
	xfree(indices);
	return rc;
}

void lb_tracked_read(const lb_tracker_t *tracker, lb_tracked_t *tracked,
		     const lb_snapshot_t *snapshot, bool keep)
{
	lb_error_t err;
	lb_hints_t *hints;

	_forget_hints(tracked);
	tracked->read = true;
	tracked->comment = xstrdup(tracked->seen->comment);
	hints = lb_read_job_hints(snapshot->state_dir, tracked->id,
				  tracked->comment, &err);
	tracked->app = lb_app_key(lb_comment_app(tracked->comment).text,
				  tracked->seen->uid, tracked->seen->name);
	tracked->has_work = hints && lb_hints_has_work(hints);
	tracked->hinted =
		tracked->has_work || (hints && lb_hints_has_comm(hints));
	tracked->type = hints ? lb_hints_type(hints) : LB_TYPE_NONE;
	if (!hints || _build_array(tracked, snapshot, hints, keep, &err))
		tracked->problem = xstrdup(err.text);
	else if (tracked->array)
		_apply_records(tracker, tracked, snapshot);
	lb_hints_free(hints);
}

void lb_tracker_clear(lb_tracker_t *tracker)
{
	for (size_t a = 0; a < tracker->count; a++)
		_release(&tracker->arrays[a]);
	xfree(tracker->arrays);
	lb_tutor_clear(&tracker->tutor);
	lb_journal_clear(&tracker->journal);
	tracker->count = 0;
}
