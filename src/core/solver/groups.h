/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers tied tasks into groups, which grow level by level. */

#ifndef LBHOA_CORE_SOLVER_GROUPS_H
#define LBHOA_CORE_SOLVER_GROUPS_H

#include "core/solver/model.h"

/* A group goes by the number of its first task. */
typedef struct {
	const lb_model_t *model;
	uint32_t count;
	lb_keyed_t *order; /* the groups, by falling work */
	uint32_t *group_of;
	uint32_t *next;	  /* a group's tasks by falling work, then LB_NONE */
	double *work_sec; /* of each group */
	bool whole;	  /* no pair is left between groups */
	/* Scratch for merging. */
	uint32_t *joined, *near;
	double *tie_sec;
} lb_groups_t;

/* Each task starts alone. Returns -1 when memory runs out; free it anyway. */
int lb_groups_init(lb_groups_t *g, const lb_model_t *model);
void lb_groups_free(lb_groups_t *g);

/* Joins groups to their closest neighbours, up to max_work_sec in a group. */
void lb_groups_merge(lb_groups_t *g, double max_work_sec);

#endif
