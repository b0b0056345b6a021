/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/survey.h"

#include <math.h>

#include "core/learn/median.h"
#include "core/learn/past.h"
#include "core/planner/share.h"

/* Any reason that is missing here makes the array lb_array_t.stuck. */
static bool _waits_for_more_than_nodes(const job_record_t *job)
{
	switch (job->state_reason) {
	case WAIT_DEPENDENCY:
	case WAIT_DEP_INVALID:
	case FAIL_ACCOUNT:
	case FAIL_QOS:
		return true;
	case WAIT_PART_TIME_LIMIT:
	case WAIT_PART_NODE_LIMIT:
		return !job->part_ptr_list;
	default:
		return false;
	}
}

static bool _could_start(const job_record_t *job, time_t now)
{
	return IS_JOB_PENDING(job) && !IS_JOB_COMPLETING(job) &&
	       !IS_JOB_REVOKED(job) && job->priority && job->details &&
	       job->part_ptr && job->details->begin_time <= now &&
	       !_waits_for_more_than_nodes(job);
}

bool lb_holds_nodes(const job_record_t *job)
{
	return IS_JOB_RUNNING(job) && job->job_resrcs &&
	       job->job_resrcs->cpus && job->job_resrcs->node_bitmap &&
	       bit_size(job->job_resrcs->node_bitmap) == node_record_count;
}

static double _steady_sec(const lb_snapshot_t *snapshot, time_t time)
{
	return snapshot->now_sec - fmax(difftime(snapshot->wall_time, time), 0);
}

static lb_task_state_t _task_state(const job_record_t *job, uint32_t node,
				   bool active)
{
	if (IS_JOB_RUNNING(job))
		return LB_TASK_RUNNING;
	if (IS_JOB_FINISHED(job) && node != LB_NO_NODE)
		return lb_ran_to_completion(job) ? LB_TASK_COMPLETED
						 : LB_TASK_FAILED;
	return active ? LB_TASK_PENDING : LB_TASK_AWAY;
}

static lb_seen_task_t _task_of(const lb_snapshot_t *snapshot,
			       const job_record_t *job, bool active)
{
	uint32_t node = lb_first_node(job);

	return (lb_seen_task_t){
		.job_id = job->job_id,
		.array_id = job->array_job_id,
		.index = job->array_task_id,
		.node = node,
		.state = _task_state(job, node, active),
		.start_sec = _steady_sec(snapshot,
					 job->start_time + job->tot_sus_time),
		.end_sec = _steady_sec(snapshot, job->end_time)};
}

static lb_seen_array_t _array_of(const job_record_t *job, bool active,
				 size_t place)
{
	lb_seen_array_t array = {.standing = lb_standing(job),
				 .place = place,
				 .comment = xstrdup(job->comment),
				 .uid = job->user_id,
				 .name = lb_key(job->name),
				 .active = active,
				 .refused_sec = NAN};

	if (job->array_recs->task_id_bitmap) {
		array.waiting = bit_copy(job->array_recs->task_id_bitmap);
	} else {
		array.waiting = bit_alloc(job->array_task_id + 1);
		bit_set(array.waiting, job->array_task_id);
	}
	return array;
}

static void _note_job(lb_snapshot_t *snapshot, lb_running_t *running,
		      const job_record_t *job)
{
	bool active = _could_start(job, snapshot->wall_time);

	if (active) {
		snapshot->queued_count++;
		snapshot->queued += (job->job_id + 1ULL) * job->job_id;
	}
	if (lb_holds_nodes(job))
		running->ids[running->count++] = job->job_id;
	if (!lb_is_meta_record(job)) {
		if (job->array_task_id != NO_VAL)
			snapshot->tasks[snapshot->task_count++] =
				_task_of(snapshot, job, active);
	} else if (job->details) {
		size_t a = snapshot->array_count++;

		/* Double the room whenever the count is a power of two. */
		if (!(a & (a - 1)))
			xrecalloc(snapshot->arrays, a * 2 + 1,
				  sizeof(lb_seen_array_t));
		snapshot->arrays[a] = _array_of(job, active, a);
	}
}

/*
 * Slurm keeps an iterator valid while the list changes, and adds records at its
 * end. When a task starts, the meta record turns into that task and a new meta
 * record is added: so a walk in spells may meet an array more than once.
 */
lb_running_t lb_survey_jobs(lb_snapshot_t *snapshot, lb_spell_t *spell)
{
	size_t room = list_count(job_list) * 9 / 8 + 64, seen = 0;
	lb_running_t running = {.ids = xcalloc_nz(room, sizeof(uint32_t))};
	void *each = list_iterator_create(job_list);
	const job_record_t *job;

	snapshot->tasks = xcalloc_nz(room, sizeof(lb_seen_task_t));
	while (lb_spell_yield(spell) && (job = list_next(each))) {
		if (seen++ == room) {
			room *= 2;
			xrecalloc(running.ids, room, sizeof(uint32_t));
			xrecalloc(snapshot->tasks, room,
				  sizeof(lb_seen_task_t));
		}
		_note_job(snapshot, &running, job);
	}
	list_iterator_destroy(each);
	return running;
}

static int _compare_sightings(const void *left, const void *right)
{
	const lb_seen_array_t *a = left, *b = right;

	if (a->standing.id != b->standing.id)
		return LB_COMPARE(a->standing.id, b->standing.id);
	return LB_COMPARE(a->place, b->place);
}

/* The first sighting has the task that its record then turned into. */
static void _drop_later_sightings(lb_snapshot_t *snapshot)
{
	lb_seen_array_t *arrays = snapshot->arrays;
	size_t kept = 1;

	qsort(arrays, snapshot->array_count, sizeof(*arrays),
	      _compare_sightings);
	for (size_t a = 1; a < snapshot->array_count; a++) {
		if (arrays[a].standing.id != arrays[kept - 1].standing.id)
			arrays[kept++] = arrays[a];
		else
			lb_seen_array_clear(&arrays[a]);
	}
	snapshot->array_count = kept;
}

static int _compare_arrays(const void *left, const void *right)
{
	const lb_seen_array_t *a = left, *b = right;

	if (a->active != b->active)
		return a->active ? -1 : 1;
	return lb_compare_standings(&a->standing, &b->standing);
}

static int _compare_tasks(const void *left, const void *right)
{
	const lb_seen_task_t *a = left, *b = right;

	return LB_COMPARE(a->array_id, b->array_id);
}

void lb_survey_sort(lb_snapshot_t *snapshot)
{
	size_t active = 0;

	qsort(snapshot->tasks, snapshot->task_count, sizeof(lb_seen_task_t),
	      _compare_tasks);
	if (!snapshot->array_count)
		return;
	_drop_later_sightings(snapshot);
	qsort(snapshot->arrays, snapshot->array_count, sizeof(lb_seen_array_t),
	      _compare_arrays);
	snapshot->turns = xcalloc(snapshot->array_count, sizeof(lb_turn_t));
	for (size_t a = 0; a < snapshot->array_count; a++) {
		snapshot->turns[a] = (lb_turn_t){
			.user = snapshot->arrays[a].uid, .place = a};
		active += snapshot->arrays[a].active;
	}
	lb_take_turns(snapshot->turns, active);
}
