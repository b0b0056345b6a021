/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A graph's vertices on nodes. A node's lanes are pooled: its end is the one
 * that they would share if its tasks could be cut anywhere.
 */

#ifndef LBHOA_CORE_SOLVER_MULTILEVEL_PARTS_H
#define LBHOA_CORE_SOLVER_MULTILEVEL_PARTS_H

#include "core/solver/multilevel/graph.h"

typedef struct {
	double end_sec;
	double per_speed, per_lane; /* 1 over its speed, and over its lanes */
	double rate;	  /* work done in a second; 0 if it is ready too late */
	double ready_sec; /* the mean of its lanes */
	double level_sec; /* for the search: an end below this costs nothing */
	uint32_t count, head; /* of its ring of vertices */
} lb_part_t;

typedef struct {
	const lb_model_t *model;
	lb_graph_t *graph;
	lb_part_t *parts;	    /* one for each node */
	uint32_t *open, open_count; /* nodes with a rate, by group and speed */
	uint32_t *next, *previous;
	double horizon_sec; /* no task may end after this */
	double rate;	    /* of all nodes */
	bool plain;	    /* see lb_is_plain() */
} lb_parts_t;

/* What a move adds to the ends of its two nodes, and to the work of others. */
typedef struct {
	double from_sec, to_sec, others_sec;
} lb_shift_t;

/* Returns -1 when memory runs out; free it anyway. */
int lb_parts_init(lb_parts_t *p, const lb_model_t *model, double horizon_sec);
void lb_parts_free(lb_parts_t *p);

/* Takes a graph with a node for each vertex, and costs it afresh. */
void lb_parts_load(lb_parts_t *p, lb_graph_t *graph);

bool lb_parts_admit(const lb_parts_t *p, uint32_t v, uint32_t node);

/* What a vertex adds to a node's end, but for its pairs. */
double lb_parts_alone_sec(const lb_parts_t *p, uint32_t v, uint32_t node);

lb_shift_t lb_parts_shift_any(const lb_parts_t *p, uint32_t v, uint32_t to);

/* Most of a search's time is spent here. */
static inline lb_shift_t lb_parts_shift(const lb_parts_t *p, uint32_t v,
					uint32_t to)
{
	static const double share[] = {0, 2};
	const lb_graph_t *graph = p->graph;
	const lb_vertex_t *vertex = &graph->vertices[v];
	uint32_t from = graph->node_of[v];
	double from_sec, to_sec;

	if (!p->plain)
		return lb_parts_shift_any(p, v, to);
	from_sec = to_sec =
		vertex->pair_sec + vertex->size * p->model->setup_sec;
	LB_EACH_TIE (pair, &graph->pairs, v) {
		uint32_t node = graph->node_of[pair->to];

		from_sec -= pair->cost_sec * share[node == from];
		to_sec -= pair->cost_sec * share[node == to];
	}
	return (lb_shift_t){
		-from_sec - vertex->work_sec * p->parts[from].per_speed,
		to_sec + vertex->work_sec * p->parts[to].per_speed, 0};
}

/* Makes the move whose shift was found last, with nothing moved since. */
void lb_parts_move(lb_parts_t *p, uint32_t v, uint32_t to, lb_shift_t shift);

/* Each of a node's vertices in turn, or LB_NONE if it has none. */
static inline uint32_t lb_parts_next(lb_parts_t *p, uint32_t node)
{
	lb_part_t *part = &p->parts[node];

	if (part->head != LB_NONE)
		part->head = p->next[part->head];
	return part->head;
}

#endif
