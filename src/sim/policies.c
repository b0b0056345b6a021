/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "sim/policies.h"

#include <ctype.h>

const lb_sim_policy_t lb_sim_policies[] = {
	{"stock", "Slurm's default: the lowest Weight, then the tightest fit",
	 LB_SIM_STOCK, 0},
	{"weights", "stock, with a lower Weight for each faster node",
	 LB_SIM_WEIGHTS, 0},
	{"lln", "stock with CR_LLN: the least loaded node", LB_SIM_LLN, 0},
	{"lbhoa", "sched/lbhoa and select/adaptive", LB_SIM_PLANNED, 0},
	{"adaptive", "select/adaptive alone: by each job's type, with no plans",
	 LB_SIM_RANKED, 0},
	{"cpu", "the fastest core that is free", LB_SIM_RANKED,
	 LB_HEURISTIC_CPU},
	{"parallel", "the most speed x free CPUs", LB_SIM_RANKED,
	 LB_HEURISTIC_PARALLEL},
	{"mem", "the most available memory beside a free CPU", LB_SIM_RANKED,
	 LB_HEURISTIC_MEM},
	{"net", "the most free bandwidth beside a free CPU", LB_SIM_RANKED,
	 LB_HEURISTIC_NET},
	{"random", "any node with room", LB_SIM_RANKED, LB_HEURISTIC_RANDOM},
	{"adaptive-blocking", "waits for the best node for the job's type",
	 LB_SIM_BLOCKING, 0},
	{"cpu-blocking", "waits for the fastest core", LB_SIM_BLOCKING,
	 LB_HEURISTIC_CPU},
	{"parallel-blocking", "waits for the most speed x free CPUs",
	 LB_SIM_BLOCKING, LB_HEURISTIC_PARALLEL},
	{"mem-blocking", "waits for the most available memory", LB_SIM_BLOCKING,
	 LB_HEURISTIC_MEM},
	{"net-blocking", "waits for the most free bandwidth", LB_SIM_BLOCKING,
	 LB_HEURISTIC_NET},
	{"random-blocking", "waits for any one node", LB_SIM_BLOCKING,
	 LB_HEURISTIC_RANDOM},
	{"wlca", "weighted least connections", LB_SIM_WLCA, 0},
	{"ltga", "a genetic algorithm, once for each submission", LB_SIM_LTGA,
	 0},
	{"sender", "a full node polls others to take a new job", LB_SIM_SENDER,
	 0},
	{"receiver", "an idle node polls others for a waiting job",
	 LB_SIM_RECEIVER, 0},
};

const lb_sim_policy_t *lb_sim_policy_named(const char *name, size_t len)
{
	for (int p = 0; p < LB_SIM_POLICY_COUNT; p++) {
		const char *known = lb_sim_policies[p].name;
		size_t at = 0;

		while (at < len && known[at] &&
		       known[at] ==
			       (name[at] == '_'
					? '-'
					: tolower((unsigned char) name[at])))
			at++;
		if (at == len && !known[at])
			return &lb_sim_policies[p];
	}
	return NULL;
}
