/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's type, from what earlier jobs of its name used: doc/learning.md. */

#ifndef LBHOA_CORE_LEARN_USAGE_H
#define LBHOA_CORE_LEARN_USAGE_H

#include "core/learn/paces.h"

#define LB_USAGE_RUNS 5

/* The cluster's median node. */
typedef struct {
	double mb_per_cpu, bandwidth_bps;
} lb_typical_t;

/* NAN for what was not counted. */
typedef struct {
	double busy_cpus;   /* as if the node gave each CPU all its time */
	double efficiency;  /* that, for each of its CPUs */
	double mb_per_cpu;  /* at its peak */
	double traffic_bps; /* of one node */
	bool spans_nodes;
} lb_usage_t;

/* The last runs of one name. All zero to begin with. */
typedef struct {
	lb_usage_t runs[LB_USAGE_RUNS];
	uint32_t count; /* of all that were added */
} lb_habit_t;

/* Returns 0, or -1 without memory. */
int lb_typical_node(lb_typical_t *typical, const lb_machine_t *machines,
		    uint32_t count);

/* In the order of their ends. Runs that show nothing are left out. */
void lb_habit_add(lb_habit_t *habit, const lb_past_t *run,
		  const lb_paces_t *paces);

lb_usage_t lb_habit_usage(const lb_habit_t *habit);

lb_job_type_t lb_habit_type(const lb_habit_t *habit,
			    const lb_typical_t *typical);

#endif
