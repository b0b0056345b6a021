/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's queue. The main pass starts jobs in order until one finds no room.
 * Backfill reserves whole nodes for that job, by the running jobs' time limits,
 * and starts later ones that do not delay it.
 */

#include <string.h>

#include "sim/state.h"

/* Slurm's bf_max_job_test. */
#define MAX_TESTS 500
#define MAX_FAILURES 8

struct sim_queue {
	/* A bit for each job that may start, and one for each word of those. */
	uint64_t *jobs, *words;
	uint32_t first, end, count;
	double passed_sec, backfilled_sec;
	sim_free_t *later;
};

/* A request that found no room. No larger one will in the same pass. */
typedef struct {
	sim_shape_t shape;
	uint8_t bars;
} failure_t;

typedef struct {
	uint32_t blocked;	/* the first job that could not start */
	double reserved_sec;	/* for it; NAN until that is needed */
	uint64_t reserved_cpus; /* that are free now */
	bool any_barred;
	failure_t failures[MAX_FAILURES];
	uint32_t failure_count;
} pass_t;

void sim_queue_open(sim_t *sim)
{
	size_t words = sim->workload->jobs.count / 64 + 1;
	struct sim_queue *queue = sim->queue =
		sim_alloc(sim, 0, sizeof(*queue));

	if (!queue)
		return;
	queue->jobs = sim_alloc(sim, words, sizeof(uint64_t));
	queue->words = sim_alloc(sim, words / 64 + 1, sizeof(uint64_t));
	queue->later = sim_alloc(sim, sim->fleet->count, sizeof(sim_free_t));
	queue->passed_sec = queue->backfilled_sec = -INFINITY;
}

void sim_queue_close(sim_t *sim)
{
	if (!sim->queue)
		return;
	free(sim->queue->jobs);
	free(sim->queue->words);
	free(sim->queue->later);
	free(sim->queue);
}

void sim_queue_add(sim_t *sim, uint32_t job)
{
	struct sim_queue *queue = sim->queue;

	queue->jobs[job / 64] |= 1ULL << job % 64;
	queue->words[job / 4096] |= 1ULL << job / 64 % 64;
	if (!queue->count++ || job < queue->first)
		queue->first = job;
	if (job >= queue->end)
		queue->end = job + 1;
}

static void remove_job(struct sim_queue *queue, uint32_t job)
{
	if (!(queue->jobs[job / 64] &= ~(1ULL << job % 64)))
		queue->words[job / 4096] &= ~(1ULL << job / 64 % 64);
	queue->count--;
}

/* The first in the queue from this job on, or SIM_NONE. */
static uint32_t next_job(const struct sim_queue *queue, uint32_t job)
{
	while (job < queue->end) {
		uint64_t bits = queue->jobs[job / 64] >> job % 64;
		uint32_t word = job / 64 + 1;

		if (bits)
			return job + __builtin_ctzll(bits);
		bits = queue->words[word / 64] >> word % 64;
		job = bits ? (word + __builtin_ctzll(bits)) * 64
			   : (word / 64 + 1) * 4096;
	}
	return SIM_NONE;
}

void sim_ask_for_pass(sim_t *sim)
{
	double interval_sec = sim_setting(sim, LB_SET_SCHED_INTERVAL_SEC);

	/* The planner asks for passes of its own. */
	if (sim->plans && sim_plans_any(sim))
		interval_sec = 0;
	sim_alarm(sim, SIM_PASS, sim->queue->passed_sec + interval_sec);
}

static void reserve_chosen(sim_t *sim, pass_t *pass, double from_sec)
{
	pass->reserved_sec = from_sec;
	pass->any_barred = true;
	for (uint32_t p = 0; p < sim->chosen_count; p++) {
		sim->barred[sim->chosen[p].node] |= SIM_RESERVED;
		pass->reserved_cpus += sim->free[sim->chosen[p].node].cpus;
	}
}

/* Behind jobs with no time limit, nothing is reserved. */
static void reserve(sim_t *sim, pass_t *pass)
{
	sim_shape_t shape = sim_shape(sim_job(sim, pass->blocked));
	sim_free_t *later = sim->queue->later;
	uint32_t left = sim->limit_count;
	double at_sec = sim->now_sec;
	uint64_t units = 0;

	memcpy(later, sim->free, sim->fleet->count * sizeof(*later));
	for (uint32_t i = 0; i < sim->fleet->count; i++)
		units += sim_units(&shape, sim_usable(&shape, later[i]));
	while (left && units < sim_units_needed(&shape) && !isinf(at_sec)) {
		const sim_run_t *run = &sim->runs[sim->limits[--left].run];

		at_sec = fmax(at_sec, run->limit_end_sec);
		for (uint32_t p = 0; p < run->part_count; p++) {
			lb_sim_part_t part = sim_parts(sim, run)[p];
			sim_free_t *free = &later[part.node];

			units -= sim_units(&shape, sim_usable(&shape, *free));
			free->cpus += part.cpus;
			free->mb += sim_part_mb(run, part);
			units += sim_units(&shape, sim_usable(&shape, *free));
		}
	}
	pass->reserved_sec = INFINITY;
	sim->bars = 0;
	if (!isinf(at_sec) &&
	    sim_choose(sim, &shape, sim_list_options(sim, &shape, later, NULL)))
		reserve_chosen(sim, pass, at_sec);
}

