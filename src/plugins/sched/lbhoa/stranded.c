/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/stranded.h"

#include <math.h>

#include "controller/moved.h"

typedef struct {
	lb_stranded_list_t list;
	const lb_move_rules_t *rules;
	const lb_move_node_t *nodes;
	double now_sec;
} walk_t;

static lb_ask_t _ask_of(const job_record_t *job)
{
	double limit_sec = lb_time_limit_sec(job);

	return (lb_ask_t){
		.name = lb_key(job->name),
		.submit_sec = (double) job->details->submit_time,
		.limit_sec = isfinite(limit_sec) ? limit_sec : 0,
		.memory_mb =
			job->tres_req_cnt
				? (double) job->tres_req_cnt[TRES_ARRAY_MEM]
				: 0,
		.cpus = job->total_cpus};
}

static void _add_if_stranded(const job_record_t *job, walk_t *walk)
{
	const job_resources_t *held = job->job_resrcs;
	lb_stranded_list_t *list = &walk->list;
	uint32_t node;

	if (!IS_JOB_RUNNING(job) || !job->batch_flag || !job->details ||
	    !job->part_ptr || !held || !held->cpus ||
	    (node = lb_first_node(job)) >= (uint32_t) node_record_count ||
	    !lb_move_is_source(walk->rules, &walk->nodes[node], walk->now_sec))
		return;
	/* Double the room whenever the count is a power of two. */
	if (!(list->count & (list->count - 1)))
		xrecalloc(list->jobs, list->count * 2 + 1, sizeof(*list->jobs));
	list->jobs[list->count++] = (lb_stranded_t){
		.job_id = job->job_id,
		.array_id =
			job->array_task_id == NO_VAL ? 0 : job->array_job_id,
		.index = job->array_task_id,
		.node = node,
		.comment = xstrdup(job->comment),
		.uid = job->user_id,
		.ask = _ask_of(job),
		.start_time = job->start_time,
		.ran_sec = fmax(walk->now_sec - (double) (job->start_time +
							  job->tot_sus_time),
				0),
		/* It may hold a whole node, and need less of the next. */
		.move = {.cpus = MIN(*held->cpus, job->details->min_cpus),
			 .time_limit_sec = lb_time_limit_sec(job),
			 .wait_sec = lb_requeue_wait_sec()}};
}

static int _compare_ids(const void *left, const void *right)
{
	const lb_stranded_t *a = left, *b = right;

	return (a->job_id > b->job_id) - (a->job_id < b->job_id);
}

void lb_stranded_list(lb_stranded_list_t *list, const lb_move_rules_t *rules,
		      const lb_move_node_t *nodes, double now_sec,
		      lb_spell_t *spell)
{
	walk_t walk = {.rules = rules, .nodes = nodes, .now_sec = now_sec};
	void *each = list_iterator_create(job_list);
	const job_record_t *next;

	while (lb_spell_yield(spell) && (next = list_next(each)))
		_add_if_stranded(next, &walk);
	list_iterator_destroy(each);
	if (walk.list.count)
		qsort(walk.list.jobs, walk.list.count, sizeof(lb_stranded_t),
		      _compare_ids);
	for (size_t j = 0; j < walk.list.count && list->count; j++) {
		lb_stranded_t *job = &walk.list.jobs[j];
		const lb_stranded_t *old = bsearch(job, list->jobs, list->count,
						   sizeof(*job), _compare_ids);

		if (old && old->start_time == job->start_time &&
		    !xstrcmp(old->comment, job->comment))
			job->known = old->known;
	}
	lb_stranded_clear(list);
	*list = walk.list;
}

void lb_stranded_clear(lb_stranded_list_t *list)
{
	for (size_t j = 0; j < list->count; j++)
		xfree(list->jobs[j].comment);
	xfree(list->jobs);
	list->count = 0;
}

void lb_stranded_read_hints(lb_stranded_t *job, const char *state_dir)
{
	lb_hints_t *hints = lb_read_job_hints(
		state_dir, job->array_id ? job->array_id : job->job_id,
		job->comment, NULL);

	job->known.read = true;
	job->known.willing = hints && lb_hints_movable(hints);
	lb_hints_free(hints);
}

void lb_stranded_recall(lb_stranded_t *job, const lb_move_node_t *node,
			lb_tutor_t *tutor, const char *state_dir,
			double now_sec)
{
	double done_sec = lb_move_work_done(node, job->ran_sec, now_sec);
	const lb_recent_t *recent;
	lb_recent_t namesakes = {0};
	double usual_sec = NAN;

	if (job->known.outran_all || job->known.usual_sec > done_sec)
		return;
	/* Jobs of other names say too little to kill this one for. */
	recent = &lb_tutor_user(tutor, state_dir, job->uid)->recent;
	for (uint32_t j = 0; j < recent->count; j++)
		if (recent->jobs[j].ask.name == job->ask.name &&
		    recent->jobs[j].completed)
			namesakes.jobs[namesakes.count++] = recent->jobs[j];
	if (namesakes.count)
		usual_sec = lb_forecast_sec(&namesakes, &job->ask, done_sec,
					    node->speed);
	/* Past them all, it is treated as a task that is past its hint. */
	job->known.outran_all = isnan(usual_sec);
	if (!job->known.outran_all)
		job->known.usual_sec = usual_sec;
	for (uint32_t j = 0; j < namesakes.count && job->known.outran_all; j++)
		job->known.usual_sec =
			fmax(job->known.usual_sec, namesakes.jobs[j].work_sec);
}

/* NULL unless the job is a running task of a tracked array. */
static const lb_task_t *_task(const lb_stranded_t *job,
			      const lb_tracked_t *tracked)
{
	const lb_task_t *task =
		tracked && tracked->array
			? lb_array_task(tracked->array, job->index)
			: NULL;

	return task && task->state == LB_TASK_RUNNING ? task : NULL;
}

/*
 * The one estimate of the work that a job has left, in seconds on a node of
 * speed 1. job->move.done_sec is set.
 */
static double _work_left_sec(const lb_stranded_t *job,
			     const lb_move_node_t *node,
			     const lb_tracker_t *tracker)
{
	const lb_tracked_t *tracked = lb_tracker_find(tracker, job->array_id);
	const lb_task_t *task = _task(job, tracked);
	double whole_sec = job->known.usual_sec;

	/* Not the planner's own forecast: it takes a slowed task for long. */
	if (task && lb_estimates_credible(tracked->array))
		whole_sec =
			task->work * tracked->array->scale.assumed_sec_per_work;
	return lb_move_guess_left(job->move.done_sec, whole_sec,
				  job->move.time_limit_sec * node->speed);
}

void lb_stranded_size_up(lb_stranded_t *job, const lb_move_node_t *node,
			 const lb_tracker_t *tracker, double now_sec)
{
	job->move.done_sec = lb_move_work_done(node, job->ran_sec, now_sec);
	job->move.left_sec = _work_left_sec(job, node, tracker);
}

double lb_stranded_pair_sec(const lb_stranded_t *job,
			    const lb_tracker_t *tracker,
			    const lb_links_t *links, uint32_t node)
{
	const lb_tracked_t *tracked = lb_tracker_find(tracker, job->array_id);
	const lb_task_t *task = _task(job, tracked);

	return task ? lb_array_pair_sec(tracked->array, links,
					task - tracked->array->tasks, node)
		    : 0;
}
