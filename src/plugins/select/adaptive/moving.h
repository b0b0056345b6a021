/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * This plugin's part in a move: it finds the job a place, keeps that place
 * while Slurm holds the job back, and starts it there. All that it goes by is
 * the job's SystemComment, so a restart changes nothing.
 */

#ifndef LBHOA_SELECT_MOVING_H
#define LBHOA_SELECT_MOVING_H

#include "controller/board.h"
#include "plugins/select/adaptive/cons_tres.h"

/* As controller/board.h describes them. */
void lb_moving_read_nodes(lb_move_node_t *nodes, uint32_t count);
uint32_t lb_moving_first_fit(const job_record_t *job, const uint32_t *nodes,
			     uint32_t count);

/* Look again for a move under way. Needs no lock. */
void lb_moving_refresh(void);

bool lb_is_moving(const job_record_t *job);

/* Answers a test of the job that is moving. */
int lb_moving_place(const lb_test_t *test);

/*
 * Takes the target from any other job, unless it has room for both. Returns
 * false for a job that would preempt for lack of it.
 */
bool lb_moving_withhold(const lb_test_t *test);

#endif
