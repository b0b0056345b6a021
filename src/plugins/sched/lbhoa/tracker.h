/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the planner remembers of each array between snapshots. All of it can be
 * rebuilt from Slurm's own records, so none of it is saved.
 */

#ifndef LBHOA_SCHED_TRACKER_H
#define LBHOA_SCHED_TRACKER_H

#include "core/planner/estimate.h"
#include "plugins/sched/lbhoa/journal.h"
#include "plugins/sched/lbhoa/tutor.h"

typedef struct {
	uint32_t id;
	const lb_seen_array_t *seen; /* NULL once all its tasks have started */
	uint64_t name;
	uint32_t uid;

	bool read; /* the rest of this group is set */
	char *comment;
	uint64_t app;
	bool hinted, has_work; /* with work or pairs, and with work */
	lb_job_type_t type;
	char *problem; /* why its hints cannot be used, or NULL */

	lb_lesson_t lesson;
	lb_array_t *array; /* only while it is worth planning */
	lb_estimates_t estimates;
	uint32_t split_count; /* tasks that wait in records of their own */
	uint32_t limit;	      /* tasks running when a limit last held it */
	bool planned;	      /* in the last round */
	bool declining;
	double asked_due_sec; /* the dispatch's due_sec that got a pass */
	bool asked_twice;

	double credit_sec; /* pace.h */
	bool in_debt; /* as the round began, before its estimate was paid for */
	double tried_sec; /* when it was last planned; 0 if that is void */
	double cost_sec;  /* of that */
	bool kept;	  /* its last plan stood in the last round */

	char *explained; /* what SystemComment says */
} lb_tracked_t;

typedef struct {
	lb_tracked_t *arrays; /* by ascending id */
	size_t count;
	uint64_t node_names;
	lb_tutor_t tutor;
	lb_journal_t journal;

	uint64_t generation; /* pace.h */
	double credited_sec;
	double charged_sec; /* to all arrays, ever */
} lb_tracker_t;

/* Take in a snapshot, which must outlive the round. */
void lb_tracker_update(lb_tracker_t *tracker, const lb_snapshot_t *snapshot);

/* Write the plan file, if it is due. The caller holds no lock. */
void lb_tracker_publish(lb_tracker_t *tracker, const lb_snapshot_t *snapshot);

lb_tracked_t *lb_tracker_find(const lb_tracker_t *tracker, uint32_t id);

/*
 * Read the hints of an array that has been seen. With keep, also build
 * tracked->array, unless there is a problem. Reads the job's script, so the
 * caller holds no lock.
 */
void lb_tracked_read(const lb_tracker_t *tracker, lb_tracked_t *tracked,
		     const lb_snapshot_t *snapshot, bool keep);

/* Give up tracked->array. */
void lb_tracked_drop(lb_tracked_t *tracked);

void lb_tracker_clear(lb_tracker_t *tracker);

#endif
