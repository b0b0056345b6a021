/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The changes that local search tries on a full schedule. */

#ifndef LBHOA_CORE_SOLVER_MOVES_H
#define LBHOA_CORE_SOLVER_MOVES_H

#include "core/solver/search.h"

/* The high half of a 64-bit linear congruential generator (Knuth's). */
static inline uint32_t lb_random_below(uint64_t *state, uint32_t count)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t) (((*state >> 32) * count) >> 32);
}

/* Each of a lane's tasks in turn, or LB_NONE if it has none. */
static inline uint32_t lb_next_on_lane(lb_schedule_t *s, uint32_t lane)
{
	lb_load_t *load = &s->loads[lane];

	if (load->head != LB_NONE)
		load->head = s->next[load->head];
	return load->head;
}

/* The node of one of a task's partners or, counting on, of its anchors. */
static inline uint32_t lb_tied_node(const lb_schedule_t *s, uint32_t task,
				    uint32_t index)
{
	uint32_t pairs = lb_tie_count(&s->model->pairs, task);

	if (index < pairs)
		return s->node_of[lb_ties_begin(&s->model->pairs, task)[index]
					  .to];
	return lb_ties_begin(&s->model->anchors, task)[index - pairs].to;
}

/* Starts a trial around the task. It may come out empty. */
void lb_try_random_move(lb_schedule_t *s, uint32_t task, uint64_t *random);

#endif
