/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A first partition: each node in turn takes a seed beside what is placed, and
 * grows around it until it has its share of what is left.
 */

#include <stdlib.h>

#include "core/solver/multilevel/steps.h"
#include "core/solver/random.h"

/* A choice looks at this many vertices, the oldest, so time stays linear. */
#define WINDOW 24
#define MAX_MISSES 3
/* What a pair with any placed vertex counts, beside one with this node. */
#define PLACED_WEIGHT 0.43

/* Vertices with no node, and the cost of their pairs with some placed ones. */
typedef struct {
	uint32_t *vertices, begin, end;
	double *tie_sec;
} front_t;

typedef struct {
	lb_parts_t *parts;
	lb_graph_t *graph;
	front_t all, own; /* beside any node, and beside the growing one */
	uint32_t longest; /* no earlier vertex is still unplaced */
	/* Of the nodes not yet full, the growing one among them. */
	double rate, lanes, ready_work_sec, work_sec, tasks;
	/* The work and set-up placed so far, and all that it came to with ties.
	 */
	double placed_sec, paid_sec;
} grow_t;

static void reach(front_t *front, const lb_tie_t *pair)
{
	if (front->tie_sec[pair->to] == 0)
		front->vertices[front->end++] = pair->to;
	front->tie_sec[pair->to] += pair->cost_sec;
}

/* The vertex most enclosed by what is placed; it stays in the front. */
static uint32_t *closest(const grow_t *g, front_t *front)
{
	uint32_t *best = NULL;
	double best_share = -1;

	for (uint32_t i = front->begin;
	     i < front->end && i < front->begin + WINDOW; i++) {
		uint32_t v = front->vertices[i];
		double share;

		if (g->graph->node_of[v] != LB_NONE) {
			if (best == &front->vertices[front->begin])
				best = &front->vertices[i];
			front->vertices[i] = front->vertices[front->begin];
			front->vertices[front->begin++] = v;
			continue;
		}
		share = (front->tie_sec[v] +
			 PLACED_WEIGHT * g->all.tie_sec[v]) /
			g->graph->vertices[v].pair_sec;
		if (share > best_share) {
			best_share = share;
			best = &front->vertices[i];
		}
	}
	return best;
}

static uint32_t pop(front_t *front, uint32_t *entry)
{
	uint32_t v = *entry;

	*entry = front->vertices[front->begin];
	front->vertices[front->begin++] = v;
	return v;
}

/* The end that the nodes left would share, at the price of ties so far. */
static double fair_end_sec(const grow_t *g)
{
	double markup = g->placed_sec > 0 ? g->paid_sec / g->placed_sec : 1;
	double setup_sec =
		g->tasks * g->parts->model->setup_sec * (g->rate / g->lanes);

	return ((g->work_sec + setup_sec) * markup + g->ready_work_sec) /
	       g->rate;
}

/* A long task must be seeded while there are fast, empty nodes. */
static uint32_t pick(grow_t *g, const lb_part_t *part, uint32_t misses)
{
	const lb_graph_t *graph = g->graph;
	uint32_t *entry = closest(g, &g->own);

	if (entry)
		return pop(&g->own, entry);
	while (g->longest < graph->count &&
	       graph->node_of[g->longest] != LB_NONE)
		g->longest++;
	if (g->longest == graph->count)
		return LB_NONE;
	entry = misses ? NULL : closest(g, &g->all);
	if (entry &&
	    (part->count ||
	     g->parts->model->work_sec[graph->vertices[g->longest].task] *
			     part->per_speed <
		     fair_end_sec(g) / 4))
		return *entry;
	/* After a miss, a smaller vertex may fit. */
	for (uint32_t v = g->longest + (graph->count - g->longest) /
					       (MAX_MISSES + 1) * misses,
		      stop = v + WINDOW;
	     v < graph->count && v < stop; v++)
		if (graph->node_of[v] == LB_NONE)
			return v;
	return LB_NONE;
}

static void place(grow_t *g, uint32_t v, uint32_t node, double added_sec)
{
	lb_part_t *part = &g->parts->parts[node];

	g->graph->node_of[v] = node;
	part->end_sec += added_sec;
	part->count++;
	g->placed_sec += g->graph->vertices[v].work_sec +
			 g->graph->vertices[v].size *
				 g->parts->model->setup_sec / part->per_speed;
	g->paid_sec += added_sec * part->rate;
	LB_EACH_TIE (pair, &g->graph->pairs, v) {
		if (g->graph->node_of[pair->to] == LB_NONE) {
			reach(&g->all, pair);
			reach(&g->own, pair);
		}
	}
}

