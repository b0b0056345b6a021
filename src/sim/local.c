/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The policies that send a job to one node when it arrives. Each node starts
 * its own queue in order.
 */

#include "sim/local.h"

/* Idle receivers ask again, ever less often while that is in vain. */
#define POLL_EVERY_SEC 2.0
#define POLLERS_AT_ONCE 64

void sim_local_open(sim_t *sim)
{
	struct sim_local *local;

	if (sim->policy->method < LB_SIM_BLOCKING ||
	    !(local = sim->local = sim_alloc(sim, 0, sizeof(*local))))
		return;
	local->entries =
		sim_alloc(sim, sim->workload->tasks.count, sizeof(entry_t));
	local->lines = sim_alloc(sim, sim->fleet->count, sizeof(line_t));
	local->due = sim_alloc(sim, sim->fleet->count, sizeof(uint32_t));
	for (uint32_t i = 0; !sim->failed && i < sim->fleet->count; i++)
		local->lines[i].first = SIM_NONE;
	for (size_t t = 0; !sim->failed && t < sim->workload->tasks.count; t++)
		local->entries[t].job = SIM_NONE;
}

void sim_local_close(sim_t *sim)
{
	if (!sim->local)
		return;
	free(sim->local->entries);
	free(sim->local->lines);
	free(sim->local->due);
	free(sim->local);
}

static void count(sim_t *sim, uint32_t i, uint32_t task, int sign)
{
	const entry_t *entry = &sim->local->entries[task];
	uint32_t cpus = sim_job(sim, entry->job)->cpus;
	line_t *line = &sim->local->lines[i];

	line->tasks += sign;
	line->cpus += sign * (int64_t) cpus;
	line->cpu_work_sec += sign * (double) entry->work_sec * cpus;
}

static void make_due(struct sim_local *local, uint32_t i)
{
	if (!local->lines[i].is_due)
		local->due[local->due_count++] = i;
	local->lines[i].is_due = true;
}

static void send(sim_t *sim, uint32_t i, uint32_t task)
{
	struct sim_local *local = sim->local;
	line_t *line = &local->lines[i];

	local->entries[task].next = SIM_NONE;
	*(line->first == SIM_NONE ? &line->first
				  : &local->entries[line->last].next) = task;
	line->last = task;
	count(sim, i, task, 1);
	make_due(local, i);
}

/* Starts the node's queue as far as it has room. */
static void serve(sim_t *sim, uint32_t i)
{
	struct sim_local *local = sim->local;
	line_t *line = &local->lines[i];

	while (line->first != SIM_NONE && !sim->failed) {
		uint32_t task = line->first, j = local->entries[task].job;

		if (!sim_holds(sim->free[i], sim_job(sim, j)))
			return;
		line->first = local->entries[task].next;
		local->waiting--;
		sim->chosen[0] = (lb_sim_part_t){i, sim_job(sim, j)->cpus};
		sim->chosen_count = 1;
		sim_start_task(sim, j, task);
	}
}

static void send_batch(sim_t *sim, uint32_t j)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	struct sim_local *local = sim->local;
	double *work_sec = sim_alloc(sim, job->task_count, sizeof(double));
	uint32_t *node_of = sim_alloc(sim, job->task_count, sizeof(uint32_t));
	sim_backlog_t *backlogs =
		sim_alloc(sim, sim->fleet->count, sizeof(*backlogs));

	for (uint32_t i = 0; !sim->failed && i < sim->fleet->count; i++)
		backlogs[i] = (sim_backlog_t){local->lines[i].cpus,
					      local->lines[i].cpu_work_sec};
	for (uint32_t t = 0; !sim->failed && t < job->task_count; t++)
		work_sec[t] = local->entries[job->first_task + t].work_sec;
	if (!sim->failed)
		sim_solve_batch(sim, j, work_sec, backlogs, node_of);
	for (uint32_t t = 0; !sim->failed && t < job->task_count; t++)
		send(sim, node_of[t], job->first_task + t);
	free(work_sec);
	free(node_of);
	free(backlogs);
}

