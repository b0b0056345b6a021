/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The open list of a best-first search. Once its memory is used, new states go
 * on a stack that is emptied first, so the search goes on depth-first.
 */

#ifndef LBHOA_CORE_SOLVER_OPEN_H
#define LBHOA_CORE_SOLVER_OPEN_H

#include "core/solver/partial.h"

/* A partial assignment: its parent's, and one more choice. */
typedef struct {
	double f_sec;
	lb_choice_t choice;
	uint32_t depth;
	uint32_t parent; /* in states */
} lb_state_t;

typedef struct {
	lb_state_t *states; /* open and closed */
	uint32_t *heap;
	size_t state_count, heap_count, capacity, max_states;
	lb_state_t *stack;
	size_t stack_count;
	bool depth_first; /* once set, it stays set */
	uint32_t taken;	  /* the last state out of the heap */
	lb_choice_t *path;
} lb_open_t;

/* Returns -1 when memory runs out; free it anyway. */
int lb_open_init(lb_open_t *open, const lb_model_t *model, size_t memory_bytes);
void lb_open_free(lb_open_t *open);

/* Adds a successor of the state last taken. */
void lb_open_add(lb_open_t *open, lb_choice_t choice, uint32_t depth,
		 double f_sec);

/*
 * Takes the state of least f, the deepest among equals, and makes partial that
 * assignment. Returns its f, or infinity if no state is below limit_sec.
 */
double lb_open_take(lb_open_t *open, lb_partial_t *partial, double limit_sec);

/* The least f of all open states; infinity if there are none. */
double lb_open_least_sec(const lb_open_t *open);

#endif
