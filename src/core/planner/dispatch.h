/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A plan in the form that is followed: a queue of tasks for each node. */

#ifndef LBHOA_CORE_PLANNER_DISPATCH_H
#define LBHOA_CORE_PLANNER_DISPATCH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint32_t node;
	uint32_t first, end; /* its part of lb_dispatch_t.order */
	bool unweighed; /* other jobs hold it for longer than the plan looks */
	bool too_slow;	/* for some task to end within the time limit */
	/* Were it free now, the array's own nodes would still end all sooner.
	 */
	bool needless;
} lb_queue_t;

/* One block of memory: free() releases it. Tasks go by their array index. */
typedef struct {
	/*
	 * The nodes that the plan weighed, fastest first. With strict set, one
	 * whose queue is empty is declined; any other node may take a spare.
	 */
	lb_queue_t *queues;
	uint32_t queue_count;
	bool strict;

	uint32_t *order;  /* the queues' tasks */
	uint32_t *spares; /* the same tasks, least work first */
	uint32_t task_count;

	double makespan_sec; /* from now, running tasks included */
	double gap; /* of that over its lower bound, less 1; NAN if unknown */
	bool timed; /* makespan_sec is a credible forecast */
	bool declining;	   /* a node with room now gets no task */
	uint64_t declined; /* changes when those nodes or their jobs do */
	/* Since when starts have been due: the latest, or NAN if none is. */
	double due_sec;
} lb_dispatch_t;

#endif
