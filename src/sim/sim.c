/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The event loop, and a job's life from submission to end. */

#include <string.h>

#include "formats/workload/draw.h"
#include "sim/state.h"

#define TASKS_PER_SHOW 256
/* Longer than any calendar makes a job wait. */
#define GIVE_UP_SEC (30 * 86400.0)
#define RANDOM_SEQUENCE UINT32_MAX

typedef struct {
	sim_t sim;
	uint32_t submitted;
	/* Job j's are in followers, from first_follower[j] to the next job's.
	 */
	uint32_t *first_follower, *followers;
	double active_sec; /* when more than a calendar last changed */
} loop_t;

void *sim_alloc(sim_t *sim, size_t count, size_t bytes)
{
	void *items = calloc(count + 1, bytes);

	if (!items)
		sim->failed = lb_fail(sim->err, "out of memory");
	return items;
}

void *sim_grow(sim_t *sim, lb_vector_t *vector, size_t count, size_t bytes)
{
	void *items = lb_vector_grow(vector, count, bytes, sim->err);

	sim->failed |= !items;
	return items;
}

double sim_tick_sec(double at_sec, double interval_sec)
{
	if (isinf(interval_sec))
		return INFINITY;
	return interval_sec > 0
		       ? fmax(ceil(at_sec / interval_sec) * interval_sec,
			      at_sec)
		       : at_sec;
}

void sim_start_task(sim_t *sim, uint32_t job, uint32_t task)
{
	uint32_t run = sim_run_begin(sim, job, task);

	if (sim->failed)
		return;
	sim->jobs[job].waiting--;
	sim->jobs[job].running++;
	if (sim->knowledge)
		sim_charge(sim, run);
	if (sim->plans)
		sim_plans_note_start(sim, &sim->runs[run]);
}

static void unblock(sim_t *sim, uint32_t job)
{
	sim_job_t *state = &sim->jobs[job];

	if (--state->blockers || !state->waiting)
		return;
	state->eligible_sec = sim->now_sec;
	if (sim->plans)
		sim_plans_add(sim, job);
	if (!sim->local || !sim_local_add(sim, job))
		sim_queue_add(sim, job);
	sim_ask_for_pass(sim);
}

static void submit(loop_t *loop)
{
	sim_t *sim = &loop->sim;
	size_t count = sim->workload->jobs.count;

	while (loop->submitted < count && !sim->failed &&
	       sim_job(sim, loop->submitted)->submit_sec <= sim->now_sec)
		unblock(sim, loop->submitted++);
	if (loop->submitted < count)
		sim_alarm(sim, SIM_SUBMIT,
			  sim_job(sim, loop->submitted)->submit_sec);
}

static void end_run(loop_t *loop, uint32_t id)
{
	sim_t *sim = &loop->sim;
	sim_run_t run = sim->runs[id];
	sim_job_t *job;

	sim_run_release(sim, id);
	if (sim->knowledge)
		sim_discharge(sim, id);
	if (sim->local)
		sim_local_note_end(sim, &run);
	if (sim->plans)
		sim_plans_note_end(sim, &run, true);
	sim_ask_for_pass(sim);
	if (run.job == SIM_NONE)
		return;
	sim->ended++;
	sim->result->tasks[run.task].end_sec = sim->now_sec;
	/* Slurm looks at limits twice a minute, and a trace shows that. */
	sim->result->over_limit += sim->now_sec > run.limit_end_sec + 60;
	job = &sim->jobs[run.job];
	if (--job->running || job->waiting || !loop->followers)
		return;
	for (uint32_t f = loop->first_follower[run.job];
	     f < loop->first_follower[run.job + 1]; f++)
		unblock(sim, loop->followers[f]);
}

static void ring(loop_t *loop, sim_alarm_t alarm)
{
	sim_t *sim = &loop->sim;

	switch (alarm) {
	case SIM_OWNERS:
		sim_owners_change(sim);
		break;
	case SIM_SUBMIT:
		submit(loop);
		break;
	case SIM_WAKE:
		sim_ask_for_pass(sim);
		break;
	case SIM_POLL:
		sim_local_poll(sim);
		break;
	default:
		sim_pass(sim, alarm == SIM_BACKFILL);
	}
}

/* Calendars go on for ever, so they cannot show that something will happen. */
static bool is_stuck(const loop_t *loop)
{
	const sim_t *sim = &loop->sim;

	return sim->now_sec > loop->active_sec + GIVE_UP_SEC &&
	       !sim->limit_count &&
	       isinf(fmin(
		       fmin(lb_timers_due_sec(&sim->timers,
					      sim_alarm_timer(sim, SIM_OWNERS)),
			    lb_timers_due_sec(
				    &sim->timers,
				    sim_alarm_timer(sim, SIM_SUBMIT))),
		       lb_timers_due_sec(&sim->timers,
					 sim_alarm_timer(sim, SIM_WAKE))));
}

