/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's nodes, requests and allocations in the planner's terms. These only
 * forecast: Slurm still decides what fits. The caller holds the config, job,
 * node and partition locks for reading.
 */

#ifndef LBHOA_CONTROLLER_RESOURCES_H
#define LBHOA_CONTROLLER_RESOURCES_H

#include "controller/eligible.h"
#include "core/planner/cluster.h"

/* The kinds of GRES that are counted, from LB_FIRST_GRES on. */
typedef struct {
	struct {
		uint32_t plugin_id;
		uint32_t type_id; /* 0 for any type */
	} kind[LB_RESOURCE_COUNT - LB_FIRST_GRES];
	int count;
} lb_gres_kinds_t;

/* Count the kinds that this job asks for too, as far as there is room. */
void lb_add_gres_kinds(lb_gres_kinds_t *kinds, const job_record_t *job);

/* All but the speed. */
lb_host_t lb_host_of(const node_record_t *node, const lb_gres_kinds_t *kinds);

/* For a job that runs on one node. */
lb_demand_t lb_demand_of(const job_record_t *job, const lb_gres_kinds_t *kinds);

/* What a running job holds on the host, which is its offset-th node. */
lb_resources_t lb_use_of(const job_record_t *job, uint32_t offset,
			 const lb_host_t *host, const lb_gres_kinds_t *kinds);

/* Why a pending job does not fit the model of lanes, or NULL if it does. */
const char *lb_why_not_lanes(job_record_t *job);

#endif
