/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps each recent array's first plan beside what then ran, and writes them to
 * the plan file for lbhoad. Only the planner's thread calls these, and it holds
 * no lock.
 */

#ifndef LBHOA_SCHED_JOURNAL_H
#define LBHOA_SCHED_JOURNAL_H

#include "core/planner/planner.h"
#include "formats/plan_file.h"
#include "plugins/sched/lbhoa/snapshot.h"

#define LB_JOURNAL_PLANS 200

/* All zero to begin with. */
typedef struct {
	lb_filed_plan_t plans[LB_JOURNAL_PLANS]; /* oldest first */
	size_t plan_count, task_count;
	lb_plan_totals_t totals;

	char **names; /* of the nodes, by their numbers */
	uint32_t name_count;
	uint64_t node_names;

	bool behind, failing;
	double written_sec;
} lb_journal_t;

/* For lb_request_t, to xfree(); NULL if the array's next plan is not kept. */
lb_placement_t *lb_journal_blank(const lb_journal_t *journal, uint32_t id,
				 const lb_array_t *array);

void lb_journal_plan(lb_journal_t *journal, const lb_snapshot_t *snapshot,
		     const lb_seen_array_t *seen, const lb_array_t *array,
		     const lb_request_t *request,
		     const lb_dispatch_t *dispatch);

/* Notes where the array's tasks have run. With over, none is left to run. */
void lb_journal_runs(lb_journal_t *journal, const lb_snapshot_t *snapshot,
		     uint32_t id, const lb_array_t *array, bool over);

/* Whether the file is behind, and has been left alone for long enough. */
bool lb_journal_due(const lb_journal_t *journal);

void lb_journal_write(lb_journal_t *journal, const char *state_dir);

void lb_journal_clear(lb_journal_t *journal);

#endif
