/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The load table, fed as in the controller: by agents' samples, which lag, by
 * calendars, and by charging each start. Times here are on the wall clock.
 */

#include "core/knowledge/charges.h"
#include "core/knowledge/measured.h"
#include "sim/state.h"

/* For nodes that do not say. */
#define SOME_MEMORY_MB 1e9
#define SOME_BANDWIDTH_BPS 1e9
/* While a start or an end is recent, samples still change what is believed. */
#define SETTLING_STEP_SEC 5

typedef struct {
	lb_charges_t charges;
	lb_sample_t measured[LB_MEASURE_COUNT];
	lb_outlook_t outlook;
	bool has_outlook;
	double changed_sec, job_ended_sec, capped_since_sec;
} watched_t;

struct sim_knowledge {
	bool speeds_differ, any_outlook, sampling;
	watched_t nodes[];
};

int32_t sim_utc_offset(int64_t time_sec)
{
	(void) time_sec;
	return 0;
}

static double memory_mb(const lb_fleet_node_t *node)
{
	return isinf(node->memory_mb) ? SOME_MEMORY_MB : node->memory_mb;
}

static void believe(const sim_t *sim, uint32_t i, lb_node_state_t *state)
{
	const lb_fleet_node_t *node = &sim->fleet->nodes[i];
	const watched_t *watched = &sim->knowledge->nodes[i];
	lb_reading_t readings[LB_LOAD_SOURCE_COUNT] = {0};
	lb_allocation_t allocation = {node->cpus, state->held_cpus,
				      watched->job_ended_sec,
				      node->bandwidth_bps};

	readings[LB_LOAD_AGENT] =
		lb_measured_reading(watched->measured, &allocation);
	if (watched->has_outlook && !isnan(watched->outlook.busy))
		readings[LB_LOAD_CALENDAR].of[LB_BUSY] =
			(lb_sample_t){watched->outlook.busy, 0, INFINITY};
	for (lb_quantity_t q = 0; q <= LB_NET_USED; q++)
		state->figures[q] =
			lb_believe(&sim->fleet->config->load_sources, readings,
				   q, sim_wall_sec(sim));
}

static void refresh(sim_t *sim, uint32_t i)
{
	const lb_fleet_node_t *node = &sim->fleet->nodes[i];
	watched_t *watched = &sim->knowledge->nodes[i];
	lb_node_state_t state = *lb_table_node(sim->table, i);
	double was_busy = state.figures[LB_BUSY].value;
	lb_charged_t charged;

	state.held_cpus = node->cpus - sim->free[i].cpus;
	if (sim->knowledge->sampling || watched->has_outlook)
		believe(sim, i, &state);
	charged = lb_charges_sum(&watched->charges,
				 state.figures[LB_AVAIL_MB].at_sec,
				 state.figures[LB_NET_USED].at_sec);
	state.job_count = watched->charges.count;
	state.unallocated_mb =
		(uint64_t) (isinf(node->memory_mb) ? SOME_MEMORY_MB
						   : sim->free[i].mb);
	state.charged_mb = charged.unseen_mb;
	state.charged_net_jobs = charged.unseen_net_jobs;
	lb_table_set(sim->table, i, &state);

	if (lb_allowed_cpus(&sim->rules.cpu, node->cpus,
			    state.figures[LB_BUSY].value) == node->cpus)
		watched->capped_since_sec = 0;
	else if (watched->capped_since_sec == 0)
		watched->capped_since_sec = sim_wall_sec(sim);
	if (state.figures[LB_BUSY].value != was_busy)
		sim_ask_for_pass(sim);
}

void sim_charge(sim_t *sim, uint32_t id)
{
	const sim_run_t *run = &sim->runs[id];
	lb_heuristic_t heuristic =
		lb_heuristic_for(&sim->rules, sim_job(sim, run->job)->type);

	for (uint32_t p = 0; p < run->part_count; p++) {
		lb_sim_part_t part = sim_parts(sim, run)[p];
		const lb_fleet_node_t *node = &sim->fleet->nodes[part.node];
		double mb = sim_part_mb(run, part);

		if (mb == 0)
			mb = memory_mb(node) * part.cpus / node->cpus;
		lb_charge(&sim->knowledge->nodes[part.node].charges,
			  &(lb_charge_t){.job_id = id,
					 .cpus = part.cpus,
					 .expected_mb = (uint64_t) mb,
					 .start_sec = sim_wall_sec(sim),
					 .uses_net = heuristic ==
						     LB_HEURISTIC_NET});
		refresh(sim, part.node);
	}
}

void sim_discharge(sim_t *sim, uint32_t id)
{
	const sim_run_t *run = &sim->runs[id];

	for (uint32_t p = 0; p < run->part_count; p++) {
		uint32_t node = sim_parts(sim, run)[p].node;
		watched_t *watched = &sim->knowledge->nodes[node];

		lb_charges_release(&watched->charges, id);
		watched->job_ended_sec = sim_wall_sec(sim);
		refresh(sim, node);
	}
}

static void sample_after(sim_t *sim, uint32_t i, double at_sec)
{
	lb_timers_hasten(
		&sim->timers, sim_sample_timer(sim, i),
		sim_tick_sec(at_sec,
			     sim_setting(sim, LB_SET_SAMPLE_INTERVAL_SEC)));
}

