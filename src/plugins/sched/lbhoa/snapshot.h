/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The facts that planning needs, copied out of slurmctld under read locks. On a
 * large cluster that takes several spells, and some facts are newer than
 * others.
 */

#ifndef LBHOA_SCHED_SNAPSHOT_H
#define LBHOA_SCHED_SNAPSHOT_H

#include "controller/board.h"
#include "core/planner/array.h"
#include "core/planner/cluster.h"
#include "core/planner/follow.h"
#include "core/planner/share.h"
#include "plugins/sched/lbhoa/wiring.h"

/* An array with tasks yet to start. */
typedef struct {
	lb_standing_t standing; /* its id is the array's */
	size_t place;		/* in the survey */
	char *comment;
	uint32_t uid;
	uint64_t name;	   /* its lb_key() */
	bitstr_t *waiting; /* indices still in the meta record */
	bool active;	   /* not held, deferred or dependent */

	/* Only for active ones in the first LB_MAX_PLANNED_ARRAYS turns. */
	bitstr_t *nodes;   /* that it may use; NULL for the others */
	bitstr_t *unready; /* if those are none, what Slurm chooses from */
	const char *why_not_lanes;
	lb_demand_t demand;
	double time_limit_sec;
	uint32_t throttle;
	bool at_limit; /* a licence or an accounting limit holds it */
	double refused_sec;
	lb_job_type_t default_type; /* by the catalogue or a rule */
	lb_job_type_t learned_type; /* if none of those matches */
} lb_seen_array_t;

/* A task with a job record of its own. */
typedef struct {
	uint32_t job_id, array_id, index, node;
	lb_task_state_t state; /* PENDING only if it could start */
	double start_sec, end_sec;
} lb_seen_task_t;

/* A running job's share of one node. */
typedef struct {
	uint32_t node;
	uint32_t index; /* NO_VAL outside an array */
	lb_holding_t holding;
} lb_seen_holding_t;

typedef struct {
	lb_settings_t *settings;
	bool enforced; /* plans are, by select/adaptive */
	double now_sec;
	time_t wall_time;
	lb_news_t news;
	char *state_dir;

	lb_host_t *hosts;
	uint64_t *node_keys; /* lb_key() of their names */
	bitstr_t *asleep;    /* powered down */
	uint32_t node_count;
	uint64_t node_names; /* changes when the nodes' numbers do */
	lb_links_t links;    /* the wiring's */

	lb_seen_array_t *arrays; /* active ones first, in queue order */
	lb_turn_t *turns; /* the same, but users take turns among the active */
	size_t array_count;
	lb_seen_task_t *tasks; /* by array_id */
	size_t task_count;
	lb_seen_holding_t *holdings;
	size_t holding_count;

	uint32_t queued_count; /* job records that could start */
	uint64_t queued;       /* changes when they do */
} lb_snapshot_t;

/*
 * board and posting, the last one posted, may be NULL; settings serve if there
 * is no board. wiring is brought up to date. Holdings are copied only if an
 * array waits, or if the caller is tracking running ones. With no good
 * settings, or if nodes come or go or slurmctld stops meanwhile, it returns
 * false and leaves nothing to clear.
 */
bool lb_snapshot_take(lb_snapshot_t *snapshot, lb_settings_t *settings,
		      const lb_board_t *board, const lb_posting_t *posting,
		      lb_wiring_t *wiring, bool tracking);

void lb_snapshot_clear(lb_snapshot_t *snapshot);
void lb_seen_array_clear(lb_seen_array_t *array);

static inline lb_seen_array_t *lb_snapshot_turn(const lb_snapshot_t *snapshot,
						size_t turn)
{
	return &snapshot->arrays[snapshot->turns[turn].place];
}

/* The array's tasks, side by side. */
const lb_seen_task_t *lb_snapshot_tasks(const lb_snapshot_t *snapshot,
					uint32_t array_id, size_t *count);

/* Ascending, to xfree(). Tasks whose records Slurm has purged are missing. */
uint32_t *lb_snapshot_indices(const lb_snapshot_t *snapshot,
			      const lb_seen_array_t *seen, uint32_t *count);

#endif
