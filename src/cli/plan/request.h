/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `lbhoa plan`. */

#ifndef LBHOA_CLI_PLAN_REQUEST_H
#define LBHOA_CLI_PLAN_REQUEST_H

#include "cli/cli.h"
#include "core/solver/solver.h"

#define lb_plan_usage(...) lb_cli_usage("lbhoa plan", __VA_ARGS__)

/* The strings are argv's, or NULL. */
typedef struct {
	const char *path, *nodes_path, *work_path, *comm_path, *svg_path;
	const char *speeds;
	double comm_scale;
	bool json, help, has_budget;
	lb_solve_options_t solve;
} lb_plan_request_t;

extern const char lb_plan_help[];
extern const char *const lb_plan_algorithms[LB_ALGORITHM_COUNT];

/* Returns an exit status, having said what is wrong. */
int lb_plan_parse_request(int argc, char **argv, lb_plan_request_t *request);

bool lb_plan_prints_svg(const lb_plan_request_t *request);

#endif
