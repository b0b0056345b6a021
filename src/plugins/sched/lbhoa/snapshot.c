/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/snapshot.h"

#include <math.h>

#include "controller/resources.h"
#include "core/learn/median.h"
#include "core/learn/past.h"
#include "plugins/sched/lbhoa/survey.h"
#include "system/clock.h"

#define FEW_TO_SORT 2000

typedef struct {
	lb_snapshot_t *snapshot;
	const lb_board_t *board;
	const lb_posting_t *posting;
	lb_spell_t spell;
	lb_gres_kinds_t kinds;
	size_t holding_room;
} walk_t;

static const slurmctld_lock_t locks = {.conf = READ_LOCK,
				       .job = READ_LOCK,
				       .node = READ_LOCK,
				       .part = READ_LOCK};

/* NULL if it has changed since the survey, or was not active then. */
static job_record_t *_meta_of(const lb_seen_array_t *array)
{
	job_record_t *job = find_job_record(array->standing.id);

	return array->active && job && lb_is_meta_record(job) && job->details &&
			       job->part_ptr
		       ? job
		       : NULL;
}

static void _copy_request(lb_seen_array_t *array, job_record_t *job,
			  walk_t *walk)
{
	const lb_notice_t *notice =
		lb_posting_notice(walk->posting, job->job_id);
	lb_job_facts_t facts = lb_facts_of(job);
	lb_origin_t origin = LB_ORIGIN_HISTORY;

	if (walk->board)
		array->default_type = walk->board->app_type(job);
	if (!array->default_type)
		array->default_type = lb_config_default_type(
			walk->snapshot->settings->config, &facts, &origin);
	if (walk->board && !array->default_type && origin == LB_ORIGIN_HISTORY)
		array->learned_type = walk->board->learned_type(
			job, walk->snapshot->settings->config);
	array->refused_sec = notice ? notice->refused_sec : NAN;
	array->demand = lb_demand_of(job, &walk->kinds);
	array->nodes = lb_ready_nodes(job, walk->snapshot->wall_time);
	if (walk->board)
		walk->board->drop_closed(job, &array->demand, array->nodes);
	if (bit_ffs(array->nodes) < 0)
		array->unready =
			lb_featured_nodes(job, walk->snapshot->wall_time);
	array->why_not_lanes = lb_why_not_lanes(job);
	array->time_limit_sec = lb_time_limit_sec(job);
	array->throttle = job->array_recs->max_run_tasks;
	array->at_limit = job->state_reason == WAIT_LICENSES ||
			  lb_held_by_accounting(job);
}

static void _copy_requests(walk_t *walk)
{
	lb_snapshot_t *snapshot = walk->snapshot;
	size_t count = MIN(snapshot->array_count, LB_MAX_PLANNED_ARRAYS);
	job_record_t *job;

	for (size_t t = 0; t < count; t++)
		if ((job = _meta_of(lb_snapshot_turn(snapshot, t))))
			lb_add_gres_kinds(&walk->kinds, job);
	for (size_t t = 0; t < count && lb_spell_yield(&walk->spell); t++)
		if ((job = _meta_of(lb_snapshot_turn(snapshot, t))))
			_copy_request(lb_snapshot_turn(snapshot, t), job, walk);
}

static void _copy_nodes(walk_t *walk)
{
	lb_snapshot_t *snapshot = walk->snapshot;
	node_record_t *node;

	snapshot->node_names = snapshot->node_count;
	for (int i = 0; lb_spell_yield(&walk->spell) && (node = next_node(&i));
	     i++) {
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
	if (walk->board && lb_spell_yield(&walk->spell))
		walk->board->apply_load(snapshot->hosts, snapshot->node_count);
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

	if (snapshot->holding_count + job->job_resrcs->nhosts >
	    walk->holding_room) {
		walk->holding_room =
			2 * walk->holding_room + job->job_resrcs->nhosts;
		snapshot->holdings = xrealloc_nz(
			snapshot->holdings,
			walk->holding_room * sizeof(lb_seen_holding_t));
	}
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

static void _copy_running(walk_t *walk, const lb_running_t *running)
{
	walk->holding_room = running->count + 1;
	walk->snapshot->holdings =
		xcalloc_nz(walk->holding_room, sizeof(lb_seen_holding_t));
	for (size_t j = 0; j < running->count && lb_spell_yield(&walk->spell);
	     j++) {
		const job_record_t *job = find_job_record(running->ids[j]);

		if (job && lb_holds_nodes(job))
			_copy_holdings(walk, job);
	}
}

static void _begin(lb_snapshot_t *snapshot, lb_settings_t *settings)
{
	*snapshot = (lb_snapshot_t){
		.settings = settings,
		.now_sec = lb_now_sec(),
		.wall_time = time(NULL),
		.state_dir = xstrdup(slurm_conf.state_save_location),
		.node_count = node_record_count,
		.hosts = xcalloc(node_record_count + 1, sizeof(lb_host_t)),
		.node_keys = xcalloc(node_record_count + 1, sizeof(uint64_t)),
		.asleep = bit_alloc(node_record_count)};
}

/* A few jobs are sorted on the spot, which keeps the snapshot to one moment. */
static void _sort(walk_t *walk)
{
	lb_snapshot_t *snapshot = walk->snapshot;
	bool many = snapshot->task_count + snapshot->array_count > FEW_TO_SORT;

	if (many)
		lb_spell_end(&walk->spell);
	lb_survey_sort(snapshot);
	if (many)
		lb_spell_resume(&walk->spell);
}

bool lb_snapshot_take(lb_snapshot_t *snapshot, lb_settings_t *settings,
		      const lb_board_t *board, const lb_posting_t *posting,
		      lb_wiring_t *wiring, bool tracking)
{
	walk_t walk = {.snapshot = snapshot,
		       .board = board,
		       .posting = posting,
		       .spell = lb_spell_begin(locks)};
	lb_running_t running;
	bool whole;

	settings = board ? board->hold_settings() : lb_settings_hold(settings);
	if (!settings) {
		lb_spell_end(&walk.spell);
		return false;
	}
	_begin(snapshot, settings);
	snapshot->enforced = board && settings->config->mode == LB_MODE_ENFORCE;
	if (board)
		board->take_news(&snapshot->news);
	running = lb_survey_jobs(snapshot, &walk.spell);
	_sort(&walk);
	_copy_requests(&walk);
	_copy_nodes(&walk);
	if (snapshot->array_count || tracking)
		_copy_running(&walk, &running);
	whole = lb_spell_yield(&walk.spell);
	if (whole)
		lb_wiring_copy(wiring, settings, snapshot->news.generation,
			       snapshot->node_names);
	lb_spell_end(&walk.spell);

	xfree(running.ids);
	if (whole)
		snapshot->links = lb_wiring_links(wiring);
	else
		lb_snapshot_clear(snapshot);
	return whole;
}

void lb_seen_array_clear(lb_seen_array_t *array)
{
	xfree(array->comment);
	FREE_NULL_BITMAP(array->waiting);
	FREE_NULL_BITMAP(array->nodes);
	FREE_NULL_BITMAP(array->unready);
}

void lb_snapshot_clear(lb_snapshot_t *snapshot)
{
	for (size_t a = 0; a < snapshot->array_count; a++)
		lb_seen_array_clear(&snapshot->arrays[a]);
	xfree(snapshot->turns);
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
