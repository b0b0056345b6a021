/* SPDX-License-Identifier: GPL-2.0-or-later */
/* LTGA: the solver's genetic baseline, once for the tasks of a submission. */

#include "core/planner/planner.h"
#include "core/solver/random.h"
#include "sim/state.h"

typedef struct {
	lb_node_t *nodes;
	uint32_t *node_of, *groups;
	double *ready_sec;
	uint32_t count;
} posed_t;

/* The lanes in use share the node's backlog. No more are needed than tasks. */
static void pose_nodes(const sim_t *sim, const lb_workload_job_t *job,
		       const sim_backlog_t *backlogs, posed_t *posed)
{
	double *ready_sec = posed->ready_sec;

	for (uint32_t i = 0; i < sim->fleet->count; i++) {
		const lb_fleet_node_t *node = &sim->fleet->nodes[i];
		uint32_t held = backlogs[i].cpus < node->cpus ? backlogs[i].cpus
							      : node->cpus;
		uint32_t slots = (uint32_t) fmin(
			fmin((double) node->cpus / job->cpus, job->task_count),
			fmax(node->memory_mb / job->memory_mb, 1));

		if (!sim_could_hold(sim, i, job))
			continue;
		posed->groups[posed->count] = node->group;
		posed->node_of[posed->count] = i;
		posed->nodes[posed->count++] =
			(lb_node_t){node->speed, slots, ready_sec};
		for (uint32_t l = 0; l < slots; l++)
			*ready_sec++ =
				(l + 1) * job->cpus + held <= node->cpus
					? 0
					: fmax(backlogs[i].cpu_work_sec, 0) /
						  held / node->speed;
	}
}

static void solve(sim_t *sim, const lb_workload_job_t *job,
		  const double *work_sec, const posed_t *posed,
		  uint32_t *node_of)
{
	const lb_pair_t *pairs = sim->workload->pairs.items;
	lb_problem_t problem = {
		.nodes = posed->nodes,
		.node_count = posed->count,
		.work_sec = work_sec,
		.task_count = job->task_count,
		.pairs = job->tells_pairs ? pairs + job->first_pair : NULL,
		.pair_count = job->tells_pairs ? job->pair_count : 0,
		.links = sim->fleet->links};
	/* As long as lbhoa's first plan. One task needs no search. */
	lb_solve_options_t options = {
		.algorithm = job->task_count > 1 ? LB_ALGORITHM_LTGA
						 : LB_ALGORITHM_LPT,
		.max_steps = (uint64_t) (SIM_STEPS_PER_SEC *
					 lb_plan_budget_sec(job->task_count,
							    LB_PLAN_FIRST)),
		.memory_bytes = LB_PLAN_MEMORY_BYTES,
		.seed = lb_random(&sim->random)};
	lb_plan_t *plan;

	problem.links.group = posed->groups;
	plan = lb_solve(&problem, &options, sim->err);
	sim->failed |= !plan;
	for (uint32_t t = 0; plan && t < job->task_count; t++)
		node_of[t] = posed->node_of[plan->tasks[t].node];
	lb_plan_free(plan);
}

void sim_solve_batch(sim_t *sim, uint32_t j, const double *work_sec,
		     const sim_backlog_t *backlogs, uint32_t *node_of)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	uint32_t count = sim->fleet->count;
	size_t lanes = 0;
	posed_t posed = {sim_alloc(sim, count, sizeof(lb_node_t)),
			 sim_alloc(sim, count, sizeof(uint32_t)),
			 sim_alloc(sim, count, sizeof(uint32_t)), NULL, 0};

	for (uint32_t i = 0; i < count; i++)
		lanes += sim->fleet->nodes[i].cpus < job->task_count
				 ? sim->fleet->nodes[i].cpus
				 : job->task_count;
	posed.ready_sec = sim_alloc(sim, lanes, sizeof(double));
	if (!sim->failed) {
		pose_nodes(sim, job, backlogs, &posed);
		solve(sim, job, work_sec, &posed, node_of);
	}
	free(posed.nodes);
	free(posed.node_of);
	free(posed.groups);
	free(posed.ready_sec);
}
