/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What is known of one job array from one plan to the next: its tasks, where
 * they stand, and how long they are likely to take.
 *
 * Times are seconds on the caller's steady clock. Nodes are the caller's
 * numbers, the same ones as in lb_cluster_t.
 */

#ifndef LBHOA_CORE_PLANNER_ARRAY_H
#define LBHOA_CORE_PLANNER_ARRAY_H

#include <stdbool.h>

#include "core/problem.h"

/* What Slurm needs to launch a task and to clear up after it. */
#define LB_SETUP_SEC 0.1

typedef enum {
	LB_TASK_AWAY, /* not ours to plan: held, requeued, suspended, unseen */
	LB_TASK_PENDING,
	LB_TASK_RUNNING,
	LB_TASK_COMPLETED,
	LB_TASK_FAILED /* ended, but its run time says nothing of its work */
} lb_task_state_t;

typedef struct {
	uint32_t index; /* in the job array */
	lb_task_state_t state;
	uint32_t node;	       /* where it runs or ran, or LB_NO_NODE */
	uint32_t planned_node; /* in the last plan, or LB_NO_NODE */
	double work;	       /* in the user's unit */
	double speed;	       /* of its node when it started */
	double start_sec, end_sec;
} lb_task_t;

/* How work turns into seconds. */
typedef struct {
	double sec_per_work;
	double assumed_sec_per_work; /* before running tasks are allowed for */
	double spread;		     /* of log(run time / estimate) */
	bool measured;		     /* at least one task has completed */
} lb_scale_t;

/* How long the array has passed over free nodes: patience.h. */
typedef struct {
	double waited_sec;
	double waited_on_others_sec;
	double others_budget_sec; /* 0 until it first waits on other jobs */
	double counted_to_sec;
	bool counting, counting_others;
	/* Plans in a row whose starts Slurm refused, with no start between. */
	uint32_t balk_count, pending_at_balk;
	double balked_sec;
} lb_patience_t;

/* A node on which the plan's starts do not happen: patience.h. */
typedef struct {
	double due_sec;	   /* since when a start is due here; NAN if none */
	double balked_sec; /* when the node was given up; NAN if it is not */
	uint64_t occupants;
} lb_promise_t;

typedef struct {
	lb_task_t *tasks; /* by ascending index */
	uint32_t task_count;
	uint32_t *most_work_first; /* positions in tasks; equal ones ascend */
	lb_pair_t *pairs;
	size_t pair_count;
	/* Task k's are in pairs_of, from first_pair[k] to the next task's. */
	uint32_t *first_pair, *pairs_of;
	bool has_work; /* false: all tasks are taken to be equal */
	lb_scale_t scale;
	lb_patience_t patience;
	lb_promise_t *promises; /* one for each node */
	uint32_t node_count;
	bool stuck; /* a start was long overdue, and none has happened since */
} lb_array_t;

/* Copies its arguments. work may be NULL. Returns NULL without memory. */
lb_array_t *lb_array_create(const uint32_t *indices, uint32_t count,
			    const double *work, const lb_pair_t *pairs,
			    size_t pair_count);

void lb_array_free(lb_array_t *array);

/* In place of what it had; NULL makes all tasks equal. */
void lb_array_set_work(lb_array_t *array, const double *work);

/* NULL if the array has no such index. */
lb_task_t *lb_array_task(const lb_array_t *array, uint32_t index);

/*
 * The nodes have new numbers: forget all that names one. Must precede the
 * first plan. Returns 0, or -1 without memory.
 */
int lb_array_renumber(lb_array_t *array, uint32_t node_count);

/* Record a start or an end; a repeat for the same run changes nothing. */
void lb_array_start(lb_array_t *array, lb_task_t *task, uint32_t node,
		    double speed, double at_sec);
void lb_array_end(lb_task_t *task, bool completed, double at_sec);

uint32_t lb_array_count(const lb_array_t *array, lb_task_state_t state);

/*
 * What task k would pay on the node for its pairs, with each partner where it
 * has started or, if it is pending, where it is planned.
 */
double lb_array_pair_sec(const lb_array_t *array, const lb_links_t *links,
			 uint32_t k, uint32_t node);

#endif
