/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "planner_sim.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>

#define ARRAY_ID 7
#define OTHER_ID 8

typedef struct {
	const sim_t *sim;
	lb_array_t *array;
	lb_host_t hosts[SIM_MAX_NODES];
	sim_result_t result;
	double now_sec;
} run_t;

static const lb_demand_t one_cpu = {.resources = {{1}}};

static bool _has_room(const run_t *run, uint32_t node)
{
	uint32_t here = 0, all = 0;

	for (uint32_t k = 0; k < run->sim->task_count; k++) {
		bool running = run->array->tasks[k].state == LB_TASK_RUNNING;

		all += running;
		here += running && run->result.node[k] == node;
	}
	return here < run->hosts[node].capacity.amount[LB_CPUS] &&
	       run->now_sec >= run->sim->busy_until_sec[node] &&
	       (!run->sim->throttle || all < run->sim->throttle);
}

static void _start_first(run_t *run, const uint32_t *tasks, uint32_t count,
			 uint32_t node)
{
	double speed = run->sim->speed[node];

	for (uint32_t i = 0; i < count && _has_room(run, node); i++) {
		uint32_t k = tasks[i];

		if (run->array->tasks[k].state != LB_TASK_PENDING)
			continue;
		lb_array_start(run->array, &run->array->tasks[k], node, speed,
			       run->now_sec);
		run->result.node[k] = node;
		run->result.start_sec[k] = run->now_sec;
		run->result.end_sec[k] =
			run->now_sec + LB_SETUP_SEC + run->sim->work[k] / speed;
	}
}

static lb_cluster_t *_cluster(const run_t *run, const lb_estimates_t *estimates)
{
	const sim_t *sim = run->sim;
	lb_cluster_t *cluster = lb_cluster_create(run->hosts, sim->node_count);

	for (uint32_t k = 0; k < sim->task_count; k++) {
		lb_holding_t task = {.use = {{1}}, .owner = ARRAY_ID};

		if (run->array->tasks[k].state != LB_TASK_RUNNING)
			continue;
		task.end_sec = lb_time_left_sec(run->array, estimates, k,
						run->now_sec);
		lb_cluster_hold(cluster, run->result.node[k], &task);
	}
	for (uint32_t i = 0; i < sim->node_count; i++) {
		lb_holding_t other = {run->hosts[i].capacity, 0,
				      sim->claimed_sec, OTHER_ID};

		if (run->now_sec < sim->busy_until_sec[i])
			lb_cluster_hold(cluster, i, &other);
	}
	return cluster;
}

static void _follow_plan(run_t *run)
{
	uint32_t nodes[SIM_MAX_NODES];
	const sim_t *sim = run->sim;
	lb_request_t request = {.id = ARRAY_ID,
				.demand = one_cpu,
				.nodes = nodes,
				.links = sim->links,
				.time_limit_sec = sim->time_limit_sec,
				.max_running = sim->throttle,
				.max_wait_sec = sim->max_wait_sec
							? sim->max_wait_sec
							: INFINITY,
				.refused_sec = NAN,
				.now_sec = run->now_sec,
				.solve = {.max_steps = 20000, .seed = 1}};
	lb_estimates_t estimates;
	lb_dispatch_t *plan;
	lb_cluster_t *cluster;
	lb_error_t err;

	for (uint32_t i = 0; i < sim->node_count; i++)
		if (!sim->drained_sec[i] || run->now_sec < sim->drained_sec[i])
			nodes[request.node_count++] = i;
	ck_assert(!lb_estimate(run->array, &sim->links, run->now_sec, INFINITY,
			       &estimates));
	cluster = _cluster(run, &estimates);
	plan = lb_plan_array(run->array, &estimates, cluster, &request, &err);
	ck_assert_msg(plan, "%s", err.text);
	run->result.last_forecast_sec = run->now_sec + plan->makespan_sec;
	if (plan->declining && !run->result.declined)
		run->result.declined =
			sim->task_count -
			lb_array_count(run->array, LB_TASK_COMPLETED);
	for (uint32_t q = 0; q < plan->queue_count; q++)
		_start_first(run, plan->order + plan->queues[q].first,
			     plan->queues[q].end - plan->queues[q].first,
			     plan->queues[q].node);
	for (uint32_t q = 0; q < plan->queue_count && !plan->strict; q++)
		_start_first(run, plan->spares, plan->task_count,
			     plan->queues[q].node);
	free(plan);
	lb_cluster_free(cluster);
	lb_estimates_clear(&estimates);
}

static void _follow_indices(run_t *run)
{
	uint32_t tasks[SIM_MAX_TASKS];

	for (uint32_t k = 0; k < SIM_MAX_TASKS; k++)
		tasks[k] = k;
	while (lb_array_count(run->array, LB_TASK_PENDING)) {
		uint32_t best = LB_NO_NODE;

		for (uint32_t i = 0; i < run->sim->node_count; i++)
			if (_has_room(run, i) &&
			    (best == LB_NO_NODE ||
			     run->sim->speed[i] > run->sim->speed[best]))
				best = i;
		if (best == LB_NO_NODE)
			return;
		_start_first(run, tasks, run->sim->task_count, best);
	}
}

static void _advance(run_t *run)
{
	double next_sec = run->now_sec + 1;

	for (uint32_t k = 0; k < run->sim->task_count; k++)
		if (run->array->tasks[k].state == LB_TASK_RUNNING)
			next_sec = fmin(next_sec, run->result.end_sec[k]);
	run->now_sec = next_sec;
	for (uint32_t k = 0; k < run->sim->task_count; k++)
		if (run->result.end_sec[k] <= next_sec)
			lb_array_end(&run->array->tasks[k], true, next_sec);
}

static sim_result_t _simulate(const sim_t *sim, void (*dispatch)(run_t *))
{
	uint32_t indices[SIM_MAX_TASKS];
	run_t run = {.sim = sim};

	for (uint32_t k = 0; k < SIM_MAX_TASKS; k++)
		indices[k] = k;
	for (uint32_t i = 0; i < sim->node_count; i++)
		run.hosts[i] = (lb_host_t){
			.speed = sim->speed[i],
			.net_heavy = sim->net_heavy[i],
			.capacity = {{sim->cpus[i] ? sim->cpus[i] : 1}}};
	run.array = lb_array_create(indices, sim->task_count, sim->hints,
				    sim->pairs, sim->pair_count);
	ck_assert(!lb_array_renumber(run.array, sim->node_count));
	for (uint32_t k = 0; k < sim->task_count; k++)
		run.array->tasks[k].state = LB_TASK_PENDING;

	while (lb_array_count(run.array, LB_TASK_PENDING)) {
		ck_assert_msg(run.now_sec < 1e5, "the array is starved");
		dispatch(&run);
		_advance(&run);
	}
	for (uint32_t k = 0; k < sim->task_count; k++)
		run.result.makespan_sec =
			fmax(run.result.makespan_sec, run.result.end_sec[k]);
	lb_array_free(run.array);
	return run.result;
}

sim_result_t sim_planned(const sim_t *sim)
{
	return _simulate(sim, _follow_plan);
}

sim_result_t sim_stock(const sim_t *sim)
{
	return _simulate(sim, _follow_indices);
}
