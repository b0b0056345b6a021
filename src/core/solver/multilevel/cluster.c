/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers vertices with strong ties into small clusters. */

#include <float.h>
#include <stdlib.h>

#include "core/solver/multilevel/graph.h"
#include "core/solver/random.h"

/* What a cluster may gain in one level, in mean vertices. */
#define STEP_VERTICES 5.85
#define RATING_NOISE 0.09
#define WEAKEST_TIE_SHARE 0.24

typedef struct {
	double work_sec;
	double lightest_sec; /* the work of all its vertices but the heaviest */
	double tie_sec;	     /* to the vertex that is choosing */
	uint32_t size;	     /* in vertices; 0 if its own has left */
} cluster_t;

typedef struct {
	lb_graph_t *graph;
	const lb_model_t *model;
	const uint32_t *const *sides;
	cluster_t *clusters;
	uint32_t *near;
	double step_sec, max_work_sec;
} choice_t;

static double lightest_sec(const cluster_t *cluster, double work_sec)
{
	return lb_min(cluster->lightest_sec + work_sec, cluster->work_sec);
}

/* A heavy vertex may still take in light ones, or they would stay alone. */
static bool may_join(const choice_t *c, uint32_t v, uint32_t to)
{
	const lb_vertex_t *vertex = &c->graph->vertices[v];
	uint32_t task = c->graph->vertices[to].task;
	double light_sec = lightest_sec(&c->clusters[to], vertex->work_sec);
	double work_sec = c->clusters[to].work_sec + vertex->work_sec;

	return light_sec <= c->step_sec &&
	       (work_sec <= c->max_work_sec || light_sec < work_sec / 16) &&
	       (!c->sides[0] ||
		(c->sides[0][vertex->task] == c->sides[0][task] &&
		 c->sides[1][vertex->task] == c->sides[1][task])) &&
	       lb_same_allowed(c->model, vertex->task, task);
}

/*
 * Light clusters are preferred, which keeps them compact. A vertex waits for a
 * later level rather than settle for a tie far weaker than its best.
 */
static uint32_t choose(choice_t *c, uint32_t v, uint64_t *random)
{
	uint32_t count = 0, best = LB_NONE;
	double strongest_sec = 0, best_rating = 0, best_sec = 0;

	LB_EACH_TIE (pair, &c->graph->pairs, v) {
		uint32_t to = c->graph->parent[pair->to];

		c->near[count] = to;
		count += !(c->clusters[to].tie_sec > 0);
		c->clusters[to].tie_sec += pair->cost_sec;
	}
	for (uint32_t i = 0; i < count; i++) {
		cluster_t *cluster = &c->clusters[c->near[i]];
		double rating = cluster->tie_sec *
				(1 + RATING_NOISE * lb_random_share(random)) /
				(cluster->work_sec / c->step_sec + 1);

		if (rating > best_rating && may_join(c, v, c->near[i])) {
			best_rating = rating;
			best_sec = cluster->tie_sec;
			best = c->near[i];
		}
		strongest_sec = lb_max(strongest_sec, cluster->tie_sec);
		cluster->tie_sec = 0;
	}
	return best_sec >= strongest_sec * WEAKEST_TIE_SHARE ? best : LB_NONE;
}

static uint32_t join_all(choice_t *c, uint32_t *order, uint64_t *random)
{
	lb_graph_t *graph = c->graph;
	uint32_t count = graph->count;

	for (uint32_t v = 0; v < graph->count; v++) {
		uint32_t place = lb_random_below(random, v + 1);

		order[v] = order[place];
		order[place] = graph->parent[v] = v;
		c->clusters[v].work_sec = graph->vertices[v].work_sec;
		c->clusters[v].size = 1;
	}
	for (uint32_t i = 0; i < graph->count; i++) {
		uint32_t v = order[i];
		uint32_t to = c->clusters[v].size == 1 ? choose(c, v, random)
						       : LB_NONE;
		double work_sec = graph->vertices[v].work_sec;

		if (to == LB_NONE)
			continue;
		c->clusters[to].lightest_sec =
			lightest_sec(&c->clusters[to], work_sec);
		c->clusters[to].work_sec += work_sec;
		c->clusters[to].size++;
		c->clusters[v].size = 0;
		graph->parent[v] = to;
		count--;
	}
	return count;
}

uint32_t lb_cluster(lb_graph_t *graph, const lb_model_t *model,
		    const uint32_t *const sides[2], double max_work_sec,
		    uint64_t *random)
{
	choice_t c = {.graph = graph,
		      .model = model,
		      .sides = sides,
		      .step_sec = STEP_VERTICES *
				  lb_max(model->total_work_sec, FLT_MIN) /
				  graph->count,
		      .max_work_sec = max_work_sec};
	uint32_t count = 0;

	c.clusters = calloc(graph->count, sizeof(*c.clusters));
	c.near = calloc(2 * (size_t) graph->count, sizeof(*c.near));
	if (c.clusters && c.near)
		count = join_all(&c, c.near + graph->count, random);
	free(c.clusters);
	free(c.near);
	return count;
}
