/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Search for problems with pairs. A cycle gathers tasks into ever larger
 * clusters, places those, and anneals at each level on the way back, so that
 * tied tasks can move together.
 */

#include <stdlib.h>
#include <string.h>

#include "core/solver/multilevel/steps.h"
#include "core/solver/random.h"
#include "core/solver/search.h"

#define COARSEN_SHARE 0.4
#define COARSEST_PER_NODE 1.66
/* A level's share of a cycle grows with its vertices, to this power. */
#define LEVEL_EXPONENT 0.6
#define FINEST_WEIGHT 1.24
#define GROWN_HEAT 4.0
/* Up to this many sweeps go to one cycle. */
#define CYCLE_SWEEPS 300.0
#define CYCLES_EXPONENT 0.7
#define POOL_PER_ROOT_CYCLE 0.7
#define MAX_POOL 16
#define FRESH_SHARE 0.4 /* of cycles, at first */
#define HEAT_RANGE 2.0
#define LOOSENESS_RANGE 2.0
#define SIZE_RANGE 2.0
/* It takes about this many sweeps to level clusters as large as a node. */
#define LEVELLING_SWEEPS 80.0
/* Steps that cannot be cut short take about as long as this many readings. */
#define WHOLE_STEP_READINGS 3

typedef struct {
	lb_search_t *search;
	lb_parts_t parts;
	lb_graph_t *graph; /* the present level */
	lb_meter_t meter;  /* of the present cycle */
	lb_effort_t effort;
	/* Good plans, each a node for every task, that later cycles start from.
	 */
	uint32_t *pool, pool_size;
	double pool_sec[MAX_POOL];
} multilevel_t;

static uint32_t *member(const multilevel_t *m, uint32_t index)
{
	return m->pool + (size_t) index * m->search->model.task_count;
}

static uint64_t graph_ticks(const lb_graph_t *graph)
{
	return 8 * (uint64_t) graph->count + graph->pairs.first[graph->count];
}

/* Whether there is time to coarsen a graph of this size, and to place it. */
static bool has_time(const lb_search_t *search, double sec, uint32_t count)
{
	return sec >= WHOLE_STEP_READINGS * search->sweep_sec * count /
			      search->model.task_count;
}

static int coarsen(multilevel_t *m, const uint32_t *const sides[2], double size)
{
	const lb_model_t *model = &m->search->model;
	uint32_t nodes = m->parts.open_count;
	double max_work_sec = size * model->total_work_sec / nodes;

	lb_meter_stage(&m->meter, COARSEN_SHARE, INFINITY);
	while (m->graph->count > COARSEST_PER_NODE * nodes &&
	       !m->meter.stage.over &&
	       has_time(m->search, m->meter.deadline_sec - m->meter.read_sec,
			m->graph->count)) {
		uint32_t count = lb_cluster(m->graph, model, sides,
					    max_work_sec, &m->search->random);
		lb_graph_t *coarse;

		if (!count)
			return -1;
		if (count > 0.85 * m->graph->count)
			break;
		coarse = lb_graph_contract(m->graph);
		if (!coarse)
			return -1;
		lb_meter_spend(&m->meter, 4 * graph_ticks(m->graph));
		m->graph = coarse;
	}
	return 0;
}

static void uncoarsen(multilevel_t *m)
{
	lb_graph_t *fine = m->graph->finer;

	for (uint32_t v = 0; v < fine->count; v++)
		fine->node_of[v] = m->graph->node_of[fine->parent[v]];
	m->graph = lb_graph_free(m->graph);
}

static double level_weight(const lb_graph_t *graph)
{
	return pow(graph->count, LEVEL_EXPONENT) *
	       (graph->finer ? 1 : FINEST_WEIGHT);
}

/* Starts from the first of two plans, or from nothing if they are NULL. */
static int cycle(multilevel_t *m, const uint32_t *const plans[2], double size)
{
	lb_search_t *search = m->search;
	lb_effort_t effort = m->effort;

	if (plans[0])
		memcpy(m->graph->node_of, plans[0],
		       m->graph->count * sizeof(uint32_t));
	if (coarsen(m, plans, size) ||
	    (!plans[0] && lb_grow(&m->parts, m->graph, &search->random)))
		return -1;
	if (!plans[0])
		effort.heat *= GROWN_HEAT;
	for (;; uncoarsen(m)) {
		double weight = level_weight(m->graph), weights = weight;

		for (const lb_graph_t *g = m->graph->finer; g; g = g->finer)
			weights += level_weight(g);
		lb_meter_stage(&m->meter, weight / weights, INFINITY);
		if (!m->meter.stage.over &&
		    lb_refine(&m->parts, m->graph, &effort))
			return -1;
		if (!m->graph->finer)
			return 0;
		effort = m->effort;
	}
}

/* Offers the cycle's plan, and lets it replace a member that is no better. */
static int finish(multilevel_t *m, uint32_t rival)
{
	lb_search_t *search = m->search;
	const uint32_t *lane_of = m->graph->node_of;
	double makespan_sec;

	if (lb_is_wide(&search->model)) {
		if (lb_deal(search, m->graph->node_of))
			return -1;
		lane_of = search->schedule.lane_of;
	}
	makespan_sec = lb_search_cost_sec(search, lane_of);
	if (makespan_sec < search->best_sec)
		lb_search_adopt(search, lane_of, makespan_sec);
	if (makespan_sec <= m->pool_sec[rival]) {
		m->pool_sec[rival] = makespan_sec;
		memcpy(member(m, rival), m->graph->node_of,
		       m->graph->count * sizeof(uint32_t));
	}
	return 0;
}

