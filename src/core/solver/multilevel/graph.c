/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/multilevel/graph.h"

#include <stdlib.h>

static lb_graph_t *new_graph(uint32_t count, lb_graph_t *finer)
{
	lb_graph_t *graph = calloc(1, sizeof(*graph));

	if (!graph)
		return NULL;
	graph->count = count;
	graph->finer = finer;
	graph->vertices = calloc(count + 1, sizeof(lb_vertex_t));
	graph->node_of = calloc(2 * (size_t) count + 1, sizeof(uint32_t));
	if (!graph->vertices || !graph->node_of) {
		lb_graph_free(graph);
		return NULL;
	}
	graph->parent = graph->node_of + count;
	return graph;
}

lb_graph_t *lb_graph_free(lb_graph_t *graph)
{
	lb_graph_t *finer = graph ? graph->finer : NULL;

	if (!graph)
		return NULL;
	if (finer) {
		free(graph->pairs.first);
		free(graph->pairs.ties);
		free(graph->anchors.first);
		free(graph->anchors.ties);
	}
	free(graph->vertices);
	free(graph->node_of);
	free(graph);
	return finer;
}

lb_graph_t *lb_graph_of_tasks(const lb_model_t *model)
{
	lb_graph_t *graph = new_graph(model->task_count, NULL);

	if (!graph)
		return NULL;
	graph->pairs = model->pairs;
	graph->anchors = model->anchors;
	for (uint32_t t = 0; t < model->task_count; t++) {
		double pair_sec = 0;

		LB_EACH_TIE (pair, &model->pairs, t)
			pair_sec += pair->cost_sec;
		graph->vertices[t] =
			(lb_vertex_t){model->work_sec[t], pair_sec, 1, t};
	}
	return graph;
}

/* Numbers the clusters by their first vertices, and chains their members. */
static uint32_t number_clusters(lb_graph_t *fine, uint32_t *first,
				uint32_t *next)
{
	uint32_t count = 0;

	for (uint32_t v = 0; v < fine->count; v++)
		first[v] = next[v] = LB_NONE;
	for (uint32_t v = 0; v < fine->count; v++) {
		uint32_t *number = &next[fine->parent[v]];

		if (*number == LB_NONE)
			*number = count++;
		fine->parent[v] = *number;
	}
	for (uint32_t v = fine->count; v--;) {
		next[v] = first[fine->parent[v]];
		first[fine->parent[v]] = v;
	}
	return count;
}

static int make_room(lb_ties_t *ties, uint32_t count, uint32_t most)
{
	ties->first = calloc(count + 1, sizeof(uint32_t));
	ties->ties = malloc((most + 1) * sizeof(lb_tie_t));
	return ties->first && ties->ties ? 0 : -1;
}

/* sum_sec is all 0 before and after. The loops have no branch to mispredict. */
static void gather(lb_graph_t *graph, uint32_t cluster, uint32_t member,
		   const uint32_t *next, double *sum_sec)
{
	const lb_graph_t *fine = graph->finer;
	lb_vertex_t *vertex = &graph->vertices[cluster];
	lb_tie_t *begin = graph->pairs.ties + graph->pairs.first[cluster];
	lb_tie_t *end = begin;
	uint32_t anchors = graph->anchors.first[cluster];

	vertex->task = fine->vertices[member].task;
	graph->node_of[cluster] = fine->node_of[member];
	sum_sec[cluster] = 1;
	for (uint32_t v = member; v != LB_NONE; v = next[v]) {
		vertex->work_sec += fine->vertices[v].work_sec;
		vertex->size += fine->vertices[v].size;
		LB_EACH_TIE (pair, &fine->pairs, v) {
			uint32_t to = fine->parent[pair->to];

			end->to = to;
			end += !(sum_sec[to] > 0);
			sum_sec[to] += pair->cost_sec;
		}
		LB_EACH_TIE (anchor, &fine->anchors, v)
			graph->anchors.ties[anchors++] = *anchor;
	}
	sum_sec[cluster] = 0;
	for (lb_tie_t *pair = begin; pair < end; pair++) {
		/* NOLINTNEXTLINE(*.ArraySubscript): set before end passed it */
		pair->cost_sec = sum_sec[pair->to];
		vertex->pair_sec += pair->cost_sec;
		sum_sec[pair->to] = 0;
	}
	graph->pairs.first[cluster + 1] = (uint32_t) (end - graph->pairs.ties);
	graph->anchors.first[cluster + 1] = anchors;
}

lb_graph_t *lb_graph_contract(lb_graph_t *fine)
{
	uint32_t *first = malloc(2 * sizeof(*first) * fine->count);
	uint32_t *next = first ? first + fine->count : NULL;
	uint32_t count = first ? number_clusters(fine, first, next) : 0;
	double *sum_sec = calloc(count + 1, sizeof(*sum_sec));
	lb_graph_t *graph = first && sum_sec ? new_graph(count, fine) : NULL;

	if (graph &&
	    (make_room(&graph->pairs, count, fine->pairs.first[fine->count]) ||
	     make_room(&graph->anchors, count,
		       fine->anchors.first[fine->count]))) {
		lb_graph_free(graph);
		graph = NULL;
	}
	for (uint32_t c = 0; graph && c < count; c++)
		gather(graph, c, first[c], next, sum_sec);
	free(first);
	free(sum_sec);
	return graph;
}
