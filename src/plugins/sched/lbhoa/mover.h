/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When to look for a job to move: one at a time, and with a cool-down. */

#ifndef LBHOA_SCHED_MOVER_H
#define LBHOA_SCHED_MOVER_H

#include "plugins/sched/lbhoa/stranded.h"

/* All zero to begin with. What must last is in the jobs' SystemComment. */
typedef struct {
	lb_move_node_t *nodes; /* NULL while moves are off */
	uint64_t generation;   /* of the node table that they follow */
	lb_stranded_list_t stranded;
	lb_tutor_t tutor;
	double watch_due_sec, search_due_sec; /* steady */
	double moved_sec;   /* the last move, since the epoch */
	uint32_t moving_id; /* the job that is yet to start again, or 0 */
	time_t asked_for;   /* the start that has had its pass */
} lb_mover_t;

/* board may be NULL, and nothing is moved then. The caller holds no lock. */
void lb_mover_run(lb_mover_t *mover, const lb_board_t *board,
		  const lb_tracker_t *tracker, const lb_snapshot_t *snapshot);

void lb_mover_clear(lb_mover_t *mover);

#endif