static void handle(loop_t *loop, uint32_t id)
{
	sim_t *sim = &loop->sim;

	if (id < sim->run_room) {
		loop->active_sec = sim->now_sec;
		if (sim_run_advance(sim, id))
			end_run(loop, id);
	} else if (id < sim_sample_timer(sim, 0)) {
		sim_calendar_change(sim, id - sim_calendar_timer(sim, 0));
	} else if (id < sim_alarm_timer(sim, 0)) {
		sim_sample(sim, id - sim_sample_timer(sim, 0));
	} else {
		id -= sim_alarm_timer(sim, 0);
		if (id <= SIM_WAKE)
			loop->active_sec = sim->now_sec;
		ring(loop, id);
	}
}

static void run_events(loop_t *loop, lb_sim_progress_t progress)
{
	sim_t *sim = &loop->sim;
	uint64_t next_show = 0;
	lb_timer_t timer;

	sim_alarm(sim, SIM_SUBMIT, 0);
	while (!sim->failed && sim->ended < sim->total && !is_stuck(loop) &&
	       lb_timers_next(&sim->timers, &timer)) {
		sim->now_sec = timer.at_sec;
		handle(loop, timer.id);
		if (progress.show && sim->ended >= next_show) {
			progress.show(progress.arg, sim->ended, sim->total);
			next_show = sim->ended + TASKS_PER_SHOW;
		}
	}
	if (!sim->failed && sim->ended < sim->total)
		sim->failed = lb_fail(
			sim->err,
			"%llu jobs never start: load never leaves them room, "
			"and MaxLoadDelay is UNLIMITED",
			(unsigned long long) (sim->total - sim->ended));
}

static void list_followers(loop_t *loop)
{
	sim_t *sim = &loop->sim;
	const lb_workload_t *workload = sim->workload;
	const uint32_t *afters = workload->afters.items;
	uint32_t *first = loop->first_follower =
		sim_alloc(sim, workload->jobs.count + 1, sizeof(uint32_t));

	loop->followers =
		sim_alloc(sim, workload->afters.count, sizeof(uint32_t));
	if (!first || !loop->followers)
		return;
	for (size_t a = 0; a < workload->afters.count; a++)
		first[afters[a]]++;
	for (size_t j = 0; j < workload->jobs.count; j++)
		first[j + 1] += first[j];
	for (uint32_t j = workload->jobs.count; j--;) {
		const lb_workload_job_t *job = sim_job(sim, j);

		for (uint32_t a = 0; a < job->after_count; a++)
			loop->followers[--first[afters[job->first_after + a]]] =
				j;
	}
}

static void open_jobs(loop_t *loop)
{
	sim_t *sim = &loop->sim;
	const lb_workload_t *workload = sim->workload;

	sim->result->tasks =
		sim_alloc(sim, workload->tasks.count, sizeof(lb_sim_task_t));
	sim->jobs = sim_alloc(sim, workload->jobs.count, sizeof(sim_job_t));
	for (uint32_t j = 0; !sim->failed && j < workload->jobs.count; j++) {
		const lb_workload_job_t *job = sim_job(sim, j);

		sim->jobs[j] = (sim_job_t){
			.waiting = job->skipped ? 0 : job->task_count,
			.blockers = job->after_count + 1,
			.held_since_sec = INFINITY};
		sim->total += sim->jobs[j].waiting;
	}
	if (workload->afters.count)
		list_followers(loop);
}

int lb_simulate(const lb_workload_t *workload, const lb_fleet_t *fleet,
		const lb_sim_policy_t *policy, lb_sim_progress_t progress,
		lb_sim_result_t *result, lb_error_t *err)
{
	static void (*const steps[])(sim_t *) = {
		sim_fit_open,	    sim_queue_open, sim_machine_open,
		sim_knowledge_open, sim_plans_open, sim_local_open,
		sim_pairs_open,	    sim_owners_open};
	loop_t loop = {.sim = {.workload = workload,
			       .fleet = fleet,
			       .policy = policy,
			       .rules = fleet->config->policy,
			       .result = result,
			       .err = err}};
	sim_t *sim = &loop.sim;

	if (policy->method != LB_SIM_PLANNED)
		sim->rules.forced = policy->forced;
	if (workload->settings.given[LB_SET_SKIP_ABOVE_JOBS])
		sim->rules.skip_above_jobs =
			(uint32_t) sim_setting(sim, LB_SET_SKIP_ABOVE_JOBS);
	sim->random = lb_draw_seed(sim_setting(sim, LB_SET_SEED),
				   RANDOM_SEQUENCE - 1);
	open_jobs(&loop);
	for (size_t s = 0; s < sizeof(steps) / sizeof(*steps) && !sim->failed;
	     s++)
		steps[s](sim);
	if (!sim->failed)
		run_events(&loop, progress);

	sim_owners_close(sim);
	sim_pairs_close(sim);
	sim_local_close(sim);
	sim_plans_close(sim);
	sim_knowledge_close(sim);
	sim_machine_close(sim);
	sim_queue_close(sim);
	sim_fit_close(sim);
	free(sim->jobs);
	free(loop.first_follower);
	free(loop.followers);
	return sim->failed ? -1 : 0;
}

void lb_sim_result_clear(lb_sim_result_t *result)
{
	free(result->tasks);
	free(result->parts.items);
	*result = (lb_sim_result_t){0};
}
