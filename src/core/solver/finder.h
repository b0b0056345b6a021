/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the lane that would end a task first, without a look at every lane.
 *
 * A lane ends work w at end + w / speed: a line in w. A kinetic tournament
 * keeps the lowest line as w changes, replaying only matches whose lines cross.
 */

#ifndef LBHOA_CORE_SOLVER_FINDER_H
#define LBHOA_CORE_SOLVER_FINDER_H

#include "core/solver/schedule.h"

typedef struct {
	double low_sec,
		high_sec; /* between these works, no winner below changes */
	uint32_t winner;
	uint32_t earliest; /* the lane that is free first */
} lb_match_t;

typedef struct {
	const lb_schedule_t *schedule;
	lb_match_t *matches; /* a tree from index 1, with lanes as leaves */
	double work_sec;
} lb_finder_t;

/* Returns -1 when memory runs out. */
int lb_finder_init(lb_finder_t *f, const lb_schedule_t *schedule);
void lb_finder_free(lb_finder_t *f);

/* Reads every lane's end. Ask for work in order, starting near work_sec. */
void lb_finder_reset(lb_finder_t *f, double work_sec);

/* Keeps the schedule's trial, and takes note of the lanes that it changed. */
void lb_finder_keep(lb_finder_t *f, lb_schedule_t *schedule);

/* Of the lanes that a task may use, the one that would end work_sec first. */
uint32_t lb_finder_best(lb_finder_t *f, uint32_t task, double work_sec);

/* Of equally good lanes these return the first. */
uint32_t lb_finder_earliest(const lb_finder_t *f);
uint32_t lb_finder_earliest_on(const lb_finder_t *f, uint32_t node);

#endif
