/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * sched/lbhoa's plans. An array is planned when a pass reaches it, as later
 * arrays cannot change its plan.
 */

#include "sim/plans.h"

#include "core/policy/room.h"
#include "core/solver/random.h"

/* A plan that has a task for a free node lasts for this share of its tasks. */
#define PLAN_LIFE_SHARE 0.125
void sim_plans_open(sim_t *sim)
{
	if (sim->policy->method != LB_SIM_PLANNED ||
	    !(sim->plans = sim_alloc(sim, 0, sizeof(*sim->plans))))
		return;
	sim->plans->hosts =
		sim_alloc(sim, sim->fleet->count, sizeof(lb_host_t));
	sim->plans->nodes = sim_alloc(sim, sim->fleet->count, sizeof(uint32_t));
	sim->plans->round = 1;
	for (uint32_t i = 0; i < sim->fleet->count; i++)
		sim->plans->top_speed =
			fmax(sim->plans->top_speed, sim->fleet->nodes[i].speed);
}

static void drop(sim_job_t *job)
{
	if (!job->array)
		return;
	lb_array_free(job->array->array);
	lb_estimates_clear(&job->array->estimates);
	free(job->array->dispatch);
	free(job->array);
	job->array = NULL;
}

void sim_plans_close(sim_t *sim)
{
	if (!sim->plans)
		return;
	for (size_t j = 0; j < sim->workload->jobs.count; j++)
		drop(&sim->jobs[j]);
	lb_cluster_free(sim->plans->cluster);
	free(sim->plans->hosts);
	free(sim->plans->nodes);
	free(sim->plans);
}

bool sim_is_planned(const sim_t *sim, const lb_workload_job_t *job)
{
	bool hinted = job->tells_work || job->tells_pairs;

	return job->is_array && sim_shape(job).nodes == 1 &&
	       lb_may_plan(hinted, lb_heuristic_for(&sim->rules, job->type)) &&
	       (hinted || sim_speeds_differ(sim));
}

void sim_plans_add(sim_t *sim, uint32_t job)
{
	sim->plans->waiting_arrays += sim_is_planned(sim, sim_job(sim, job));
}

bool sim_plans_any(const sim_t *sim)
{
	return sim->plans->waiting_arrays;
}

/* Tasks go by their positions, which ascend as their indices do. */
lb_array_t *sim_read_hints(sim_t *sim, const lb_workload_job_t *job)
{
	const lb_pair_t *pairs = sim->workload->pairs.items;
	uint32_t *indices = sim_alloc(sim, job->task_count, sizeof(*indices));
	double *work = sim_alloc(sim, job->task_count, sizeof(*work));
	lb_array_t *array = NULL;

	for (uint32_t t = 0; !sim->failed && t < job->task_count; t++) {
		indices[t] = t;
		work[t] = lb_workload_task(sim->workload, job->first_task + t)
				  ->hint;
	}
	if (!sim->failed)
		array = lb_array_create(
			indices, job->task_count, job->tells_work ? work : NULL,
			job->tells_pairs ? pairs + job->first_pair : NULL,
			job->tells_pairs ? job->pair_count : 0);
	if (!array || lb_array_renumber(array, sim->fleet->count))
		sim->failed = lb_fail(sim->err, "out of memory");
	for (uint32_t t = 0; array && t < job->task_count; t++)
		if (sim_waits(sim, job->first_task + t))
			array->tasks[t].state = LB_TASK_PENDING;
	free(indices);
	free(work);
	return array;
}

static bool estimate(sim_t *sim, uint32_t j)
{
	sim_array_t *tracked = sim->jobs[j].array;
	double max_speed = 0;

	if (tracked->estimated_in == sim->plans->round)
		return true;
	for (uint32_t i = 0; i < sim->fleet->count; i++)
		max_speed = fmax(max_speed, sim->plans->hosts[i].speed);
	lb_estimates_clear(&tracked->estimates);
	if (lb_estimate(tracked->array, &sim->fleet->links, sim->now_sec,
			sim_job(sim, j)->limit_sec * max_speed,
			&tracked->estimates))
		sim->failed = lb_fail(sim->err, "out of memory");
	tracked->estimated_in = sim->plans->round;
	return !sim->failed;
}

/* Where an array's estimate is better than its time limit, that is used. */
static void hold(sim_t *sim, const sim_run_t *run)
{
	const sim_array_t *tracked =
		run->job == SIM_NONE ? NULL : sim->jobs[run->job].array;
	lb_holding_t holding = {
		.owner = run->job,
		.end_sec = fmin(fabs(run->limit_end_sec - sim->now_sec) + 1,
				LB_FOREVER_SEC)};

	if (tracked && estimate(sim, run->job)) {
		uint32_t k = run->task - sim_job(sim, run->job)->first_task;

		if (tracked->array->tasks[k].state == LB_TASK_RUNNING)
			holding.end_sec =
				fmin(holding.end_sec,
				     lb_time_left_sec(tracked->array,
						      &tracked->estimates, k,
						      sim->now_sec));
	}
	for (uint32_t p = 0; p < run->part_count; p++) {
		lb_sim_part_t part = sim_parts(sim, run)[p];

		holding.use.amount[LB_CPUS] = part.cpus;
		if (!isinf(sim->free[part.node].mb))
			holding.use.amount[LB_MEMORY_MB] =
				(uint64_t) sim_part_mb(run, part);
		if (lb_cluster_hold(sim->plans->cluster, part.node, &holding))
			sim->failed = lb_fail(sim->err, "out of memory");
	}
}

