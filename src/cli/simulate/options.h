/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef LBHOA_CLI_SIMULATE_OPTIONS_H
#define LBHOA_CLI_SIMULATE_OPTIONS_H

#include "sim/sim.h"

typedef struct {
	const char *path, *nodes_path, *conf_path;
	const char *page_path; /* NULL for no page */
	lb_workload_options_t reading;
	/* The first is the one that the others are compared with. */
	const lb_sim_policy_t *policies[LB_SIM_POLICY_COUNT];
	uint32_t policy_count;
	bool json, runs, help;
} lb_simulate_options_t;

/* Returns an exit status. */
int lb_simulate_options_parse(int argc, char **argv, lb_simulate_options_t *o);

void lb_simulate_print_help(void);

#endif
