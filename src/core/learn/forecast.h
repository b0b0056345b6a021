/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The work of a user's next job, from those of theirs that are most like it. */

#ifndef LBHOA_CORE_LEARN_FORECAST_H
#define LBHOA_CORE_LEARN_FORECAST_H

#include "core/learn/past.h"

#define LB_RECENT_JOBS 128

/* What is known of a job before it runs. Unknown figures are 0. */
typedef struct {
	uint64_t name;
	double submit_sec;
	double limit_sec, memory_mb;
	uint32_t cpus;
} lb_ask_t;

typedef struct {
	lb_ask_t ask;
	double work_sec; /* on a node of speed 1 */
	bool completed;
} lb_example_t;

/* One user's jobs in the order of their ends. All zero to begin with. */
typedef struct {
	lb_example_t jobs[LB_RECENT_JOBS];
	uint32_t count;
} lb_recent_t;

lb_ask_t lb_ask_of(const lb_past_t *run);

/* A flood of like jobs pushes out its own kind first. */
void lb_recent_add(lb_recent_t *recent, const lb_past_t *run, double speed);

/*
 * The median work of a job that has done done_sec of it, and would take at most
 * its time limit at that speed. NAN if no earlier job got that far.
 */
double lb_forecast_sec(const lb_recent_t *recent, const lb_ask_t *ask,
		       double done_sec, double speed);

#endif
