/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The best plan that a local search has passed through, kept at a cost that
 * grows with the moves made and not with the plan. Items are on places: tasks
 * on lanes, or vertices on nodes.
 */

#ifndef LBHOA_CORE_SOLVER_RECORD_H
#define LBHOA_CORE_SOLVER_RECORD_H

#include "core/solver/random.h"
#include "core/solver/search.h"

typedef struct {
	double limit_sec; /* a better plan ends before this */
	/* The places that keep the present plan from being better. */
	uint32_t *late, *late_index, late_count;
	/* Each item's place in the best plan, and the items moved since. */
	uint32_t *best, *moved, moved_count;
	bool *has_moved;
} lb_record_t;

/* Returns -1 when memory runs out; free it anyway. */
int lb_record_init(lb_record_t *r, const uint32_t *place_of,
		   uint32_t item_count, uint32_t place_count);
void lb_record_free(lb_record_t *r);

/* Takes the present plan as the best. Then note each place's end again. */
void lb_record_take(lb_record_t *r, const uint32_t *place_of,
		    double makespan_sec);

/* Takes a schedule as the best, and notes the ends of its lanes. */
void lb_record_schedule(lb_record_t *r, const lb_schedule_t *s);

/* Keeps the schedule's trial, and follows it. Returns the ticks spent. */
uint32_t lb_record_keep(lb_record_t *r, lb_schedule_t *s);

/* One of the late places, of which there must be some. */
static inline uint32_t lb_record_pick_late(const lb_record_t *r,
					   uint64_t *random)
{
	return r->late[lb_random_below(random, r->late_count)];
}

static inline void lb_record_move(lb_record_t *r, uint32_t item)
{
	if (!r->has_moved[item])
		r->moved[r->moved_count++] = item;
	r->has_moved[item] = true;
}

static inline void lb_record_end(lb_record_t *r, uint32_t place, double end_sec)
{
	bool is_late = end_sec >= r->limit_sec;
	uint32_t index = r->late_index[place];

	if (is_late && index == LB_NONE) {
		r->late_index[place] = r->late_count;
		r->late[r->late_count++] = place;
	} else if (!is_late && index != LB_NONE) {
		r->late[index] = r->late[--r->late_count];
		r->late_index[r->late[index]] = index;
		r->late_index[place] = LB_NONE;
	}
}

#endif
