/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job record in the policy's terms. */

#ifndef LBHOA_SELECT_REQUEST_H
#define LBHOA_SELECT_REQUEST_H

#include "controller/job.h"
#include "core/knowledge/charges.h"
#include "core/policy/node.h"
#include "plugins/select/adaptive/cons_tres.h"

typedef struct {
	lb_heuristic_t heuristic;
	lb_origin_t origin;
	bool misspelt; /* its comment has a bad type or an unknown application
			*/
} lb_typing_t;

/* script_type is what the planner found in an array's script, if anything. */
lb_typing_t lb_type_of(const job_record_t *job, const lb_config_t *config,
		       lb_job_type_t script_type);

/* All but the heuristic. Its needs are lower bounds. */
lb_query_t lb_query_of(const lb_test_t *test, const lb_config_t *config);

bool lb_takes_one_node(const lb_test_t *test);

/* Whether the site's topology, not our order, must choose this job's nodes. */
bool lb_follows_topology(const lb_test_t *test);

/* How many CPUs Slurm hands out with one core. */
uint32_t lb_cpus_per_core(const node_record_t *node);

uint64_t lb_usable_mb(const node_record_t *node);

/* What an allocation takes of the node, which is its offset-th. */
uint32_t lb_given_cpus(const job_resources_t *held, const node_record_t *node,
		       uint32_t offset);

/* A job's share of one of its nodes. All zero before the first. */
typedef struct {
	const node_record_t *node;
	lb_charge_t charge; /* all but uses_net */
	uint32_t passed;
} lb_share_t;

/* Steps to the next, if there is one. */
bool lb_next_share(const job_record_t *job, lb_share_t *share);

#endif
