/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The limits on an array's waiting. A plan may pass over a free node for a
 * better one; these make sure that a wrong forecast cannot do so for long.
 * Re-planning resets none of them.
 */

#ifndef LBHOA_CORE_PLANNER_PATIENCE_H
#define LBHOA_CORE_PLANNER_PATIENCE_H

#include "core/planner/array.h"

typedef struct {
	bool declining;	      /* the plan passes over a free node */
	bool on_own_schedule; /* only for its own tasks, all on time */
	bool on_others;	      /* for a lane that another job holds */
	/* What a task would take on a free node; 0 if all are too slow. */
	double declined_sec;
} lb_wait_t;

/* Charge the time since the last plan. */
void lb_patience_count(lb_patience_t *patience, double now_sec);

/* Say what the new plan waits for. */
void lb_patience_note(lb_array_t *array, const lb_wait_t *wait);

bool lb_may_decline(const lb_patience_t *patience, double max_wait_sec);

/* A lane that other jobs hold for longer than this is left out of the plan. */
double lb_others_horizon_sec(const lb_array_t *array, double max_wait_sec);

/*
 * Whether to leave the node out because Slurm does not start tasks there,
 * for a reason that the model lacks. refused_sec is when Slurm last found no
 * room on any of the plan's nodes. A node gets another try when its
 * occupants change, or after a while.
 */
bool lb_node_balks(lb_promise_t *promise, uint64_t occupants,
		   double refused_sec, double now_sec);

/* This plan has given up on more nodes. */
void lb_patience_balk(lb_patience_t *patience, uint32_t pending_count,
		      double now_sec);

/*
 * Whether that has happened too often to decline a node. There may be many more
 * that only seem free, and backfill tries the next few only at its next pass.
 */
bool lb_is_misled(const lb_patience_t *patience, double now_sec);

#endif
