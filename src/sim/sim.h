/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs a workload on a fleet under one policy: doc/simulator.md. The same
 * input gives the same result. Times are seconds from the workload's time 0.
 */

#ifndef LBHOA_SIM_SIM_H
#define LBHOA_SIM_SIM_H

#include "formats/workload/workload.h"
#include "sim/policies.h"

/* A task's CPUs on one of its nodes. */
typedef struct {
	uint32_t node, cpus;
} lb_sim_part_t;

typedef struct {
	double start_sec, end_sec;
	uint32_t first_part, part_count; /* 0 parts if it was skipped */
} lb_sim_task_t;

/* Start from {0}. Clear it after a failure too. */
typedef struct {
	lb_sim_task_t *tasks; /* as in the workload */
	lb_vector_t parts;    /* lb_sim_part_t */
	uint64_t over_limit;  /* tasks that Slurm would have killed */
} lb_sim_result_t;

typedef struct {
	void (*show)(void *arg, uint64_t ended, uint64_t total); /* or NULL */
	void *arg;
} lb_sim_progress_t;

/* Counts among the skipped the jobs that the empty fleet could not hold. */
int lb_sim_skip_misfits(lb_workload_t *workload, const lb_fleet_t *fleet,
			lb_error_t *err);

/* After lb_sim_skip_misfits(). */
int lb_simulate(const lb_workload_t *workload, const lb_fleet_t *fleet,
		const lb_sim_policy_t *policy, lb_sim_progress_t progress,
		lb_sim_result_t *result, lb_error_t *err);

void lb_sim_result_clear(lb_sim_result_t *result);

#endif
