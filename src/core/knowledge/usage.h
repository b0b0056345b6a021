/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a node's running steps use, from the counters of Slurm's accounting. */

#ifndef LBHOA_CORE_KNOWLEDGE_USAGE_H
#define LBHOA_CORE_KNOWLEDGE_USAGE_H

#include <stddef.h>
#include <stdint.h>

#include "core/knowledge/load.h"

/* Each is a least value: a step that was not asked may use more. */
typedef enum {
	LB_USED_CPUS,
	LB_USED_MB,
	LB_USED_FILE_BPS, /* all reading and writing by the steps' processes */
	/* Of the whole node, in the busier direction. */
	LB_USED_PACKETS, /* a second */
	LB_USED_NET_BPS,
	LB_USAGE_COUNT
} lb_usage_kind_t;

typedef struct {
	lb_sample_t of[LB_USAGE_COUNT];
} lb_usage_t;

typedef enum {
	LB_COUNTER_CPU_SEC,
	LB_COUNTER_FILE_BYTES,
	/* From here on they count for the whole node: each step sees the same.
	 */
	LB_COUNTER_PACKETS_IN,
	LB_COUNTER_PACKETS_OUT,
	LB_COUNTER_FABRIC_BYTES_IN,
	LB_COUNTER_FABRIC_BYTES_OUT,
	LB_COUNTER_LUSTRE_BYTES_IN,
	LB_COUNTER_LUSTRE_BYTES_OUT,
	LB_COUNTER_COUNT
} lb_counter_t;

/* One step on one node. A value is NAN if Slurm does not gather it. */
typedef struct {
	uint64_t id;
	double at_sec; /* steady */
	double counters[LB_COUNTER_COUNT];
	double resident_mb;
	/*
	 * 0 if the node's counters are exact. Otherwise they rest on a count of
	 * the step's processes, and this changes with those.
	 */
	uint64_t processes;
	double rates[LB_COUNTER_COUNT]; /* lb_usage_learn() fills them */
} lb_step_use_t;

typedef struct {
	lb_step_use_t *of;
	size_t count;
} lb_steps_t;

/* The node's figures as of now_sec, since the epoch, from two visits to it. */
lb_usage_t lb_usage_learn(const lb_steps_t *before, lb_steps_t *steps,
			  double now_sec, double life_sec);

/* What the controller knows of the node. */
typedef struct {
	uint32_t cpus, held_cpus;
	double memory_mb, bandwidth_bps;
	double job_ended_sec; /* when a job last did, or 0 */
	double empty_sec;     /* when it last had no job, or 0 */
} lb_tenancy_t;

/* Only the figures that cannot be of jobs that have all ended. */
lb_usage_t lb_usage_current(const lb_usage_t *usage, const lb_tenancy_t *node);

/* As a load source. Jobs that keep to their CPUs tell nothing of LB_BUSY. */
lb_reading_t lb_usage_reading(const lb_usage_t *usage,
			      const lb_tenancy_t *node);

#endif
