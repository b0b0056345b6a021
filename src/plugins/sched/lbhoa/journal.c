/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/sched/lbhoa/journal.h"

#include <math.h>

#include "controller/spell.h"
#include "core/learn/median.h"
#include "core/learn/past.h"
#include "formats/config/file.h"
#include "system/clock.h"

#define MAX_TASKS 20000
/* StateSaveLocation may be slow and shared: a long file is written less. */
#define TASKS_PER_SEC 1000.0

static lb_filed_plan_t *_find(const lb_journal_t *journal, uint32_t id)
{
	for (size_t p = 0; p < journal->plan_count; p++)
		if (journal->plans[p].array_id == id)
			return (lb_filed_plan_t *) &journal->plans[p];
	return NULL;
}

static void _forget_names(lb_journal_t *journal)
{
	for (uint32_t i = 0; i < journal->name_count; i++)
		xfree(journal->names[i]);
	xfree(journal->names);
	journal->name_count = 0;
}

/* A node that has changed its number since the snapshot gets no name. */
static void _learn_names(lb_journal_t *journal, const lb_snapshot_t *snapshot)
{
	slurmctld_lock_t locks = {.node = READ_LOCK};
	node_record_t *node;

	if (journal->names && journal->node_names == snapshot->node_names)
		return;
	_forget_names(journal);
	journal->node_names = snapshot->node_names;
	journal->name_count = snapshot->node_count;
	journal->names = xcalloc(snapshot->node_count + 1, sizeof(char *));
	lb_lock(locks);
	for (int i = 0; (node = next_node(&i)); i++)
		if ((uint32_t) i < snapshot->node_count &&
		    lb_key(node->name) == snapshot->node_keys[i])
			journal->names[i] = xstrdup(node->name);
	lb_unlock(locks);
}

static void _forget_node(lb_stay_t *stay)
{
	char *name = (char *) stay->node;

	if (name && *name)
		xfree(name);
	stay->node = "";
}

static void _set_node(const lb_journal_t *journal, lb_stay_t *stay,
		      uint32_t node)
{
	if (node >= journal->name_count || !journal->names[node] ||
	    !xstrcmp(stay->node, journal->names[node]))
		return;
	_forget_node(stay);
	stay->node = xstrdup(journal->names[node]);
}

static void _remove(lb_journal_t *journal, lb_filed_plan_t *plan)
{
	for (size_t t = 0; t < plan->task_count; t++) {
		_forget_node(&plan->tasks[t].planned);
		_forget_node(&plan->tasks[t].ran);
	}
	journal->task_count -= plan->task_count;
	xfree(plan->tasks);
	memmove(plan, plan + 1,
		(journal->plans + --journal->plan_count - plan) *
			sizeof(*plan));
}

static lb_filed_plan_t *_oldest_ended(const lb_journal_t *journal)
{
	for (size_t p = 0; p < journal->plan_count; p++)
		if (journal->plans[p].ended_sec > 0)
			return (lb_filed_plan_t *) &journal->plans[p];
	return NULL;
}

/* A first plan with no times gives way to the first that has them. */
lb_placement_t *lb_journal_blank(const lb_journal_t *journal, uint32_t id,
				 const lb_array_t *array)
{
	const lb_filed_plan_t *plan = _find(journal, id);
	lb_placement_t *placements;

	if (plan ? plan->timed || !lb_estimates_credible(array)
		 : journal->plan_count == LB_JOURNAL_PLANS &&
			    !_oldest_ended(journal))
		return NULL;
	placements = xcalloc(array->task_count + 1, sizeof(*placements));
	for (uint32_t k = 0; k < array->task_count; k++)
		placements[k].node = LB_NO_NODE;
	return placements;
}

static int _compare_starts(const void *left, const void *right, void *context)
{
	const lb_placement_t *placements = context;
	uint32_t a = *(const uint32_t *) left, b = *(const uint32_t *) right;

	if (placements[a].start_sec != placements[b].start_sec)
		return LB_COMPARE(placements[a].start_sec,
				  placements[b].start_sec);
	return LB_COMPARE(a, b);
}

/* Positions in the array, to xfree(): started tasks, then by planned start. */
static uint32_t *_earliest_first(const lb_array_t *array,
				 lb_placement_t *placements, size_t *count)
{
	uint32_t *order = xcalloc(array->task_count + 1, sizeof(uint32_t));

	*count = 0;
	for (uint32_t k = 0; k < array->task_count; k++)
		if (placements[k].node != LB_NO_NODE ||
		    array->tasks[k].node != LB_NO_NODE)
			order[(*count)++] = k;
	qsort_r(order, *count, sizeof(uint32_t), _compare_starts, placements);
	return order;
}

static lb_filed_plan_t *_add(lb_journal_t *journal, uint32_t id,
			     size_t task_count)
{
	lb_filed_plan_t *plan = _find(journal, id);

	if (plan)
		_remove(journal, plan);
	while ((journal->plan_count == LB_JOURNAL_PLANS ||
		journal->task_count + task_count > MAX_TASKS) &&
	       (plan = _oldest_ended(journal)))
		_remove(journal, plan);
	task_count = MIN(task_count, MAX_TASKS - journal->task_count);
	journal->task_count += task_count;
	plan = &journal->plans[journal->plan_count++];
	*plan = (lb_filed_plan_t){
		.array_id = id,
		.tasks = xcalloc(task_count + 1, sizeof(lb_filed_task_t)),
		.task_count = task_count};
	return plan;
}

