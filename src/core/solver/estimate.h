/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The estimate f of a partial assignment: no way to complete it that ends
 * before the limit ends before f. The paper charges a task for partners not yet
 * assigned, which can overestimate; here they cost only what they must.
 */

#ifndef LBHOA_CORE_SOLVER_ESTIMATE_H
#define LBHOA_CORE_SOLVER_ESTIMATE_H

#include "core/solver/partial.h"

/* What the unassigned tasks mean for one lane. */
typedef struct {
	double owed_sec;  /* the least that they add to its pairs or its load */
	double least_sec; /* the shortest of those that fit */
	double tie_sec;	  /* scratch: one task's pairs with this lane */
	bool has_partner; /* one of them is paired with a task here */
} lb_outlook_t;

typedef struct {
	double tie_sec, pair_sec; /* scratch: one task's ties with this node */
	bool has_tie;		  /* an unassigned task is tied to it */
	bool in_use;
	uint32_t twin; /* the last node before it with the same lanes */
} lb_node_outlook_t;

typedef struct {
	const lb_partial_t *partial;
	double limit_sec, open_pair_weight;
	double *added_sec; /* by task, then lane; infinite if it does not fit */
	lb_outlook_t *lanes;
	lb_node_outlook_t *nodes;
	bool has_open_pair; /* of two unassigned tasks */
	/* Where to branch: a task, and its lanes in lb_successors(). */
	uint32_t task, first_lane;
	uint64_t ticks;
} lb_estimator_t;

/*
 * In choosing the next task, a second of its pairs with unassigned tasks counts
 * as pair_weight seconds of running. Returns -1 when memory runs out; free it
 * anyway.
 */
int lb_estimator_init(lb_estimator_t *e, const lb_partial_t *partial,
		      double pair_weight);
void lb_estimator_free(lb_estimator_t *e);

/* Returns f, which is limit_sec or more if no completion ends before that. */
double lb_estimate_sec(lb_estimator_t *e, double limit_sec);

/*
 * After an estimate below the limit: lists the lanes to try for e->task, each
 * keyed by the task's end there. Of lanes that are alike it lists one.
 */
uint32_t lb_successors(const lb_estimator_t *e, lb_keyed_t *lanes);

#endif
