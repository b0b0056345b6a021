/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A draft posed as a problem for the solver. Private to planner/. */

#ifndef LBHOA_CORE_PLANNER_POSED_H
#define LBHOA_CORE_PLANNER_POSED_H

#include "core/planner/draft.h"

/*
 * The solver has its own node numbers. First come the sites with lanes, by
 * falling speed, so each task may use the nodes up to some number. After them
 * come stand-ins, which no task may use, for other nodes where tasks started.
 */
typedef struct {
	lb_problem_t problem;
	uint32_t *site_of; /* by solver node, but for the stand-ins */
	uint32_t usable_count;
	uint32_t *warm; /* the last plan */

	/* What the problem points to. */
	lb_node_t *nodes;
	double *ready_sec;
	lb_anchor_t *anchors;
	lb_node_span_t *spans;
	lb_allowed_t *allowed;
	uint32_t *group;
	double *scale;
} lb_posed_t;

/*
 * posed starts zeroed, and must be cleared whether this gives 0, or -1 without
 * memory. With no usable node, there is no problem to solve.
 */
int lb_pose(const lb_draft_t *draft, lb_posed_t *posed);

void lb_posed_clear(lb_posed_t *posed);

#endif
