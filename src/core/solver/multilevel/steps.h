/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of a multilevel search. They return -1 when memory runs out. */

#ifndef LBHOA_CORE_SOLVER_MULTILEVEL_STEPS_H
#define LBHOA_CORE_SOLVER_MULTILEVEL_STEPS_H

#include "core/solver/meter.h"
#include "core/solver/multilevel/parts.h"

/* Gives each of the graph's vertices a node, from nothing. */
int lb_grow(lb_parts_t *parts, lb_graph_t *graph, uint64_t *random);

typedef struct {
	lb_meter_t *meter; /* its stage is the budget */
	uint64_t *random;
	double heat;	  /* how far to stray; 1 is usual */
	double looseness; /* how much imbalance to bear meanwhile; 1 is usual */
	double bound_sec; /* there is no use in ending before this */
} lb_effort_t;

/* Improves the graph's nodes. The finest graph is left at the best seen. */
int lb_refine(lb_parts_t *parts, lb_graph_t *graph, const lb_effort_t *effort);

#endif
