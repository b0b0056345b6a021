/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Jobs to simulate or to replay, from a trace, a workflow or a job stream:
 * doc/workloads.md. Work is seconds on a node of speed 1.
 */

#ifndef LBHOA_FORMATS_WORKLOAD_H
#define LBHOA_FORMATS_WORKLOAD_H

#include "formats/workload/fleet.h"
#include "formats/workload/settings.h"

#define LB_MAX_WORKLOAD_TASKS 20000000
#define LB_MAX_WORKLOAD_SEC 1e10
#define LB_MAX_SKIP_REASONS 16

typedef struct {
	uint32_t index; /* in its array */
	double work_sec;
	double hint; /* what its user says of the work, if the job tells it */
} lb_workload_task_t;

/* One submission: a single job, or an array. It asks the same for each task. */
typedef struct {
	char *name; /* NULL in a trace */
	uint64_t id;
	const char *user; /* may be empty; equal ones are one pointer */
	double submit_sec;
	double limit_sec;    /* INFINITY for none */
	uint32_t cpus;	     /* over all its nodes, as is memory_mb */
	uint32_t node_count; /* 0 if it does not say */
	double memory_mb;
	lb_job_type_t type;
	bool is_array, tells_work, tells_pairs, movable;
	bool skipped;	   /* by lb_sim_skip_misfits() */
	uint32_t throttle; /* 0 for none */
	uint32_t home;	   /* the node where it arises, or LB_NO_NODE */

	/* What it does on each of its nodes; no scheduler is told. */
	uint32_t threads; /* 0 for one on each of its CPUs */
	double uses_mb, transfer_bytes;

	/* Its parts of the workload's lists. */
	uint32_t first_task, task_count; /* by ascending index */
	uint32_t first_pair, pair_count; /* of positions among its tasks */
	uint32_t first_after, after_count;
} lb_workload_job_t;

/* An owner uses a node, unannounced. */
typedef struct {
	uint32_t node;
	double from_sec, to_sec;
	double busy; /* 0 to 1 */
} lb_episode_t;

typedef struct {
	const char *name;   /* for JSON */
	const char *reason; /* to follow a count */
	uint64_t count;
} lb_skipped_t;

/* Start from {0}. Clear it after a failure too. */
typedef struct {
	const char *format; /* "swf", "sacct", "wfcommons" or "stream" */
	lb_run_settings_t settings;
	/* Time 0 on the local wall clock, in seconds since 1970. */
	double origin_sec;

	lb_vector_t jobs;     /* lb_workload_job_t, by ascending submit_sec */
	lb_vector_t tasks;    /* lb_workload_task_t */
	lb_vector_t pairs;    /* lb_pair_t */
	lb_vector_t afters;   /* uint32_t: an earlier job that must end first */
	lb_vector_t episodes; /* lb_episode_t */

	lb_skipped_t skipped[LB_MAX_SKIP_REASONS];
	uint32_t skip_reason_count;
	lb_error_t warning; /* may be empty */
	void *texts;	    /* owns the users' names */
} lb_workload_t;

typedef struct {
	lb_run_settings_t settings; /* these win over a stream's */
	const char *fields;	    /* see lb_trace_options_t */
	bool no_hints;
} lb_workload_options_t;

/*
 * path may be "-" for a trace. fleet is configured, and either finished or
 * empty. An empty one takes a stream's nodes, if it has any, and is finished.
 * The error names the file.
 */
int lb_workload_read(lb_workload_t *workload, const char *path,
		     const lb_workload_options_t *options, lb_fleet_t *fleet,
		     lb_error_t *err);

void lb_workload_clear(lb_workload_t *workload);

static inline lb_workload_job_t *lb_workload_job(const lb_workload_t *workload,
						 size_t job)
{
	return (lb_workload_job_t *) workload->jobs.items + job;
}

static inline lb_workload_task_t *
lb_workload_task(const lb_workload_t *workload, size_t task)
{
	return (lb_workload_task_t *) workload->tasks.items + task;
}

#endif
