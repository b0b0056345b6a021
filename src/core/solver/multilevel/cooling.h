/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How hot the annealing of a graph runs, and how much imbalance it bears. */

#ifndef LBHOA_CORE_SOLVER_MULTILEVEL_COOLING_H
#define LBHOA_CORE_SOLVER_MULTILEVEL_COOLING_H

#include "core/solver/multilevel/steps.h"

/* All times but the last are work: seconds at speed 1. */
typedef struct {
	double tie_sec, vertex_sec; /* a typical cut pair, and a vertex */
	double temperature;
	double hopeless_sec; /* a move that wastes more starts no chain */
	double per_depth;    /* 1 over the depth that refine.c describes */
} lb_cooling_t;

/* Takes its units from the graph that the parts hold. */
void lb_cooling_init(lb_cooling_t *cooling, const lb_parts_t *parts);

/*
 * Sets the rest, and each node's level_sec, for how far the effort has come.
 * trials have been made so far, and best_sec is the makespan to beat.
 */
void lb_cool(lb_cooling_t *cooling, lb_parts_t *parts,
	     const lb_effort_t *effort, double trials, double best_sec);

#endif
