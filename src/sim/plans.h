/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What plans.c and gate.c share. */

#ifndef LBHOA_SIM_PLANS_H
#define LBHOA_SIM_PLANS_H

#include "core/planner/follow.h"
#include "core/planner/planner.h"
#include "sim/state.h"

struct sim_array {
	lb_array_t *array;
	lb_estimates_t estimates;
	lb_dispatch_t *dispatch;
	uint64_t estimated_in, planned_in; /* which round */
	uint32_t starts_left;		   /* before the plan is remade */
	double declining_since_sec;
	/* The last plan's answers: the speeds that it took and declined. */
	double taken_speed, declined_speed, declined_until_sec;
	uint32_t taken_above; /* while more tasks than this wait */
};

struct sim_plans {
	lb_host_t *hosts;
	uint32_t *nodes;
	/* Of this round: it lasts until a pass ends or a job starts unplanned.
	 */
	lb_cluster_t *cluster;
	uint64_t round;
	uint32_t planned_in_pass, waiting_arrays;
	double top_speed;
};

bool sim_is_planned(const sim_t *sim, const lb_workload_job_t *job);
lb_array_t *sim_read_hints(sim_t *sim, const lb_workload_job_t *job);
/* Replaces the array's dispatch. */
void sim_plan(sim_t *sim, uint32_t job, const lb_query_t *query);
void sim_end_round(struct sim_plans *plans);
/* As plans see it, under its load. */
double sim_speed_of(const sim_t *sim, uint32_t node);

#endif