static bool has_failed(const pass_t *pass, const sim_shape_t *shape,
		       uint8_t bars)
{
	for (uint32_t f = 0; f < pass->failure_count && f < MAX_FAILURES; f++) {
		const failure_t *failure = &pass->failures[f];

		if (!(failure->bars & ~bars) &&
		    !shape->nodes == !failure->shape.nodes &&
		    shape->nodes >= failure->shape.nodes &&
		    shape->cpus >= failure->shape.cpus &&
		    shape->cpus_each >= failure->shape.cpus_each &&
		    shape->mb_each >= failure->shape.mb_each &&
		    shape->mb_per_cpu >= failure->shape.mb_per_cpu)
			return true;
	}
	return false;
}

/* Sets the offer. Returns false if it plainly has no room. */
static bool make_offer(sim_t *sim, pass_t *pass, const lb_workload_job_t *job)
{
	if (job->cpus > sim->free_cpus)
		return false;
	if (pass->blocked != SIM_NONE && isnan(pass->reserved_sec))
		reserve(sim, pass);
	sim->bars = SIM_WANTED;
	if (!(sim->now_sec + job->limit_sec > pass->reserved_sec))
		return true;
	sim->bars |= SIM_RESERVED;
	return job->cpus + pass->reserved_cpus <= sim->free_cpus;
}

static sim_verdict_t test_job(sim_t *sim, pass_t *pass, uint32_t j,
			      uint32_t *task)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	sim_verdict_t verdict;
	sim_shape_t shape;

	if (job->throttle && sim->jobs[j].running >= job->throttle)
		return SIM_PASSED;
	if (!make_offer(sim, pass, job))
		return SIM_NO_ROOM;
	shape = sim_shape(job);
	if (has_failed(pass, &shape, sim->bars))
		return SIM_NO_ROOM;
	if (sim->plans && job->is_array)
		verdict = sim_gate(sim, j, task);
	else if (sim->knowledge && !sim->local)
		verdict = sim_place(sim, j, false, false);
	else
		verdict = sim_choose(sim, &shape,
				     sim_list_options(sim, &shape, sim->free,
						      NULL))
				  ? SIM_PLACED
				  : SIM_NO_ROOM;
	pass->any_barred |= verdict == SIM_PASSED;
	/* A plan may refuse for reasons of its own. */
	if (verdict == SIM_NO_ROOM && !sim->jobs[j].array)
		pass->failures[pass->failure_count++ % MAX_FAILURES] =
			(failure_t){shape, sim->bars};
	return verdict;
}

/* Starts as many of its tasks as it can. */
static sim_verdict_t start_job(sim_t *sim, pass_t *pass, uint32_t j)
{
	sim_job_t *job = &sim->jobs[j];

	while (job->waiting && !sim->failed) {
		uint32_t task =
			sim_job(sim, j)->first_task + job->first_waiting;
		sim_verdict_t verdict;

		for (; job->first_waiting + job->waiting <
			       sim_job(sim, j)->task_count &&
		       !sim_waits(sim, task);
		     task++)
			job->first_waiting++;
		if ((verdict = test_job(sim, pass, j, &task)) != SIM_PLACED)
			return verdict;
		for (uint32_t p = 0; p < sim->chosen_count; p++)
			if (sim->barred[sim->chosen[p].node] & SIM_RESERVED)
				pass->reserved_cpus -= sim->chosen[p].cpus;
		sim_start_task(sim, j, task);
	}
	remove_job(sim->queue, j);
	return SIM_PLACED;
}

static void ask_for_backfill(sim_t *sim)
{
	double interval_sec = sim_setting(sim, LB_SET_BACKFILL_INTERVAL_SEC);
	double at_sec = sim_tick_sec(sim->now_sec, interval_sec);

	if (interval_sec > 0 &&
	    (at_sec == 0 || at_sec <= sim->queue->backfilled_sec))
		at_sec += interval_sec;
	sim_alarm(sim, SIM_BACKFILL, at_sec);
}

void sim_pass(sim_t *sim, bool backfill)
{
	struct sim_queue *queue = sim->queue;
	pass_t pass = {.blocked = SIM_NONE, .reserved_sec = NAN};
	uint32_t tests = 0;

	*(backfill ? &queue->backfilled_sec : &queue->passed_sec) =
		sim->now_sec;
	if (queue->count)
		queue->first = next_job(queue, queue->first);
	for (uint32_t j = queue->count ? queue->first : SIM_NONE;
	     j != SIM_NONE && tests < MAX_TESTS && sim->free_cpus &&
	     !sim->failed;
	     j = next_job(queue, j + 1)) {
		sim_verdict_t verdict = start_job(sim, &pass, j);

		tests += verdict != SIM_PLACED;
		if (verdict == SIM_HELD)
			sim_alarm(sim, SIM_WAKE, sim->held_until_sec);
		if (verdict == SIM_PLACED || verdict == SIM_PASSED ||
		    pass.blocked != SIM_NONE)
			continue;
		pass.blocked = j;
		if (!backfill)
			break;
		if (verdict == SIM_HELD)
			reserve_chosen(sim, &pass, sim->held_until_sec);
	}
	if (pass.any_barred)
		memset(sim->barred, 0, sim->fleet->count);
	sim->bars = 0;
	if (sim->plans)
		sim_plans_end_pass(sim);
	if (sim->local)
		sim_local_pass(sim);
	if (!backfill && pass.blocked != SIM_NONE && queue->count > 1)
		ask_for_backfill(sim);
}
