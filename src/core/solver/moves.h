/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The changes that local search tries on a full schedule. */

#ifndef LBHOA_CORE_SOLVER_MOVES_H
#define LBHOA_CORE_SOLVER_MOVES_H

#include "core/solver/random.h"
#include "core/solver/search.h"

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
