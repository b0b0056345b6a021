/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What both plugins know of a moved job. The caller holds the job lock. */

#ifndef LBHOA_CONTROLLER_MOVED_H
#define LBHOA_CONTROLLER_MOVED_H

#include "controller/job.h"
#include "formats/move_note.h"

/* How long Slurm takes to start a requeued job again, at best. */
double lb_requeue_wait_sec(void);

/*
 * Whether the job was moved, and is yet to start again. That ends when it is
 * held, and some time after it should have started. Sets *note if so.
 */
bool lb_move_under_way(const job_record_t *job, lb_move_note_t *note);

typedef struct {
	double at_sec; /* since the epoch; 0 if no job's record has a move */
	uint32_t moving_id; /* its job while it is under way, or 0 */
} lb_last_move_t;

/* Walks all jobs. */
lb_last_move_t lb_last_move(void);

#endif
