/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What local.c and routes.c share. */

#ifndef LBHOA_SIM_LOCAL_H
#define LBHOA_SIM_LOCAL_H

#include "sim/state.h"

/* How many other nodes a sender or a receiver asks. */
#define POLL_LIMIT 3

typedef struct {
	uint32_t job, next;
	float work_sec; /* as estimated */
} entry_t;

typedef struct {
	uint32_t first, last; /* tasks that wait */
	uint32_t tasks;	      /* sent here and not ended */
	uint64_t cpus;	      /* theirs */
	double cpu_work_sec;  /* their estimates x CPUs */
	bool is_due;
} line_t;

struct sim_local {
	entry_t *entries; /* by task */
	line_t *lines;
	uint32_t *due, due_count; /* nodes that may be able to start one */
	uint64_t waiting, ended;
	double ended_work_sec, poll_sec;
	uint32_t next_poller;
};

/* Whether the whole job fits in that much. */
bool sim_holds(sim_free_t free, const lb_workload_job_t *job);
bool sim_is_light(const sim_t *sim, uint32_t node,
		  const lb_workload_job_t *job);
uint32_t sim_other_node(sim_t *sim, uint32_t node);
/* The node for one task of a job that some node could hold. */
uint32_t sim_route(sim_t *sim, uint32_t job);

#endif
