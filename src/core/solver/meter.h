/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shares out a budget of time and steps among the stages of a search. */

#ifndef LBHOA_CORE_SOLVER_METER_H
#define LBHOA_CORE_SOLVER_METER_H

#include "core/solver/solver.h"

/* A tick is a look at one lane or pair; a step is about one move tried. */
#define LB_TICKS_PER_STEP 16

typedef struct {
	double (*now_sec)(void);
	double read_sec; /* the clock's last reading */
	double deadline_sec, max_ticks;
	uint64_t ticks, next_read_ticks;
	struct {
		double start_sec, stop_sec, start_ticks, stop_ticks;
		bool over;
	} stage;
} lb_meter_t;

void lb_meter_init(lb_meter_t *meter, const lb_solve_options_t *options);

/* Reads the clock. It stands at 0 when there is none. */
double lb_meter_now_sec(lb_meter_t *meter);

/* Starts a stage with a share of what is left, and at most max_ticks. */
void lb_meter_stage(lb_meter_t *meter, double share, double max_ticks);

/* A meter whose whole budget is what is left of this one's stage. */
lb_meter_t lb_meter_within(const lb_meter_t *meter);

/* About how many ticks the stage has in all. */
double lb_meter_stage_ticks(const lb_meter_t *meter);

/* Counts work. Returns false once the stage is over. */
bool lb_meter_spend(lb_meter_t *meter, uint64_t ticks);

/* How much of the stage is used, from 0 to 1. */
double lb_meter_progress(const lb_meter_t *meter);

/* Whether the time, or either budget, of the whole search is used up. */
bool lb_meter_late(lb_meter_t *meter);
bool lb_meter_spent(lb_meter_t *meter);

#endif
