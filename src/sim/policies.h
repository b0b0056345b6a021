/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways of placing jobs that can be simulated: doc/simulator.md. */

#ifndef LBHOA_SIM_POLICIES_H
#define LBHOA_SIM_POLICIES_H

#include "core/policy/rules.h"

typedef enum {
	/* One queue; a job gets its nodes when it starts. */
	LB_SIM_STOCK,
	LB_SIM_WEIGHTS,
	LB_SIM_LLN,
	LB_SIM_RANKED,
	LB_SIM_PLANNED,
	/* A job is sent to a node when it arrives, and waits there. */
	LB_SIM_BLOCKING,
	LB_SIM_WLCA,
	LB_SIM_LTGA,
	LB_SIM_SENDER,
	LB_SIM_RECEIVER
} lb_sim_method_t;

typedef struct {
	const char *name, *description;
	lb_sim_method_t method;
	lb_heuristic_t forced;
} lb_sim_policy_t;

#define LB_SIM_POLICY_COUNT 20

extern const lb_sim_policy_t lb_sim_policies[LB_SIM_POLICY_COUNT];

/* In any letter case, and with _ for -. NULL if there is none. */
const lb_sim_policy_t *lb_sim_policy_named(const char *name, size_t len);

#endif
