/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each recent array's first plan beside what then ran, and the planner's
 * totals, in the flat file that sched/lbhoa writes and lbhoad reads. Only
 * SlurmUser can read it. Links only libc and libm.
 */

#ifndef LBHOA_FORMATS_PLAN_FILE_H
#define LBHOA_FORMATS_PLAN_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

/* In StateSaveLocation. */
#define LB_PLAN_FILE "lbhoa.plans"
#define LB_MAX_PLAN_FILE_BYTES ((size_t) 16 << 20)
/* Of a larger array, the tasks planned to start first are listed. */
#define LB_PLAN_FILE_TASKS 1000

/* Times are since the epoch, and 0 for what is not known or yet to happen. */
typedef struct {
	const char *node; /* "" for none */
	double start_sec, end_sec;
} lb_stay_t;

typedef struct {
	uint32_t index;
	lb_stay_t planned, ran;
	bool failed;
} lb_filed_task_t;

typedef struct {
	uint32_t array_id, uid;
	uint32_t planned_count; /* tasks in the plan, listed or not */
	bool enforced;
	/* Without this, the plan's times are only in proportion. */
	bool timed;
	double planned_sec; /* when */
	double predicted_end_sec;
	double ended_sec; /* 0 until its last task has */
	lb_filed_task_t *tasks;
	size_t task_count;
} lb_filed_plan_t;

/* Since slurmctld started. */
typedef struct {
	double plan_count, plan_cpu_sec; /* first plans and later ones */
	/* The solver's makespan over its lower bound, less 1. */
	double gap_count, gap_sum;
	/* Ended arrays with a timed plan: from it to the array's end. */
	double ended_count, predicted_sec, actual_sec;
	double error_sec; /* the sum of each one's absolute difference */
} lb_plan_totals_t;

/* One block of memory when parsed: free() releases it. */
typedef struct {
	double written_sec;
	lb_plan_totals_t totals;
	lb_filed_plan_t *plans;
	size_t plan_count;
} lb_plan_file_t;

/* The file's content, to free(); NULL without memory. */
char *lb_plan_file_format(const lb_plan_file_t *file);

/* Returns NULL with err set for a truncated, foreign or newer file. */
lb_plan_file_t *lb_plan_file_parse(const char *text, size_t len,
				   lb_error_t *err);

#endif
