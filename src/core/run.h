/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One attempt of a job that has ended, as accounting or a trace records it. */

#ifndef LBHOA_CORE_RUN_H
#define LBHOA_CORE_RUN_H

#include <stdint.h>

#define LB_NO_TASK UINT32_MAX

/* The history stores these numbers. */
typedef enum {
	LB_RUN_COMPLETED = 0,
	LB_RUN_FAILED = 1, /* out of memory too */
	LB_RUN_CANCELLED = 2,
	LB_RUN_TIMED_OUT = 3,
	LB_RUN_INTERRUPTED = 4 /* requeued, preempted, or its node failed */
} lb_outcome_t;

/*
 * Texts are never NULL, but empty if they are not known. Other figures that are
 * not known are NAN, or 0 if they are counts.
 */
typedef struct {
	uint64_t id;	  /* the job's, or for a task its array's */
	uint32_t index;	  /* in the array, or LB_NO_TASK */
	const char *user; /* a name, or else a uid */
	const char *name, *comment, *admin_comment;
	const char *nodes; /* a host list */
	lb_outcome_t outcome;

	/* Since the epoch, or since a trace's own beginning. Always known. */
	double submit_sec, start_sec, end_sec;
	double elapsed_sec; /* without suspensions; always known */

	double limit_sec; /* INFINITY for none */
	uint32_t cpus, node_count;
	double memory_mb; /* asked for, on all its nodes together */

	/* Over all its steps. */
	double cpu_sec;
	double peak_mb;	   /* on one node */
	double net_bytes;  /* interconnect, both directions */
	double file_bytes; /* shared file system, both directions */
	double disk_bytes; /* all reads and writes, the page cache's too */
} lb_run_t;

/* Returns 0, or -1 to stop. The run is valid only during the call. */
typedef int (*lb_run_visitor_t)(const lb_run_t *run, void *arg);

#endif
