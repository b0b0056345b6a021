/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/snapshot.h"

#include <math.h>

#include "controller/resources.h"
#include "core/learn/median.h"
#include "core/learn/past.h"
#include "system/clock.h"

typedef struct {
	job_record_t *job;
	lb_standing_t standing;
	bool active;
} meta_t;

typedef struct {
	lb_snapshot_t *snapshot;
	const lb_board_t *board;
	meta_t *metas;
	size_t meta_count;
	size_t holding_room;
	lb_gres_kinds_t kinds;
} walk_t;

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
	       job->priority && job->details && job->part_ptr &&
	       job->details->begin_time <= now &&
	       !_waits_for_more_than_nodes(job);
}

static bool _holds_nodes(const job_record_t *job)
{
	return IS_JOB_RUNNING(job) && job->job_resrcs &&
	       job->job_resrcs->cpus && job->job_resrcs->node_bitmap &&
	       bit_size(job->job_resrcs->node_bitmap) == node_record_count;
}

static int _survey_job(void *element, void *arg)
{
	job_record_t *job = element;
	walk_t *walk = arg;
	lb_snapshot_t *snapshot = walk->snapshot;
	bool active = _could_start(job, snapshot->wall_time);

	if (active) {
		snapshot->queued_count++;
		snapshot->queued += (job->job_id + 1ULL) * job->job_id;
	}
	if (lb_is_meta_record(job) && job->details)
		walk->metas[walk->meta_count++] =
			(meta_t){job, lb_standing(job), active};
	else if (_holds_nodes(job))
		walk->holding_room += job->job_resrcs->nhosts;
	return 0;
}

static int _compare_metas(const void *left, const void *right)
{
	const meta_t *a = left, *b = right;

	if (a->active != b->active)
		return a->active ? -1 : 1;
	return lb_compare_standings(&a->standing, &b->standing);
}

static void _copy_request(lb_seen_array_t *array, job_record_t *job,
			  walk_t *walk)
{
	lb_job_facts_t facts = lb_facts_of(job);
	lb_origin_t origin = LB_ORIGIN_HISTORY;

	array->default_type = lb_config_default_type(
		walk->snapshot->settings->config, &facts, &origin);
	if (walk->board && origin == LB_ORIGIN_HISTORY)
		array->learned_type = walk->board->learned_type(
			job, walk->snapshot->settings->config);
	lb_add_gres_kinds(&walk->kinds, job);
	array->nodes = lb_eligible_nodes(job, walk->snapshot->wall_time);
	array->why_not_lanes = lb_why_not_lanes(job);
	array->time_limit_sec = lb_time_limit_sec(job);
	array->throttle = job->array_recs->max_run_tasks;
	array->at_limit = job->state_reason == WAIT_LICENSES ||
			  lb_held_by_accounting(job);
}

static void _copy_arrays(walk_t *walk, const lb_posting_t *posting)
{
	lb_snapshot_t *snapshot = walk->snapshot;

	qsort(walk->metas, walk->meta_count, sizeof(meta_t), _compare_metas);
	snapshot->array_count = walk->meta_count;
	snapshot->arrays =
		xcalloc(walk->meta_count + 1, sizeof(lb_seen_array_t));
	for (size_t a = 0; a < walk->meta_count; a++) {
		job_record_t *job = walk->metas[a].job;
		lb_seen_array_t *array = &snapshot->arrays[a];
		const lb_notice_t *notice =
			lb_posting_notice(posting, job->job_id);

		array->standing = walk->metas[a].standing;
		array->active = walk->metas[a].active;
		array->comment = xstrdup(job->comment);
		array->uid = job->user_id;
		array->name = lb_key(job->name);
		array->refused_sec = notice ? notice->refused_sec : NAN;
		if (job->array_recs->task_id_bitmap) {
			array->waiting =
				bit_copy(job->array_recs->task_id_bitmap);
		} else {
			array->waiting = bit_alloc(job->array_task_id + 1);
			bit_set(array->waiting, job->array_task_id);
		}
		if (array->active && a < LB_MAX_PLANNED_ARRAYS)
			_copy_request(array, job, walk);
	}
	/* Only now are all the kinds of GRES known. */
	for (size_t a = 0; a < walk->meta_count && snapshot->arrays[a].nodes;
	     a++) {
		lb_seen_array_t *array = &snapshot->arrays[a];

		array->demand = lb_demand_of(walk->metas[a].job, &walk->kinds);
		if (walk->board)
			walk->board->drop_closed(walk->metas[a].job,
						 &array->demand, array->nodes);
	}
}

