/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How fast each run goes, given what else its nodes do. */

#include <string.h>

#include "sim/state.h"

/* Even beside a saturating owner, jobs get some turns. */
#define LEAST_CPU_SHARE 0.05

/* Where the run is, or belongs, among the limits. */
static uint32_t limit_place(const sim_t *sim, uint32_t run)
{
	double end_sec = sim->runs[run].limit_end_sec;
	uint32_t low = 0, high = sim->limit_count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;
		const sim_limit_t *limit = &sim->limits[middle];

		if (limit->end_sec != end_sec ? limit->end_sec > end_sec
					      : limit->run < run)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static double pace_of(const sim_t *sim, const sim_run_t *run)
{
	const lb_sim_part_t *parts = sim_parts(sim, run);
	double pace = INFINITY;

	if (run->phase != SIM_FETCHING && run->phase != SIM_COMPUTING)
		return 1;
	for (uint32_t p = 0; p < run->part_count; p++) {
		const sim_node_t *node = &sim->nodes[parts[p].node];

		pace = fmin(pace, run->phase == SIM_FETCHING ? node->net_pace
							     : node->cpu_pace);
	}
	return pace;
}

/* Counts the progress so far, and sets the timer for the end of the phase. */
static void reschedule(sim_t *sim, uint32_t id)
{
	sim_run_t *run = &sim->runs[id];

	if (sim->now_sec > run->since_sec)
		run->left = fmax(
			run->left - run->pace * (sim->now_sec - run->since_sec),
			0);
	run->since_sec = sim->now_sec;
	run->pace = pace_of(sim, run);
	lb_timers_set(&sim->timers, id, sim->now_sec + run->left / run->pace);
}

void sim_node_changed(sim_t *sim, uint32_t i)
{
	const lb_fleet_node_t *given = &sim->fleet->nodes[i];
	sim_node_t *node = &sim->nodes[i];
	double cpus = given->cpus * fmax(1 - sim_busy(node), LEAST_CPU_SHARE);
	double cpu_pace = given->speed, net_pace = INFINITY;

	if (node->threads > cpus)
		cpu_pace *= cpus / node->threads;
	if (node->uses_mb > given->memory_mb)
		cpu_pace *= given->memory_mb / node->uses_mb;
	if (given->bandwidth_bps > 0)
		net_pace = given->bandwidth_bps / 8 / fmax(node->fetching, 1);
	if (sim->knowledge)
		sim_ask_for_sample(sim, i);
	if (cpu_pace == node->cpu_pace && net_pace == node->net_pace)
		return;
	node->cpu_pace = cpu_pace;
	node->net_pace = net_pace;
	for (size_t r = 0; r < node->runs.count; r++)
		reschedule(sim, ((uint32_t *) node->runs.items)[r]);
}

/* Adds what the run's phase uses to its nodes, or with -1 takes it away. */
static void use_nodes(sim_t *sim, const sim_run_t *run, int sign)
{
	const lb_sim_part_t *parts = sim_parts(sim, run);
	const lb_workload_job_t *job;

	if (run->phase != SIM_FETCHING && run->phase != SIM_COMPUTING)
		return;
	job = sim_job(sim, run->job);
	for (uint32_t p = 0; p < run->part_count; p++) {
		sim_node_t *node = &sim->nodes[parts[p].node];

		if (run->phase == SIM_FETCHING) {
			node->fetching += sign;
		} else {
			node->threads +=
				sign * (double) (job->threads ? job->threads
							      : parts[p].cpus);
			node->uses_mb +=
				sign * (job->uses_mb > 0
						? ceil(job->uses_mb)
						: sim_part_mb(run, parts[p]));
		}
		sim_node_changed(sim, parts[p].node);
	}
}

bool sim_run_advance(sim_t *sim, uint32_t id)
{
	sim_run_t *run = &sim->runs[id], was = *run;

	if (run->phase == SIM_TALKING || run->job == SIM_NONE ||
	    (run->phase == SIM_COMPUTING && run->pair_sec == 0))
		return true;
	run->since_sec = sim->now_sec;
	if (run->phase == SIM_COMPUTING) {
		run->phase = SIM_TALKING;
		run->left = run->pair_sec;
	} else if (run->phase == SIM_LAUNCHING &&
		   (run->left = sim_job(sim, run->job)->transfer_bytes) > 0) {
		run->phase = SIM_FETCHING;
	} else {
		run->phase = SIM_COMPUTING;
		run->left =
			lb_workload_task(sim->workload, run->task)->work_sec;
	}
	use_nodes(sim, &was, -1);
	use_nodes(sim, run, 1);
	reschedule(sim, id);
	return false;
}

static void hold_nodes(sim_t *sim, uint32_t id)
{
	const sim_run_t *run = &sim->runs[id];
	uint32_t place = limit_place(sim, id);

	for (uint32_t p = 0; p < run->part_count; p++) {
		lb_sim_part_t part = sim_parts(sim, run)[p];
		uint32_t *entry = sim_grow(sim, &sim->nodes[part.node].runs, 1,
					   sizeof(*entry));

		if (entry)
			*entry = id;
		sim->free[part.node].cpus -= part.cpus;
		sim->free[part.node].mb -= sim_part_mb(run, part);
		sim->free_cpus -= part.cpus;
	}
	memmove(sim->limits + place + 1, sim->limits + place,
		(sim->limit_count++ - place) * sizeof(*sim->limits));
	sim->limits[place] = (sim_limit_t){run->limit_end_sec, id};
}

/* On sim->chosen. */
static uint32_t add_run(sim_t *sim, sim_run_t run)
{
	lb_vector_t *all = &sim->result->parts;
	lb_sim_part_t *parts;
	uint32_t id;

	if (all->count + sim->chosen_count > UINT32_MAX) {
		sim->failed = lb_fail(sim->err, "the jobs span too many nodes");
		return SIM_NONE;
	}
	run.first_part = all->count;
	run.part_count = sim->chosen_count;
	run.start_sec = run.since_sec = sim->now_sec;
	if (!(parts = sim_grow(sim, all, run.part_count, sizeof(*parts))))
		return SIM_NONE;
	memcpy(parts, sim->chosen, run.part_count * sizeof(*parts));
	id = sim->idle_runs[--sim->idle_count];
	sim->runs[id] = run;
	hold_nodes(sim, id);
	reschedule(sim, id);
	return id;
}

uint32_t sim_run_begin(sim_t *sim, uint32_t j, uint32_t task)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	sim_shape_t shape = sim_shape(job);
	uint32_t id = add_run(
		sim,
		(sim_run_t){.job = j,
			    .task = task,
			    .limit_end_sec = sim->now_sec + job->limit_sec,
			    .mb_each = shape.mb_each,
			    .mb_per_cpu = shape.mb_per_cpu,
			    .left = sim_setting(sim, LB_SET_START_DELAY_SEC)});

	if (sim->failed)
		return SIM_NONE;
	sim->result->tasks[task] =
		(lb_sim_task_t){sim->now_sec, NAN, sim->runs[id].first_part,
				sim->runs[id].part_count};
	if (job->pair_count)
		sim_pairs_meet(sim, id);
	return id;
}

