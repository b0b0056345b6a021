/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tasks as a graph, and ever coarser graphs whose vertices are clusters. */

#ifndef LBHOA_CORE_SOLVER_MULTILEVEL_GRAPH_H
#define LBHOA_CORE_SOLVER_MULTILEVEL_GRAPH_H

#include "core/solver/model.h"

typedef struct {
	double work_sec;
	double pair_sec; /* the cost of all its pairs with other vertices */
	uint32_t size;	 /* in tasks, which may all use the same nodes */
	uint32_t task;	 /* the longest of them */
} lb_vertex_t;

typedef struct lb_graph {
	uint32_t count;
	lb_vertex_t *vertices; /* in the order of their longest tasks */
	lb_ties_t pairs, anchors;
	uint32_t *node_of;
	uint32_t *parent;	/* each vertex's cluster in the coarser graph */
	struct lb_graph *finer; /* NULL if the vertices are the tasks */
} lb_graph_t;

/* These return NULL when memory runs out. The model must outlive the graph. */
lb_graph_t *lb_graph_of_tasks(const lb_model_t *model);

/* Makes a vertex of each cluster: of the vertices with the same parent. */
lb_graph_t *lb_graph_contract(lb_graph_t *fine);

/* Frees one level, and returns the finer one. */
lb_graph_t *lb_graph_free(lb_graph_t *graph);

/*
 * Sets each vertex's parent to a vertex that stands for its cluster, and
 * returns the number of clusters, or 0 when memory runs out. A cluster stays
 * near max_work_sec at most. sides are two plans, each a node for every task,
 * or both NULL: what either has apart stays apart.
 */
uint32_t lb_cluster(lb_graph_t *graph, const lb_model_t *model,
		    const uint32_t *const sides[2], double max_work_sec,
		    uint64_t *random);

#endif
