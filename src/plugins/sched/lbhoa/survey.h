/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of a snapshot that comes from one walk through Slurm's jobs. */

#ifndef LBHOA_SCHED_SURVEY_H
#define LBHOA_SCHED_SURVEY_H

#include "controller/spell.h"
#include "plugins/sched/lbhoa/snapshot.h"

/* The ids of the jobs that hold nodes; to xfree(). */
typedef struct {
	uint32_t *ids;
	size_t count;
} lb_running_t;

/*
 * Fills in the queue's count, the tasks, and the arrays but for their requests.
 * Every task of an array is found waiting, or with a record, or both.
 */
lb_running_t lb_survey_jobs(lb_snapshot_t *snapshot, lb_spell_t *spell);

/* Puts arrays, turns and tasks in their orders. It needs no lock. */
void lb_survey_sort(lb_snapshot_t *snapshot);

bool lb_holds_nodes(const job_record_t *job);

#endif