static void begin_round(sim_t *sim)
{
	struct sim_plans *plans = sim->plans;

	for (uint32_t i = 0; i < sim->fleet->count; i++) {
		const lb_fleet_node_t *node = &sim->fleet->nodes[i];

		plans->hosts[i] =
			(lb_host_t){.cpu_step = 1, .weight = node->weight};
		plans->hosts[i].capacity.amount[LB_MEMORY_MB] =
			(uint64_t) fmin(node->memory_mb, 1e18);
		lb_host_under_load(&plans->hosts[i],
				   lb_table_node(sim->table, i), &sim->rules);
	}
	if (!(plans->cluster =
		      lb_cluster_create(plans->hosts, sim->fleet->count)))
		sim->failed = lb_fail(sim->err, "out of memory");
	for (uint32_t l = 0; l < sim->limit_count && !sim->failed; l++)
		hold(sim, &sim->runs[sim->limits[l].run]);
}

void sim_end_round(struct sim_plans *plans)
{
	lb_cluster_free(plans->cluster);
	plans->cluster = NULL;
	plans->round++;
}

void sim_plans_end_pass(sim_t *sim)
{
	sim_end_round(sim->plans);
	sim->plans->planned_in_pass = 0;
}

void sim_plan(sim_t *sim, uint32_t j, const lb_query_t *query)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	sim_array_t *tracked = sim->jobs[j].array;
	struct sim_plans *plans = sim->plans;
	double budget_sec = lb_plan_budget_sec(
		sim->jobs[j].waiting,
		tracked->dispatch ? LB_PLAN_REVIEW : LB_PLAN_FIRST);
	lb_request_t request = {
		.id = j,
		.demand.resources.amount = {[LB_CPUS] = job->cpus,
					    [LB_MEMORY_MB] = (uint64_t) fmin(
						    ceil(job->memory_mb),
						    1e12)},
		.nodes = plans->nodes,
		.links = sim->fleet->links,
		.time_limit_sec = job->limit_sec,
		.max_running = job->throttle,
		.uses_net = query->heuristic == LB_HEURISTIC_NET,
		.max_wait_sec = sim->fleet->config->max_plan_wait_sec,
		.refused_sec = NAN,
		.now_sec = sim->now_sec,
		.solve = {.max_steps =
				  (uint64_t) (budget_sec * SIM_STEPS_PER_SEC),
			  .memory_bytes = LB_PLAN_MEMORY_BYTES,
			  .seed = lb_random(&sim->random)}};

	if (!plans->cluster)
		begin_round(sim);
	if (sim->failed || !estimate(sim, j))
		return;
	for (uint32_t i = 0; i < sim->fleet->count; i++)
		if (!(sim->barred[i] & sim->bars & SIM_RESERVED) &&
		    !lb_closed_to_plans(lb_table_node(sim->table, i), query))
			plans->nodes[request.node_count++] = i;
	free(tracked->dispatch);
	tracked->dispatch = lb_plan_array(tracked->array, &tracked->estimates,
					  plans->cluster, &request, sim->err);
	sim->failed |= !tracked->dispatch;
	tracked->planned_in = plans->round;
	tracked->starts_left =
		(uint32_t) (PLAN_LIFE_SHARE * sim->jobs[j].waiting);
	plans->planned_in_pass++;
}

double sim_speed_of(const sim_t *sim, uint32_t node)
{
	lb_host_t host = {0};

	lb_host_under_load(&host, lb_table_node(sim->table, node), &sim->rules);
	return host.speed;
}

void sim_plans_note_start(sim_t *sim, const sim_run_t *run)
{
	const lb_workload_job_t *job = sim_job(sim, run->job);
	sim_array_t *tracked = sim->jobs[run->job].array;
	uint32_t node = sim_parts(sim, run)->node;

	if (!tracked || tracked->planned_in != sim->plans->round)
		sim_end_round(sim->plans);
	if (!sim->jobs[run->job].waiting && sim_is_planned(sim, job))
		sim->plans->waiting_arrays--;
	if (!tracked)
		return;
	lb_array_start(tracked->array,
		       &tracked->array->tasks[run->task - job->first_task],
		       node, sim_speed_of(sim, node), sim->now_sec);
	tracked->starts_left -= tracked->starts_left > 0;
	tracked->declining_since_sec = INFINITY;
}

void sim_plans_note_end(sim_t *sim, const sim_run_t *run, bool completed)
{
	sim_job_t *job = run->job == SIM_NONE ? NULL : &sim->jobs[run->job];
	bool was_measured;

	if (!job || !job->array)
		return;
	was_measured = job->array->array->scale.measured;
	lb_array_end(
		&job->array->array->tasks[run->task -
					  sim_job(sim, run->job)->first_task],
		completed, sim->now_sec);
	if (!was_measured)
		job->array->starts_left = 0;
	if (!job->waiting && job->running == 1)
		drop(job);
}