void sim_run_add_talk(sim_t *sim, uint32_t id, double sec)
{
	sim_run_t *run = &sim->runs[id];

	run->pair_sec += sec;
	if (run->phase == SIM_TALKING) {
		run->left += sec;
		reschedule(sim, id);
	}
}

void sim_run_release(sim_t *sim, uint32_t id)
{
	const sim_run_t *run = &sim->runs[id];
	uint32_t place = limit_place(sim, id);

	for (uint32_t p = 0; p < run->part_count; p++) {
		lb_sim_part_t part = sim_parts(sim, run)[p];
		lb_vector_t *there = &sim->nodes[part.node].runs;
		uint32_t *entry = there->items;

		while (*entry != id)
			entry++;
		*entry = ((uint32_t *) there->items)[--there->count];
		sim->free[part.node].cpus += part.cpus;
		sim->free[part.node].mb += sim_part_mb(run, part);
		sim->free_cpus += part.cpus;
	}
	use_nodes(sim, run, -1);
	memmove(sim->limits + place, sim->limits + place + 1,
		(--sim->limit_count - place) * sizeof(*sim->limits));
	lb_timers_set(&sim->timers, id, INFINITY);
	sim->idle_runs[sim->idle_count++] = id;
}

/* CPUs that are ready at the same time wait as one run. */
static void await_cpus(sim_t *sim, uint32_t i)
{
	const lb_fleet_node_t *node = &sim->fleet->nodes[i];

	for (uint32_t c = 0, end; c < node->cpus && !sim->failed; c = end) {
		double ready_sec = node->ready_sec[c];

		for (end = c + 1;
		     end < node->cpus && node->ready_sec[end] == ready_sec;)
			end++;
		sim->chosen[0] = (lb_sim_part_t){i, end - c};
		sim->chosen_count = 1;
		if (ready_sec > 0)
			add_run(sim, (sim_run_t){.job = SIM_NONE,
						 .task = SIM_NONE,
						 .limit_end_sec = ready_sec,
						 .left = ready_sec});
	}
}

void sim_machine_open(sim_t *sim)
{
	const lb_fleet_t *fleet = sim->fleet;
	uint64_t most_runs = sim->total;

	for (uint32_t i = 0; i < fleet->count; i++) {
		sim->free_cpus += fleet->nodes[i].cpus;
		if (fleet->nodes[i].ready_sec)
			most_runs += fleet->nodes[i].cpus;
	}
	sim->run_room = most_runs < sim->free_cpus ? most_runs : sim->free_cpus;
	sim->nodes = sim_alloc(sim, fleet->count, sizeof(*sim->nodes));
	sim->free = sim_alloc(sim, fleet->count, sizeof(*sim->free));
	sim->runs = sim_alloc(sim, sim->run_room, sizeof(*sim->runs));
	sim->idle_runs = sim_alloc(sim, sim->run_room, sizeof(uint32_t));
	sim->limits = sim_alloc(sim, sim->run_room, sizeof(*sim->limits));
	if (lb_timers_open(&sim->timers, sim_alarm_timer(sim, SIM_ALARM_COUNT)))
		sim->failed = lb_fail(sim->err, "out of memory");
	if (sim->failed)
		return;
	for (uint32_t r = sim->run_room; r--;)
		sim->idle_runs[sim->idle_count++] = r;
	for (uint32_t i = 0; i < fleet->count; i++) {
		sim->free[i] = (sim_free_t){floor(fleet->nodes[i].memory_mb),
					    fleet->nodes[i].cpus};
		sim_node_changed(sim, i);
		if (fleet->nodes[i].ready_sec)
			await_cpus(sim, i);
	}
}

void sim_machine_close(sim_t *sim)
{
	for (uint32_t i = 0; sim->nodes && i < sim->fleet->count; i++)
		free(sim->nodes[i].runs.items);
	free(sim->nodes);
	free(sim->free);
	free(sim->runs);
	free(sim->idle_runs);
	free(sim->limits);
	lb_timers_close(&sim->timers);
}