static void fill(grow_t *g, uint32_t node)
{
	lb_part_t *part = &g->parts->parts[node];
	double work_sec = 0, tasks = 0;

	part->end_sec = part->ready_sec;
	part->count = 0;
	for (uint32_t misses = 0, v;
	     misses <= MAX_MISSES && (v = pick(g, part, misses)) != LB_NONE;) {
		double added_sec = lb_parts_alone_sec(g->parts, v, node) +
				   (g->graph->vertices[v].pair_sec -
				    2 * g->own.tie_sec[v]) *
					   part->per_lane;

		if (lb_parts_admit(g->parts, v, node) &&
		    (part->end_sec + added_sec / 2 <= fair_end_sec(g) ||
		     (!part->count && part->ready_sec == 0 && !misses))) {
			place(g, v, node, added_sec);
			work_sec += g->graph->vertices[v].work_sec;
			tasks += g->graph->vertices[v].size;
		} else {
			misses++;
		}
	}
	while (g->own.end)
		g->own.tie_sec[g->own.vertices[--g->own.end]] = 0;
	g->own.begin = 0;
	g->work_sec -= work_sec;
	g->tasks -= tasks;
	g->lanes -= 1 / part->per_lane;
	g->ready_work_sec -= part->ready_sec * part->rate;
	g->rate -= part->rate;
}

/* What is left over joins a partner, or any node that it may use. */
static void place_straggler(grow_t *g, uint32_t v, uint64_t *random)
{
	const lb_parts_t *p = g->parts;
	uint32_t task = g->graph->vertices[v].task, best = LB_NONE;
	uint32_t ties = lb_tie_count(&g->graph->pairs, v);
	double best_sec = INFINITY;

	for (uint32_t i = 0; i < WINDOW; i++) {
		uint32_t node = p->open[lb_random_below(random, p->open_count)];
		double end_sec;

		if (i % 2 && i / 2 < ties)
			node = g->graph->node_of[lb_ties_begin(&g->graph->pairs,
							       v)[i / 2]
							 .to];
		if (node == LB_NONE || !lb_parts_admit(p, v, node))
			continue;
		end_sec =
			p->parts[node].end_sec + lb_parts_alone_sec(p, v, node);
		if (end_sec < best_sec) {
			best_sec = end_sec;
			best = node;
		}
	}
	if (best != LB_NONE)
		p->parts[best].end_sec = best_sec;
	else if (lb_is_restricted(p->model, task))
		best = p->model->allowed[task].spans->first;
	else
		best = p->open[0];
	g->graph->node_of[v] = best;
}

static void run(grow_t *g, uint64_t *random)
{
	lb_parts_t *p = g->parts;

	p->graph = g->graph;
	for (uint32_t v = 0; v < g->graph->count; v++)
		g->graph->node_of[v] = LB_NONE;
	for (uint32_t i = 0; i < p->open_count; i++) {
		const lb_part_t *part = &p->parts[p->open[i]];

		g->ready_work_sec += part->ready_sec * part->rate;
		g->lanes += 1 / part->per_lane;
	}
	for (uint32_t i = 0; i < p->open_count; i++)
		fill(g, p->open[i]);
	for (uint32_t v = 0; v < g->graph->count; v++)
		if (g->graph->node_of[v] == LB_NONE)
			place_straggler(g, v, random);
}

int lb_grow(lb_parts_t *parts, lb_graph_t *graph, uint64_t *random)
{
	size_t count = graph->count;
	grow_t g = {.parts = parts,
		    .graph = graph,
		    .rate = parts->rate,
		    .tasks = parts->model->task_count,
		    .work_sec = parts->model->total_work_sec};
	int rc = -1;

	g.all.vertices = calloc(2 * count, sizeof(uint32_t));
	g.all.tie_sec = calloc(2 * count, sizeof(double));
	if (g.all.vertices && g.all.tie_sec) {
		g.own.vertices = g.all.vertices + count;
		g.own.tie_sec = g.all.tie_sec + count;
		run(&g, random);
		rc = 0;
	}
	free(g.all.vertices);
	free(g.all.tie_sec);
	return rc;
}
