/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One try at moving one job. */

#ifndef LBHOA_SCHED_MOVE_H
#define LBHOA_SCHED_MOVE_H

#include "plugins/sched/lbhoa/stranded.h"

typedef struct {
	const lb_board_t *board;
	const lb_snapshot_t *snapshot; /* this round's */
	const lb_tracker_t *tracker;
	const lb_move_rules_t *rules;
	lb_move_node_t *nodes; /* as many as the snapshot has */
	bool dry_run;
	double now_sec; /* since the epoch */
} lb_move_scene_t;

/*
 * Check everything again under Slurm's write locks, which the caller does not
 * hold, and requeue the job if a move pays. Logs the move, or a new reason to
 * stay. Returns whether it was moved, or would have been.
 */
bool lb_try_move(const lb_move_scene_t *scene, lb_stranded_t *stranded);

#endif
