/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tasks on lanes, with each lane's end kept up to date. Moves form a trial,
 * which is then kept or undone. A task on no lane counts as remote.
 */

#ifndef LBHOA_CORE_SOLVER_SCHEDULE_H
#define LBHOA_CORE_SOLVER_SCHEDULE_H

#include "core/solver/model.h"

#define LB_MAX_TRIAL_MOVES 64

typedef struct {
	double end_sec; /* the ready time while it is empty */
	uint32_t count;
	uint32_t head; /* one of its tasks */
	bool touched;
} lb_load_t;

/* A lane as it was before the trial. */
typedef struct {
	double end_sec;
	uint32_t count, lane;
} lb_touch_t;

typedef struct {
	const lb_model_t *model;
	uint32_t *lane_of, *node_of;
	uint32_t *next, *previous; /* each lane's ring, as last kept */
	lb_load_t *loads;
	/* The trial. */
	lb_touch_t *touches;
	uint32_t touch_count, move_count;
	struct {
		uint32_t task, from;
	} moves[LB_MAX_TRIAL_MOVES];
	double tie_change_sec; /* in what all tasks pay for pairs and anchors */
	uint64_t ticks;
} lb_schedule_t;

/* Returns -1 when memory runs out; free it anyway. */
int lb_schedule_init(lb_schedule_t *s, const lb_model_t *model);
void lb_schedule_free(lb_schedule_t *s);

/* Takes every task off its lane. */
void lb_schedule_clear(lb_schedule_t *s);

/* Takes a lane for every task, and costs them afresh. */
void lb_schedule_load(lb_schedule_t *s, const uint32_t *lane_of);

/*
 * A trial moves a task at most once, and at most LB_MAX_TRIAL_MOVES tasks. A
 * lane never ends while it has a task that may not use it: undo that trial.
 */
void lb_schedule_move(lb_schedule_t *s, uint32_t task, uint32_t lane);
void lb_schedule_keep(lb_schedule_t *s);
void lb_schedule_undo(lb_schedule_t *s);

/* Like a move, for a task with no lane whose duration is already known. */
void lb_schedule_put(lb_schedule_t *s, uint32_t task, uint32_t lane,
		     double duration_sec);

/* How long a task takes when every task is on its lane_of. */
double lb_duration_sec(const lb_model_t *model, const uint32_t *lane_of,
		       uint32_t task);

/* When a lane's last task ends; an empty lane does not count. */
static inline double lb_busy_until_sec(const lb_schedule_t *s, uint32_t lane)
{
	return s->loads[lane].count ? s->loads[lane].end_sec : 0;
}

#endif