static double _epoch_sec(double steady_sec)
{
	return lb_wall_sec() - lb_now_sec() + steady_sec;
}

void lb_journal_plan(lb_journal_t *journal, const lb_snapshot_t *snapshot,
		     const lb_seen_array_t *seen, const lb_array_t *array,
		     const lb_request_t *request, const lb_dispatch_t *dispatch)
{
	double now_sec = _epoch_sec(request->now_sec);
	lb_filed_plan_t *plan;
	uint32_t *order;
	size_t count;

	journal->behind = true;
	/* With no gap it has placed nothing: all its nodes are taken. */
	if (isnan(dispatch->gap))
		return;
	journal->totals.gap_count++;
	journal->totals.gap_sum += dispatch->gap;
	if (!request->placements)
		return;

	_learn_names(journal, snapshot);
	order = _earliest_first(array, request->placements, &count);
	plan = _add(journal, request->id, MIN(count, LB_PLAN_FILE_TASKS));
	plan->uid = seen->uid;
	plan->planned_count = count;
	plan->enforced = snapshot->enforced;
	plan->timed = dispatch->timed;
	plan->planned_sec = now_sec;
	plan->predicted_end_sec = now_sec + dispatch->makespan_sec;
	for (size_t t = 0; t < plan->task_count; t++) {
		const lb_placement_t *placed = &request->placements[order[t]];
		lb_filed_task_t *task = &plan->tasks[t];

		task->index = array->tasks[order[t]].index;
		task->planned.node = task->ran.node = "";
		if (placed->node == LB_NO_NODE)
			continue;
		_set_node(journal, &task->planned, placed->node);
		task->planned.start_sec = now_sec + placed->start_sec;
		task->planned.end_sec = now_sec + placed->end_sec;
	}
	xfree(order);
}

static bool _has_ended(const lb_task_t *task)
{
	return task->state == LB_TASK_COMPLETED ||
	       task->state == LB_TASK_FAILED;
}

/* An array whose tasks were cancelled says nothing of the forecast. */
static void _close(lb_journal_t *journal, lb_filed_plan_t *plan,
		   const lb_array_t *array)
{
	double predicted_sec = plan->predicted_end_sec - plan->planned_sec;
	double last_sec = 0, actual_sec;

	journal->behind = true;
	plan->ended_sec = lb_wall_sec();
	if (!array ||
	    lb_array_count(array, LB_TASK_COMPLETED) < plan->planned_count)
		return;
	for (uint32_t k = 0; k < array->task_count; k++)
		if (_has_ended(&array->tasks[k]))
			last_sec = fmax(last_sec, array->tasks[k].end_sec);
	plan->ended_sec = _epoch_sec(last_sec);
	if (!plan->timed)
		return;
	actual_sec = fmax(plan->ended_sec - plan->planned_sec, 0);
	journal->totals.ended_count++;
	journal->totals.predicted_sec += predicted_sec;
	journal->totals.actual_sec += actual_sec;
	journal->totals.error_sec += fabs(actual_sec - predicted_sec);
}

void lb_journal_runs(lb_journal_t *journal, const lb_snapshot_t *snapshot,
		     uint32_t id, const lb_array_t *array, bool over)
{
	lb_filed_plan_t *plan = _find(journal, id);
	double zero_sec = _epoch_sec(0);

	if (!plan)
		return;
	_learn_names(journal, snapshot);
	for (size_t t = 0; array && t < plan->task_count; t++) {
		lb_filed_task_t *filed = &plan->tasks[t];
		const lb_task_t *task = lb_array_task(array, filed->index);

		if (!task || task->node == LB_NO_NODE)
			continue;
		_set_node(journal, &filed->ran, task->node);
		filed->ran.start_sec = zero_sec + task->start_sec;
		filed->ran.end_sec =
			_has_ended(task) ? zero_sec + task->end_sec : 0;
		filed->failed = task->state == LB_TASK_FAILED;
	}
	if (over && plan->ended_sec == 0)
		_close(journal, plan, array);
}

bool lb_journal_due(const lb_journal_t *journal)
{
	return journal->behind &&
	       lb_now_sec() >= journal->written_sec +
				       fmax((double) journal->task_count /
						    TASKS_PER_SEC,
					    1);
}

void lb_journal_write(lb_journal_t *journal, const char *state_dir)
{
	char *path = xstrdup_printf("%s/" LB_PLAN_FILE, state_dir);
	char *text = lb_plan_file_format(
		&(lb_plan_file_t){lb_wall_sec(), journal->totals,
				  journal->plans, journal->plan_count});
	bool done = text && !lb_file_publish(path, ".new", 0600, text);

	if (!done && !journal->failing)
		error("lbhoa: cannot write %s: %m", path);
	journal->failing = journal->behind = !done;
	journal->written_sec = lb_now_sec();
	free(text);
	xfree(path);
}

void lb_journal_clear(lb_journal_t *journal)
{
	while (journal->plan_count)
		_remove(journal, &journal->plans[journal->plan_count - 1]);
	_forget_names(journal);
}
