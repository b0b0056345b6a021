/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs one array through the planner on a cluster that exists only as times. */

#ifndef LBHOA_TEST_PLANNER_SIM_H
#define LBHOA_TEST_PLANNER_SIM_H

#include "core/planner/planner.h"

#define SIM_MAX_NODES 8
#define SIM_MAX_TASKS 128

typedef struct {
	uint32_t node_count, task_count;
	double speed[SIM_MAX_NODES];
	uint32_t cpus[SIM_MAX_NODES]; /* 0 means 1 */
	bool net_heavy[SIM_MAX_NODES];
	double work[SIM_MAX_TASKS]; /* true, in seconds */
	const double *hints;	    /* may be NULL */
	const lb_pair_t *pairs;
	size_t pair_count;
	lb_links_t links;
	double time_limit_sec;
	uint32_t throttle;
	double max_wait_sec; /* 0 means no limit */
	/* Other jobs hold it until then, always claiming this much more. */
	double busy_until_sec[SIM_MAX_NODES];
	double claimed_sec;
	double drained_sec[SIM_MAX_NODES]; /* from when; 0 means never */
} sim_t;

typedef struct {
	uint32_t node[SIM_MAX_TASKS];
	double start_sec[SIM_MAX_TASKS], end_sec[SIM_MAX_TASKS];
	double makespan_sec;
	double last_forecast_sec; /* of the makespan, by the last plan */
	/* The most tasks that had yet to end when a free node was declined. */
	uint32_t declined;
} sim_result_t;

/* Plans again at each event, and once a second. */
sim_result_t sim_planned(const sim_t *sim);

/* Index order, each task on the fastest free node: stock with weights. */
sim_result_t sim_stock(const sim_t *sim);

#endif