static void _copy_nodes(walk_t *walk)
{
	lb_snapshot_t *snapshot = walk->snapshot;
	node_record_t *node;

	snapshot->node_count = node_record_count;
	snapshot->hosts = xcalloc(node_record_count + 1, sizeof(lb_host_t));
	snapshot->node_keys = xcalloc(node_record_count + 1, sizeof(uint64_t));
	snapshot->asleep = bit_alloc(node_record_count);
	snapshot->node_names = node_record_count;
	for (int i = 0; (node = next_node(&i)); i++) {
		snapshot->hosts[i] = lb_host_of(node, &walk->kinds);
		snapshot->hosts[i].speed =
			lb_config_node(snapshot->settings->config, node->name)
				->speed;
		if (IS_NODE_POWERED_DOWN(node) || IS_NODE_POWERING_UP(node))
			bit_set(snapshot->asleep, i);
		snapshot->node_keys[i] = lb_key(node->name);
		snapshot->node_names = (snapshot->node_names + i) * 131 +
				       snapshot->node_keys[i];
	}
	if (walk->board)
		walk->board->apply_load(snapshot->hosts, snapshot->node_count);
}

static double _steady_sec(const lb_snapshot_t *snapshot, time_t time)
{
	return snapshot->now_sec - fmax(difftime(snapshot->wall_time, time), 0);
}

static lb_task_state_t _task_state(const job_record_t *job, time_t now)
{
	if (IS_JOB_RUNNING(job))
		return LB_TASK_RUNNING;
	if (IS_JOB_FINISHED(job) && lb_first_node(job) != LB_NO_NODE)
		return lb_ran_to_completion(job) ? LB_TASK_COMPLETED
						 : LB_TASK_FAILED;
	return _could_start(job, now) ? LB_TASK_PENDING : LB_TASK_AWAY;
}

static void _copy_holdings(walk_t *walk, const job_record_t *job)
{
	lb_snapshot_t *snapshot = walk->snapshot;
	bitstr_t *nodes = job->job_resrcs->node_bitmap;
	uint32_t array_id = lb_array_id(job), offset = 0;
	lb_holding_t holding = {
		.owner = array_id ? array_id : job->job_id,
		.end_sec = job->time_limit == INFINITE
				   ? LB_FOREVER_SEC
				   : fabs(difftime(job->end_time,
						   snapshot->wall_time)) +
					     1};

	for (bitoff_t i = bit_ffs(nodes); i >= 0 && i < node_record_count &&
					  offset < job->job_resrcs->nhosts;
	     i++) {
		if (!bit_test(nodes, i))
			continue;
		holding.use = lb_use_of(job, offset++, &snapshot->hosts[i],
					&walk->kinds);
		snapshot->holdings[snapshot->holding_count++] =
			(lb_seen_holding_t){i, job->array_task_id, holding};
	}
}

static int _copy_job(void *element, void *arg)
{
	const job_record_t *job = element;
	walk_t *walk = arg;
	lb_snapshot_t *snapshot = walk->snapshot;

	if (_holds_nodes(job))
		_copy_holdings(walk, job);
	if (job->array_task_id != NO_VAL && !lb_is_meta_record(job))
		snapshot->tasks[snapshot->task_count++] = (lb_seen_task_t){
			.job_id = job->job_id,
			.array_id = job->array_job_id,
			.index = job->array_task_id,
			.node = lb_first_node(job),
			.state = _task_state(job, snapshot->wall_time),
			.start_sec = _steady_sec(
				snapshot, job->start_time + job->tot_sus_time),
			.end_sec = _steady_sec(snapshot, job->end_time)};
	return 0;
}

static int _compare_tasks(const void *left, const void *right)
{
	const lb_seen_task_t *a = left, *b = right;

	return (a->array_id > b->array_id) - (a->array_id < b->array_id);
}

