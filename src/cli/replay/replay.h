/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of `lbhoa replay` share. Times are live seconds from its
 * start. */

#ifndef LBHOA_CLI_REPLAY_REPLAY_H
#define LBHOA_CLI_REPLAY_REPLAY_H

#include <stdio.h>

#include "cli/replay/options.h"

typedef enum {
	LB_REPLAY_UNSENT,
	LB_REPLAY_QUEUED,
	LB_REPLAY_LEFT_QUEUE,
	LB_REPLAY_REFUSED,
	LB_REPLAY_UNFIT,  /* it could never have started, and was cancelled */
	LB_REPLAY_ORPHAN, /* it follows one that is refused, unfit or orphaned
			   */
	LB_REPLAY_STAGE_COUNT
} lb_replay_stage_t;

typedef struct {
	lb_replay_stage_t stage;
	uint32_t slurm_id;
	double submit_sec;
	bool seen_in_queue; /* at the latest look */
} lb_replay_job_t;

/* The rest counts only if it ran. */
typedef struct {
	bool ran, completed;
	double start_sec, end_sec;
	char *nodes;
} lb_replay_task_t;

typedef struct {
	lb_replay_options_t options;
	lb_fleet_t fleet;
	lb_workload_t workload; /* scaled */
	uint32_t job_count;	/* the first so many are replayed */
	/* In the order of the workload's. */
	lb_replay_job_t *jobs;
	lb_replay_task_t *tasks;
	double most_late_sec; /* of a submission */
} lb_replay_t;

typedef struct {
	char text[128];
} lb_replay_name_t;

/* As Slurm gets it: safe in a script and on a terminal. */
lb_replay_name_t lb_replay_name(const lb_replay_t *replay, uint32_t job);

/* The job's batch script, to free; or NULL. It waits for jobs that are queued.
 */
char *lb_replay_script(const lb_replay_t *replay, uint32_t job);

/*
 * Returns the job's id; or 0 with the cause, and *fatal set if there is no
 * point in going on.
 */
uint32_t lb_replay_submit(const lb_replay_t *replay, uint32_t job,
			  const char *cluster, bool *fatal, lb_error_t *err);

/* Cancels the jobs with these ids, or says how to. */
void lb_replay_cancel(const uint32_t *ids, size_t count);

/* Returns when all jobs have ended. After a failure, all are cancelled. */
int lb_replay_run(lb_replay_t *replay, const char *cluster, lb_error_t *err);

/* Each returns the exit status. */
int lb_replay_print_results(lb_replay_t *replay);
int lb_replay_print_scripts(lb_replay_t *replay);

#endif
