/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an agent measures on its node. */

#ifndef LBHOA_CORE_KNOWLEDGE_MEASURES_H
#define LBHOA_CORE_KNOWLEDGE_MEASURES_H

/* A share is 0 to 1 of the node's CPU time: all its CPUs, or its quota. */
typedef enum {
	LB_OTHER_SHARE, /* used by everything but Slurm and its jobs */
	LB_JOBS_SHARE,
	/*
	 * How many CPUs the jobs keep busy; under a quota, which one thread can
	 * use up, how many of their threads want to run.
	 */
	LB_JOBS_THREADS,
	LB_MEM_AVAILABLE_MB,
	LB_NET_BPS, /* the busier direction */
	LB_LINK_BPS,
	/* In a report, the benchmark's own unit; in the load file, as Speed=.
	 */
	LB_CORE_SPEED,
	LB_MEASURE_COUNT
} lb_measure_t;

/* A report's shares rest on no more than this much of the past. */
#define LB_MEASURE_WINDOW_SEC 15.0

#endif