bool lb_snapshot_take(lb_snapshot_t *snapshot, lb_settings_t *settings,
		      const lb_board_t *board, const lb_posting_t *posting,
		      lb_wiring_t *wiring, bool tracking)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK,
				  .job = READ_LOCK,
				  .node = READ_LOCK,
				  .part = READ_LOCK};
	walk_t walk = {.snapshot = snapshot, .board = board};
	size_t job_count;

	lock_slurmctld(locks);
	settings = board ? board->hold_settings() : lb_settings_hold(settings);
	if (!settings) {
		unlock_slurmctld(locks);
		return false;
	}
	*snapshot = (lb_snapshot_t){
		.settings = settings,
		.now_sec = lb_now_sec(),
		.wall_time = time(NULL),
		.state_dir = xstrdup(slurm_conf.state_save_location)};
	if (board)
		board->take_news(&snapshot->news);
	job_count = list_count(job_list);
	walk.metas = xcalloc_nz(job_count + 1, sizeof(meta_t));
	list_for_each_ro(job_list, _survey_job, &walk);
	_copy_arrays(&walk, posting);
	_copy_nodes(&walk);
	lb_wiring_copy(wiring, settings, snapshot->news.generation,
		       snapshot->node_names);
	if (walk.meta_count || tracking) {
		snapshot->tasks =
			xcalloc_nz(job_count + 1, sizeof(lb_seen_task_t));
		snapshot->holdings = xcalloc_nz(walk.holding_room + 1,
						sizeof(lb_seen_holding_t));
		list_for_each_ro(job_list, _copy_job, &walk);
	}
	unlock_slurmctld(locks);

	xfree(walk.metas);
	snapshot->links = lb_wiring_links(wiring);
	if (snapshot->task_count)
		qsort(snapshot->tasks, snapshot->task_count,
		      sizeof(lb_seen_task_t), _compare_tasks);
	return true;
}

void lb_snapshot_clear(lb_snapshot_t *snapshot)
{
	for (size_t a = 0; a < snapshot->array_count; a++) {
		xfree(snapshot->arrays[a].comment);
		FREE_NULL_BITMAP(snapshot->arrays[a].waiting);
		FREE_NULL_BITMAP(snapshot->arrays[a].nodes);
	}
	xfree(snapshot->arrays);
	xfree(snapshot->tasks);
	xfree(snapshot->holdings);
	xfree(snapshot->hosts);
	xfree(snapshot->node_keys);
	xfree(snapshot->state_dir);
	xfree(snapshot->news.events);
	FREE_NULL_BITMAP(snapshot->asleep);
	lb_settings_release(snapshot->settings);
}

const lb_seen_task_t *lb_snapshot_tasks(const lb_snapshot_t *snapshot,
					uint32_t array_id, size_t *count)
{
	size_t first = 0, end = snapshot->task_count;

	while (first < end) {
		size_t middle = first + (end - first) / 2;

		if (snapshot->tasks[middle].array_id < array_id)
			first = middle + 1;
		else
			end = middle;
	}
	while (end < snapshot->task_count &&
	       snapshot->tasks[end].array_id == array_id)
		end++;
	*count = end - first;
	return *count ? &snapshot->tasks[first] : NULL;
}

static int _compare_indices(const void *left, const void *right)
{
	return LB_COMPARE(*(const uint32_t *) left, *(const uint32_t *) right);
}

uint32_t *lb_snapshot_indices(const lb_snapshot_t *snapshot,
			      const lb_seen_array_t *seen, uint32_t *count)
{
	bitstr_t *waiting = seen->waiting;
	size_t record_count, listed = 0;
	const lb_seen_task_t *records =
		lb_snapshot_tasks(snapshot, seen->standing.id, &record_count);
	uint32_t *indices = xcalloc(bit_set_count(waiting) + record_count + 1,
				    sizeof(uint32_t));

	for (bitoff_t i = 0, size = bit_size(waiting); i < size; i++)
		if (bit_test(waiting, i))
			indices[listed++] = i;
	for (size_t t = 0; t < record_count; t++)
		indices[listed++] = records[t].index;
	if (record_count)
		qsort(indices, listed, sizeof(uint32_t), _compare_indices);
	*count = 0;
	for (size_t i = 0; i < listed; i++)
		if (!i || indices[i] != indices[i - 1])
			indices[(*count)++] = indices[i];
	return indices;
}
