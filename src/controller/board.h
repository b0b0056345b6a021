/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The board: all that crosses between the two plugins. select/adaptive owns it
 * and exports it; sched/lbhoa posts plans on it and reads what happened.
 *
 * Slurm's job lock protects it, since Slurm holds that lock for writing
 * whenever it asks the select plugin to place, start or end a job.
 */

#ifndef LBHOA_CONTROLLER_BOARD_H
#define LBHOA_CONTROLLER_BOARD_H

#include "controller/job.h"
#include "controller/settings.h"
#include "core/moves/moves.h"
#include "core/planner/cluster.h"
#include "core/planner/dispatch.h"

/* Any change to this file needs a new number. */
#define LB_BOARD lbhoa_board_v7
#define LB_BOARD_NAME "lbhoa_board_v7"

typedef enum {
	LB_VERDICT_STOCK, /* nothing to gain: place it as any other job */
	LB_VERDICT_RANK, /* no plan: unless typed, take the fastest free node */
	LB_VERDICT_PLAN
} lb_verdict_t;

typedef struct {
	uint32_t array_id;
	lb_verdict_t verdict;
	lb_job_type_t type;	 /* from its hints, the script's too */
	lb_dispatch_t *dispatch; /* with LB_VERDICT_PLAN */
	/* When Slurm last had no room on the plan's nodes; NAN for never. */
	double refused_sec;
	/* Set during a hand-over: the array waits, and keeps its nodes. */
	bool pinned;
	lb_standing_t standing;
} lb_notice_t;

/* Its parts come from xmalloc(), but for the dispatches. */
typedef struct {
	uint64_t generation; /* of the node table whose numbers it uses */
	bool enforce;
	bool planning; /* some array is planned, so every job's news matters */
	bool handing_over;
	_Atomic bool pin_outdated; /* a pinned array's task has ended */
	_Atomic bool awaited;	   /* as lb_news_t.held, to read with no lock */
	bool speeds_differ;
	lb_notice_t *notices; /* by ascending array_id */
	uint32_t notice_count;
} lb_posting_t;

/* A start or an end of a planned array's task. */
typedef struct {
	uint32_t array_id, index, node;
	bool ended, completed;
	double at_sec;
} lb_event_t;

typedef struct {
	uint64_t generation;
	lb_event_t *events; /* in order; the reader xfree()s them */
	size_t event_count;
	bool held; /* an array was made to wait for its first plan */
} lb_news_t;

typedef struct {
	/*
	 * Write lock. The board takes the posting and frees the one before; the
	 * planner may read it under the job lock until it posts again. The
	 * board writes to wake_fd, an eventfd, when a new plan may be needed.
	 * NULL and -1 withdraw the planner.
	 */
	void (*post)(lb_posting_t *posting, int wake_fd);
	/* Read lock, and one reader. Whether a wake-up calls for new plans. */
	bool (*has_news)(void);
	/* Read lock, and one reader. Hands over the news since the last call.
	 */
	void (*take_news)(lb_news_t *news);
	/* No lock. Past this time the posting is ignored, as if withdrawn. */
	void (*keep_until)(double until_sec);
	/* Read lock. The caller releases them; NULL if none are good. */
	lb_settings_t *(*hold_settings)(void);
	/* Job read lock. What history says of jobs like this one. */
	lb_job_type_t (*learned_type)(const job_record_t *job,
				      const lb_config_t *config);
	/* The same. What the catalogue says of its application. */
	lb_job_type_t (*app_type)(const job_record_t *job);
	/* Job and node read locks. Applies caps and effective speeds. */
	void (*apply_load)(lb_host_t *hosts, uint32_t count);
	/* The same. Drops the nodes that load or its application rule out. */
	void (*drop_closed)(const job_record_t *job, const lb_demand_t *demand,
			    bitstr_t *nodes);
	/*
	 * The same. Sets all but what lb_move_watch() keeps, on the wall clock.
	 * Returns false, and sets nothing, if the node table is a later one.
	 */
	bool (*read_nodes)(lb_move_node_t *nodes, uint32_t count,
			   uint64_t generation);
	/*
	 * Job and node write locks. The first of these nodes on which stock and
	 * the caps have room now for a running job, or LB_NO_NODE.
	 */
	uint32_t (*first_fit)(const job_record_t *job, const uint32_t *nodes,
			      uint32_t count);
	/* No lock. A job has been requeued, with its move in SystemComment. */
	void (*moved)(void);
	/* No lock. lb_locked_at_shutdown(), for the load thread. */
	bool (*locked_at_shutdown)(void);
} lb_board_t;

/* NULL if the posting, which may be NULL, says nothing of that array. */
lb_notice_t *lb_posting_notice(const lb_posting_t *posting, uint32_t array_id);

void lb_posting_free(lb_posting_t *posting);

#endif
