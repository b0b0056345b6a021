/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How an array follows its plan, and when it gets a new one. */

#include "sim/plans.h"

/* While an array declines, reviews come after this share of its wait. */
#define REVIEW_SHARE 0.1
/* A plan costs time for each running job. Above so many, answers are reused. */
#define MANY_RUNS 100
#define ANSWER_LIFE_SHARE 0.5

/* For lb_waits_fn. */
typedef struct {
	const sim_t *sim;
	uint32_t first_task;
} tasks_t;

static bool waits(const void *arg, uint32_t position)
{
	const tasks_t *tasks = arg;

	return sim_waits(tasks->sim, tasks->first_task + position);
}

static bool try_wanted_nodes(sim_t *sim, uint32_t j, const lb_query_t *query)
{
	lb_dispatch_t *dispatch = sim->jobs[j].array->dispatch;
	tasks_t tasks = {sim, sim_job(sim, j)->first_task};
	sim_shape_t shape = sim_shape(sim_job(sim, j));

	for (uint32_t q = 0; q < dispatch->queue_count; q++) {
		lb_queue_t *queue = &dispatch->queues[q];

		if (lb_queue_wanted(dispatch, queue, waits, &tasks) &&
		    sim_add_option(sim, &shape, query,
				   (sim_option_t){.node = queue->node}, 0))
			return sim_choose(sim, &shape, 1);
	}
	return false;
}

/* Later jobs get the declined nodes at once, but not those that it wants. */
static sim_verdict_t decline(sim_t *sim, const sim_array_t *tracked)
{
	const lb_dispatch_t *dispatch = tracked->dispatch;

	for (uint32_t q = 0; q < dispatch->queue_count; q++)
		if (dispatch->queues[q].first < dispatch->queues[q].end)
			sim->barred[dispatch->queues[q].node] |= SIM_WANTED;
	sim_alarm(sim, SIM_WAKE, tracked->declined_until_sec);
	return SIM_PASSED;
}

/* Of the first count options. */
static double best_speed(const sim_t *sim, uint32_t count)
{
	double best = 0;

	for (uint32_t o = 0; o < count; o++)
		best = fmax(best, sim_speed_of(sim, sim->options[o].node));
	return best;
}

/* Tasks that a plan cannot tell apart take a node as fast as it last took. */
static bool would_take(const sim_t *sim, uint32_t j, double speed)
{
	const sim_array_t *tracked = sim->jobs[j].array;

	return !sim_job(sim, j)->tells_work && !sim_job(sim, j)->tells_pairs &&
	       (speed >= sim->plans->top_speed ||
		(tracked->taken_speed > 0 && speed >= tracked->taken_speed &&
		 sim->jobs[j].waiting > tracked->taken_above));
}

static sim_verdict_t replan(sim_t *sim, uint32_t j, const lb_query_t *query,
			    double speed)
{
	sim_array_t *tracked = sim->jobs[j].array;

	/* Its own starts have changed the cluster since. */
	if (tracked->planned_in == sim->plans->round)
		sim_end_round(sim->plans);
	sim_plan(sim, j, query);
	if (sim->failed)
		return SIM_NO_ROOM;
	tracked->taken_above =
		(uint32_t) (ANSWER_LIFE_SHARE * sim->jobs[j].waiting);
	tracked->taken_speed = speed;
	tracked->declined_speed = 0;
	if (try_wanted_nodes(sim, j, query))
		return SIM_PLACED;
	if (!tracked->dispatch->strict) {
		sim_end_round(sim->plans);
		return sim_place(sim, j, sim_speeds_differ(sim), false);
	}
	tracked->taken_speed = 0;
	tracked->declined_speed = speed;
	tracked->declining_since_sec =
		fmin(tracked->declining_since_sec, sim->now_sec);
	tracked->declined_until_sec =
		sim->now_sec +
		fmax(REVIEW_SHARE *
			     (sim->now_sec - tracked->declining_since_sec),
		     LB_REVIEW_EVERY_SEC);
	return decline(sim, tracked);
}

static sim_verdict_t follow(sim_t *sim, uint32_t j)
{
	sim_array_t *tracked = sim->jobs[j].array;
	sim_shape_t shape = sim_shape(sim_job(sim, j));
	lb_query_t query = sim_query(sim, j);
	uint32_t count;
	double speed;

	query.cap = LB_CAP_AVOIDABLE;
	if ((tracked->starts_left ||
	     tracked->planned_in == sim->plans->round) &&
	    try_wanted_nodes(sim, j, &query))
		return SIM_PLACED;
	if (!(count = sim_list_options(sim, &shape, sim->free, NULL)))
		return SIM_NO_ROOM;
	speed = best_speed(sim, count);
	if (sim->limit_count <= MANY_RUNS)
		return replan(sim, j, &query, speed);
	if (would_take(sim, j, speed))
		return sim_place(sim, j, true, false);
	if (speed <= tracked->declined_speed &&
	    sim->now_sec < tracked->declined_until_sec)
		return decline(sim, tracked);
	return replan(sim, j, &query, speed);
}

sim_verdict_t sim_gate(sim_t *sim, uint32_t j, uint32_t *task)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	sim_job_t *state = &sim->jobs[j];
	tasks_t tasks = {sim, job->first_task};
	sim_verdict_t verdict;
	uint32_t position;

	if (!sim_is_planned(sim, job) ||
	    (!state->array &&
	     sim->plans->planned_in_pass >= LB_MAX_PLANNED_ARRAYS))
		return sim_place(sim, j, sim_speeds_differ(sim), false);
	if (!state->array) {
		if (!(state->array = sim_alloc(sim, 0, sizeof(sim_array_t))))
			return SIM_NO_ROOM;
		state->array->array = sim_read_hints(sim, job);
		state->array->declining_since_sec = INFINITY;
	}
	verdict = sim->failed ? SIM_NO_ROOM : follow(sim, j);
	if (verdict == SIM_PLACED && state->array->dispatch &&
	    lb_task_for_node(state->array->dispatch, sim->chosen->node, waits,
			     &tasks, &position))
		*task = job->first_task + position;
	return verdict;
}
