/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The work of an array's tasks, from its earlier runs: doc/learning.md. */

#ifndef LBHOA_CORE_LEARN_WORK_H
#define LBHOA_CORE_LEARN_WORK_H

#include "core/learn/paces.h"

typedef struct {
	uint32_t index;
	double work_sec; /* on a node of speed 1 */
} lb_task_work_t;

typedef struct {
	lb_task_work_t *tasks; /* by index; to free() */
	size_t count;
	uint32_t run_count; /* of the array, that it rests on */
	bool erratic;	    /* each run of the name is other work: no tasks */
} lb_work_t;

/*
 * runs are one user's with one name; it reorders them. Returns 0, or -1 without
 * memory.
 */
int lb_work_learn(lb_work_t *work, lb_past_t *runs, size_t count,
		  const lb_paces_t *paces);

/*
 * Fills work_sec for these ascending indices, with the median for those that
 * are new. Returns false if most are: that is another array.
 */
bool lb_work_apply(const lb_work_t *work, const uint32_t *indices,
		   uint32_t count, double *work_sec);

#endif