/* A factor between 1 / most and most. */
static double vary(multilevel_t *m, double most)
{
	return pow(most, 2 * lb_random_share(&m->search->random) - 1);
}

static uint32_t pick_member(multilevel_t *m, uint32_t among, double sign)
{
	uint32_t best = lb_random_below(&m->search->random, m->pool_size);

	while (--among) {
		uint32_t other =
			lb_random_below(&m->search->random, m->pool_size);

		if (sign * m->pool_sec[other] < sign * m->pool_sec[best])
			best = other;
	}
	return best;
}

/*
 * Large clusters leave the nodes uneven. With no plan to fall back on, and no
 * time to level them, they must not cost more than all the pairs could.
 */
static double safe_size(const multilevel_t *m)
{
	const lb_model_t *model = &m->search->model;
	double pair_share = 2 * model->total_pair_sec / model->total_work_sec *
			    m->parts.rate / m->parts.open_count;

	return fmin(1, fmax(pair_share,
			    pow(lb_search_sweeps(m->search) / LEVELLING_SWEEPS,
				2)));
}

/*
 * The first cycles fill the pool. Then most cross two members, and ever more
 * often good ones. No one setting suits all graphs, so they vary.
 */
static int run_cycle(multilevel_t *m, uint32_t number, double done)
{
	const uint32_t *plans[2] = {NULL, NULL};
	uint32_t rival = number;
	double size = m->search->best_sec == INFINITY ? safe_size(m) : 1;

	m->effort.heat = m->effort.looseness = 1;
	if (number) {
		m->effort.heat = vary(m, HEAT_RANGE);
		m->effort.looseness = vary(m, LOOSENESS_RANGE);
		size = vary(m, SIZE_RANGE);
	}
	if (!number && m->search->is_refined) {
		plans[0] = plans[1] = member(m, 0);
	} else if (number >= m->pool_size &&
		   lb_random_share(&m->search->random) <
			   FRESH_SHARE * (1 - done)) {
		rival = pick_member(m, 4, -1);
	} else if (number >= m->pool_size) {
		rival = pick_member(
			m, 1 + (uint32_t) (done * done * m->pool_size), 1);
		plans[0] = member(m, rival);
		plans[1] = member(m, pick_member(m, 1, 1));
	}
	return cycle(m, plans, size) ? -1 : finish(m, rival);
}

/* Longer cycles and more of them both help, so they share a larger budget. */
static uint32_t count_cycles(const lb_search_t *search)
{
	double sweeps = lb_search_sweeps(search);

	return (uint32_t) fmin(
		1e6, fmax(1, pow(sweeps / CYCLE_SWEEPS, CYCLES_EXPONENT)));
}

static int run(multilevel_t *m)
{
	lb_search_t *search = m->search;
	const lb_model_t *model = &search->model;
	lb_meter_t meter = lb_meter_within(&search->meter);
	uint32_t cycles = count_cycles(search);

	m->pool_size = (uint32_t) fmin(
		MAX_POOL, fmax(1, POOL_PER_ROOT_CYCLE * sqrt(cycles)));
	m->pool = malloc(sizeof(uint32_t) * m->pool_size * model->task_count);
	if (!m->pool)
		return -1;
	for (uint32_t i = 0; i < m->pool_size; i++)
		m->pool_sec[i] = i ? INFINITY : search->best_sec;
	for (uint32_t t = 0; t < model->task_count; t++)
		m->pool[t] = model->lanes[search->best_lane[t]].node;
	m->effort = (lb_effort_t){.meter = &m->meter,
				  .random = &search->random,
				  .bound_sec = search->bound_sec};
	for (uint32_t i = 0; i < cycles; i++) {
		lb_meter_stage(&meter, 1.0 / (cycles - i), INFINITY);
		if (i && (meter.stage.over || lb_search_proven(search)))
			break;
		m->meter = lb_meter_within(&meter);
		if (run_cycle(m, i, (double) i / cycles))
			return -1;
		meter.ticks = m->meter.ticks + graph_ticks(m->graph);
	}
	search->meter.ticks = meter.ticks;
	search->is_refined = true;
	return 0;
}

int lb_multilevel(lb_search_t *search)
{
	multilevel_t m = {.search = search};
	int rc = -1;

	/* Pooled lanes mislead unless each has a few tasks. */
	if (!lb_pair_ends(&search->model) ||
	    (lb_is_wide(&search->model) &&
	     search->model.task_count / 2 < search->model.lane_count))
		return 0;
	if (search->best_sec < INFINITY && !search->is_refined &&
	    !has_time(search,
		      search->meter.stage.stop_sec -
			      search->meter.stage.start_sec,
		      search->model.task_count))
		return 0;
	m.graph = lb_graph_of_tasks(&search->model);
	if (m.graph &&
	    !lb_parts_init(&m.parts, &search->model, search->best_sec))
		rc = run(&m);
	free(m.pool);
	lb_parts_free(&m.parts);
	while (m.graph)
		m.graph = lb_graph_free(m.graph);
	return rc;
}
