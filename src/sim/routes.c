/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which node's queue an arriving job is sent to. */

#include "core/solver/random.h"
#include "sim/local.h"

bool sim_holds(sim_free_t free, const lb_workload_job_t *job)
{
	sim_shape_t shape = sim_shape(job);

	return sim_usable(&shape, free) >= job->cpus;
}

bool sim_could_hold(const sim_t *sim, uint32_t i, const lb_workload_job_t *job)
{
	const lb_fleet_node_t *node = &sim->fleet->nodes[i];

	return job->cpus <= node->cpus &&
	       (job->memory_mb == 0 ||
		sim_holds((sim_free_t){floor(node->memory_mb), node->cpus},
			  job));
}

/* A node knows its own load, and applies the CPU rule to it. */
bool sim_is_light(const sim_t *sim, uint32_t i, const lb_workload_job_t *job)
{
	return sim->local->lines[i].cpus + job->cpus <=
		       lb_allowed_cpus(&sim->rules.cpu,
				       sim->fleet->nodes[i].cpus,
				       sim_busy(&sim->nodes[i])) &&
	       sim_holds(sim->free[i], job);
}

static uint32_t any_node(sim_t *sim, const lb_workload_job_t *job)
{
	uint32_t i;

	do
		i = lb_random_below(&sim->random, sim->fleet->count);
	while (!sim_could_hold(sim, i, job));
	return i;
}

uint32_t sim_other_node(sim_t *sim, uint32_t i)
{
	return (i + 1 + lb_random_below(&sim->random, sim->fleet->count - 1)) %
	       sim->fleet->count;
}

static uint32_t from_home(sim_t *sim, const lb_workload_job_t *job)
{
	uint32_t home =
		job->home != LB_NO_NODE && sim_could_hold(sim, job->home, job)
			? job->home
			: any_node(sim, job);

	if (sim->policy->method != LB_SIM_SENDER ||
	    sim_is_light(sim, home, job))
		return home;
	for (int poll = 0; poll < POLL_LIMIT; poll++) {
		uint32_t other = sim_other_node(sim, home);

		if (sim_is_light(sim, other, job))
			return other;
	}
	return home;
}

/* The heuristic's best node, however many jobs it has. */
static uint32_t best_node(sim_t *sim, uint32_t j)
{
	lb_query_t query = sim_query(sim, j);
	uint32_t best = SIM_NONE;
	lb_rank_t least = {0};

	if (query.heuristic == LB_HEURISTIC_RANDOM)
		return any_node(sim, sim_job(sim, j));
	if (!query.heuristic)
		query.heuristic = LB_HEURISTIC_CPU;
	for (uint32_t i = 0; i < sim->fleet->count; i++) {
		lb_rank_t rank;

		if (!sim_could_hold(sim, i, sim_job(sim, j)))
			continue;
		rank = lb_node_rank(lb_table_node(sim->table, i), &query);
		rank.tier = 0;
		rank.used = (float) sim->local->lines[i].cpus /
			    (float) sim->fleet->nodes[i].cpus;
		if (best == SIM_NONE || lb_compare_ranks(&rank, &least) < 0) {
			best = i;
			least = rank;
		}
	}
	return best;
}

/* The fewest tasks for its speed x CPUs; among equals, the greatest such. */
static uint32_t least_connected(const sim_t *sim, const lb_workload_job_t *job)
{
	double best_tasks = 1, best_weight = 0;
	uint32_t best = 0;

	for (uint32_t i = 0; i < sim->fleet->count; i++) {
		double weight =
			sim->fleet->nodes[i].speed * sim->fleet->nodes[i].cpus;
		double tasks = sim->local->lines[i].tasks;
		double more = tasks * best_weight - best_tasks * weight;

		if ((more < 0 || (more == 0 && weight > best_weight)) &&
		    sim_could_hold(sim, i, job)) {
			best = i;
			best_tasks = tasks;
			best_weight = weight;
		}
	}
	return best;
}

uint32_t sim_route(sim_t *sim, uint32_t j)
{
	switch (sim->policy->method) {
	case LB_SIM_BLOCKING:
		return best_node(sim, j);
	case LB_SIM_WLCA:
		return least_connected(sim, sim_job(sim, j));
	default:
		return from_home(sim, sim_job(sim, j));
	}
}
