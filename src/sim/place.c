/* SPDX-License-Identifier: GPL-2.0-or-later */
/* select/adaptive's steps, with fit.c in the place of cons_tres. */

#include "core/policy/pick.h"
#include "core/policy/room.h"
#include "core/solver/random.h"
#include "sim/state.h"

typedef struct {
	sim_t *sim;
	sim_shape_t shape;
} trial_t;

lb_query_t sim_query(sim_t *sim, uint32_t j)
{
	const lb_workload_job_t *job = sim_job(sim, j);
	sim_shape_t shape = sim_shape(job);
	double mb = fmin(shape.mb_each + shape.mb_per_cpu, 1e9);

	return (lb_query_t){.policy = &sim->rules,
			    .heuristic =
				    lb_heuristic_for(&sim->rules, job->type),
			    .now_sec = sim_wall_sec(sim),
			    .duration_sec = job->limit_sec,
			    .cpus = shape.cpus_each,
			    .memory_mb = (uint64_t) mb,
			    .seed = lb_random(&sim->random)};
}

static bool is_offered(const void *arg, uint32_t node)
{
	const sim_t *sim = arg;

	return !(sim->barred[node] & sim->bars);
}

/* Ranks become weights. */
static bool try_window(const trial_t *trial, const lb_query_t *caps,
		       uint32_t shown_count)
{
	const lb_candidate_t *shown = trial->sim->shown;
	uint32_t count = 0, weight = 0;

	for (uint32_t s = 0; s < shown_count; s++) {
		weight += s &&
			  lb_compare_ranks(&shown[s - 1].rank, &shown[s].rank);
		count = sim_add_option(trial->sim, &trial->shape, caps,
				       (sim_option_t){shown[s].node, 0, weight},
				       count);
	}
	return sim_choose(trial->sim, &trial->shape, count);
}

/* By the query's heuristic, unless there is a pick to improve. */
static bool steer(const trial_t *trial, const lb_query_t *query,
		  const lb_query_t *caps, const lb_pick_t *pick)
{
	sim_t *sim = trial->sim;
	lb_offer_t offer = {is_offered, sim};
	uint32_t nodes = trial->shape.nodes, node_count = sim->fleet->count;

	for (uint64_t window = lb_first_window(nodes ? nodes : 1);;
	     window *= LB_WINDOW_GROWTH) {
		uint32_t most = window < node_count ? window : node_count;
		uint32_t count = pick ? lb_pick_best(pick, sim->table, query,
						     &offer, sim->shown, most)
				      : lb_table_best(sim->table, query, &offer,
						      sim->shown, most);

		if (try_window(trial, caps, count))
			return true;
		if (count < window)
			return false;
	}
}

static bool take_untyped(const trial_t *trial, const lb_query_t *query,
			 const lb_query_t *caps)
{
	sim_t *sim = trial->sim;
	lb_pick_t pick = {.least_cpus = trial->shape.cpus,
			  .least_nodes = trial->shape.nodes};
	lb_offer_t offer = {is_offered, sim};

	if (!sim_choose(sim, &trial->shape,
			sim_list_options(sim, &trial->shape, sim->free, caps)))
		return false;
	if (!sim->rules.prefer_faster || !sim_speeds_differ(sim))
		return true;
	for (uint32_t p = 0; p < sim->chosen_count; p++)
		lb_pick_add(&pick,
			    lb_table_node(sim->table, sim->chosen[p].node),
			    query);
	/* A failure leaves stock's choice as it is. */
	if (lb_pick_can_improve(&pick, sim->table, query, &offer))
		steer(trial, query, caps, &pick);
	return true;
}

static lb_room_t attempt(void *context, const lb_query_t *query)
{
	const trial_t *trial = context;
	sim_t *sim = trial->sim;
	const lb_query_t *caps =
		query->cap != LB_CAP_NONE && lb_table_any_loaded(sim->table)
			? query
			: NULL;

	if (query->heuristic ? steer(trial, query, caps, NULL)
			     : take_untyped(trial, query, caps))
		return LB_ROOM_FOUND;
	return caps ? LB_ROOM_CAPPED : LB_ROOM_NONE;
}

/* Whether the job has to wait, although sim->chosen has room but for load. */
static bool is_held(sim_t *sim, sim_job_t *job, const lb_query_t *query)
{
	double origin_sec = sim->workload->origin_sec;
	double capped_sec = 0, opens_sec = 0;

	for (uint32_t p = 0; p < sim->chosen_count; p++) {
		lb_sim_part_t part = sim->chosen[p];
		const lb_node_state_t *node =
			lb_table_node(sim->table, part.node);
		double since_sec = sim_capped_since_sec(sim, part.node);

		if (node->held_cpus + part.cpus <= lb_node_allowed(node, query))
			continue;
		capped_sec = fmax(capped_sec,
				  since_sec > 0 ? since_sec : query->now_sec);
		if (node->outlook)
			opens_sec = fmax(
				opens_sec,
				lb_opens_sec(
					sim->fleet->nodes[part.node].calendar,
					query, node->cpus,
					node->held_cpus + part.cpus,
					sim_utc_offset));
	}
	if (capped_sec == 0)
		return false;
	job->held_since_sec =
		fmin(job->held_since_sec,
		     fmax(capped_sec, origin_sec + job->eligible_sec));
	sim->held_until_sec =
		lb_held_until_sec(&sim->rules, job->held_since_sec, opens_sec) -
		origin_sec;
	return sim->now_sec < sim->held_until_sec;
}

sim_verdict_t sim_place(sim_t *sim, uint32_t j, bool fastest_first,
			bool no_delay)
{
	trial_t trial = {sim, sim_shape(sim_job(sim, j))};
	lb_query_t query = sim_query(sim, j);

	if (!query.heuristic && fastest_first)
		query.heuristic = LB_HEURISTIC_CPU;
	switch (lb_find_room(&query, sim_any_outlook(sim), no_delay, attempt,
			     &trial)) {
	case LB_ROOM_FOUND:
		return SIM_PLACED;
	case LB_ROOM_BEYOND_CAPS:
		return is_held(sim, &sim->jobs[j], &query) ? SIM_HELD
							   : SIM_PLACED;
	default:
		return SIM_NO_ROOM;
	}
}