/* Samples that would show nothing new are not simulated. */
void sim_ask_for_sample(sim_t *sim, uint32_t i)
{
	if (!sim->knowledge->sampling)
		return;
	sim->knowledge->nodes[i].changed_sec = sim_wall_sec(sim);
	sample_after(sim, i, sim->now_sec);
}

void sim_sample(sim_t *sim, uint32_t i)
{
	const lb_fleet_node_t *given = &sim->fleet->nodes[i];
	watched_t *watched = &sim->knowledge->nodes[i];
	const sim_node_t *node = &sim->nodes[i];
	double busy = sim_busy(node), now_sec = sim_wall_sec(sim);
	double values[] = {
		[LB_OTHER_SHARE] = busy,
		[LB_JOBS_SHARE] = fmin(node->threads / given->cpus, 1 - busy),
		[LB_JOBS_THREADS] = node->threads,
		[LB_MEM_AVAILABLE_MB] =
			fmax(memory_mb(given) - node->uses_mb, 0),
		[LB_NET_BPS] = node->fetching ? given->bandwidth_bps : 0};

	for (lb_measure_t m = 0; m <= LB_NET_BPS; m++)
		watched->measured[m] =
			(lb_sample_t){values[m], now_sec, INFINITY};
	refresh(sim, i);
	if (now_sec <= watched->changed_sec + LB_MEASURE_WINDOW_SEC)
		sample_after(sim, i, sim->now_sec + SETTLING_STEP_SEC);
}

double sim_look_ahead(sim_t *sim, uint32_t i)
{
	watched_t *watched = &sim->knowledge->nodes[i];

	if (!watched->has_outlook)
		return INFINITY;
	watched->outlook =
		lb_calendar_outlook(sim->fleet->nodes[i].calendar,
				    sim_wall_sec(sim) + 1e-3, sim_utc_offset);
	refresh(sim, i);
	sim_ask_for_pass(sim);
	return watched->outlook.until_sec;
}

bool sim_speeds_differ(const sim_t *sim)
{
	return sim->knowledge->speeds_differ;
}

bool sim_any_outlook(const sim_t *sim)
{
	return sim->knowledge->any_outlook;
}

double sim_capped_since_sec(const sim_t *sim, uint32_t i)
{
	return sim->knowledge->nodes[i].capped_since_sec;
}

/* Whether a sample could tell any decision more than the allocations do. */
static bool samples_matter(const sim_t *sim)
{
	const lb_workload_t *workload = sim->workload;
	bool matter = workload->episodes.count > 0;

	for (uint32_t i = 0; i < sim->fleet->count; i++)
		matter |= sim->fleet->nodes[i].calendar != NULL;
	for (uint32_t j = 0; j < workload->jobs.count && !matter; j++) {
		const lb_workload_job_t *job = sim_job(sim, j);
		lb_heuristic_t heuristic =
			lb_heuristic_for(&sim->rules, job->type);

		matter = job->threads || job->transfer_bytes > 0 ||
			 heuristic == LB_HEURISTIC_MEM ||
			 heuristic == LB_HEURISTIC_NET;
	}
	return matter;
}

static void watch(sim_t *sim, uint32_t i)
{
	const lb_fleet_node_t *node = &sim->fleet->nodes[i];
	watched_t *watched = &sim->knowledge->nodes[i];
	lb_node_state_t state = {.cpus = node->cpus, .weight = node->weight};

	watched->has_outlook =
		node->calendar &&
		lb_trusts(&sim->fleet->config->load_sources, LB_LOAD_CALENDAR);
	sim->knowledge->any_outlook |= watched->has_outlook;
	state.outlook = watched->has_outlook ? &watched->outlook : NULL;
	for (lb_quantity_t q = 0; q < LB_QUANTITY_COUNT; q++)
		state.figures[q].source = LB_FROM_NOWHERE;
	state.figures[LB_SPEED] = (lb_figure_t){node->speed, 0, LB_FROM_CONFIG};
	state.figures[LB_BANDWIDTH_BPS].value = node->bandwidth_bps > 0
							? node->bandwidth_bps
							: SOME_BANDWIDTH_BPS;
	lb_table_set(sim->table, i, &state);
	refresh(sim, i);
	sim_ask_for_sample(sim, i);
}

void sim_knowledge_open(sim_t *sim)
{
	lb_sim_method_t method = sim->policy->method;
	uint32_t count = sim->fleet->count;

	if (method != LB_SIM_RANKED && method != LB_SIM_PLANNED &&
	    method != LB_SIM_BLOCKING)
		return;
	sim->knowledge = sim_alloc(
		sim, 0, sizeof(*sim->knowledge) + count * sizeof(watched_t));
	sim->shown = sim_alloc(sim, count, sizeof(*sim->shown));
	if (!(sim->table = lb_table_create(count, &sim->rules)))
		sim->failed = lb_fail(sim->err, "out of memory");
	if (sim->failed)
		return;
	sim->knowledge->speeds_differ = lb_fleet_speeds_differ(sim->fleet);
	sim->knowledge->sampling = samples_matter(sim);
	for (uint32_t i = 0; i < count; i++)
		watch(sim, i);
}

void sim_knowledge_close(sim_t *sim)
{
	for (uint32_t i = 0; sim->knowledge && i < sim->fleet->count; i++)
		lb_charges_clear(&sim->knowledge->nodes[i].charges);
	free(sim->knowledge);
	free(sim->shown);
	lb_table_free(sim->table);
}