static void poll_soon(sim_t *sim)
{
	sim->local->poll_sec = POLL_EVERY_SEC;
	if (sim->policy->method == LB_SIM_RECEIVER && sim->local->waiting)
		sim_alarm(sim, SIM_POLL,
			  (floor(sim->now_sec / POLL_EVERY_SEC) + 1) *
				  POLL_EVERY_SEC);
}

bool sim_local_add(sim_t *sim, uint32_t j)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	lb_sim_method_t method = sim->policy->method;
	struct sim_local *local = sim->local;
	double usual_sec =
		local->ended ? local->ended_work_sec / (double) local->ended
			     : 1;
	uint32_t i = 0;

	while (i < sim->fleet->count && !sim_could_hold(sim, i, job))
		i++;
	if (job->node_count > 1 || job->throttle || i == sim->fleet->count)
		return false;
	local->waiting += job->task_count;
	for (uint32_t t = job->first_task;
	     t < job->first_task + job->task_count; t++) {
		local->entries[t].job = j;
		local->entries[t].work_sec =
			(float) (job->tells_work
					 ? lb_workload_task(sim->workload, t)
						   ->hint
					 : usual_sec);
		if (method == LB_SIM_LTGA)
			continue;
		i = sim_route(sim, j);
		send(sim, i, t);
		/* The next task's ranking must see this start. */
		if (method == LB_SIM_BLOCKING)
			serve(sim, i);
	}
	if (method == LB_SIM_LTGA)
		send_batch(sim, j);
	poll_soon(sim);
	return true;
}

/* A node with no queue takes the head of another's. Returns whether it did. */
static bool receive(sim_t *sim, uint32_t i)
{
	struct sim_local *local = sim->local;

	for (int poll = 0;
	     poll < POLL_LIMIT && local->waiting && sim->free[i].cpus &&
	     local->lines[i].first == SIM_NONE;
	     poll++) {
		uint32_t other = sim_other_node(sim, i),
			 task = local->lines[other].first;

		if (task == SIM_NONE || local->lines[other].is_due ||
		    !sim_is_light(sim, i,
				  sim_job(sim, local->entries[task].job)))
			continue;
		local->lines[other].first = local->entries[task].next;
		count(sim, other, task, -1);
		make_due(local, other);
		send(sim, i, task);
		return true;
	}
	return false;
}

void sim_local_note_end(sim_t *sim, const sim_run_t *run)
{
	struct sim_local *local = sim->local;

	for (uint32_t p = 0; p < run->part_count; p++)
		make_due(local, sim_parts(sim, run)[p].node);
	if (run->job == SIM_NONE || local->entries[run->task].job == SIM_NONE)
		return;
	count(sim, sim_parts(sim, run)->node, run->task, -1);
	local->ended++;
	local->ended_work_sec +=
		lb_workload_task(sim->workload, run->task)->work_sec;
	poll_soon(sim);
}

void sim_local_pass(sim_t *sim)
{
	struct sim_local *local = sim->local;

	while (local->due_count && !sim->failed) {
		uint32_t i = local->due[--local->due_count];
		bool had_queue = local->lines[i].first != SIM_NONE;

		local->lines[i].is_due = false;
		serve(sim, i);
		if (sim->policy->method == LB_SIM_RECEIVER && !had_queue)
			receive(sim, i);
	}
}

void sim_local_poll(sim_t *sim)
{
	struct sim_local *local = sim->local;
	bool taken = false;

	for (uint32_t n = 0; n < POLLERS_AT_ONCE && n < sim->fleet->count; n++)
		taken |= receive(sim, local->next_poller++ % sim->fleet->count);
	if (taken)
		sim_ask_for_pass(sim);
	local->poll_sec = taken ? POLL_EVERY_SEC : local->poll_sec * 1.25;
	if (local->waiting)
		sim_alarm(sim, SIM_POLL, sim->now_sec + local->poll_sec);
}
