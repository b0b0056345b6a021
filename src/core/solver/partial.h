/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A partial assignment, which grows and shrinks by one task at a time. */

#ifndef LBHOA_CORE_SOLVER_PARTIAL_H
#define LBHOA_CORE_SOLVER_PARTIAL_H

#include "core/solver/model.h"

typedef struct {
	uint32_t task, lane;
} lb_choice_t;

typedef struct {
	const lb_model_t *model;
	uint32_t depth;
	lb_choice_t *path;
	uint32_t *lane_of; /* LB_NONE while unassigned */
	/* By lane. A pair counts only once both of its tasks are assigned. */
	double *end_sec;
	uint32_t *count;
	/* Earlier ends, so that going back leaves no rounding behind. */
	lb_keyed_t *trail;
	uint32_t *trail_size; /* by depth */
} lb_partial_t;

/* Returns -1 when memory runs out; free it anyway. */
int lb_partial_init(lb_partial_t *p, const lb_model_t *model);
void lb_partial_free(lb_partial_t *p);

void lb_partial_assign(lb_partial_t *p, lb_choice_t choice);

/* Takes back every choice after the first depth. */
void lb_partial_retract(lb_partial_t *p, uint32_t depth);

#endif
