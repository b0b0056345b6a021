/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of `lbhoa simulate` share. */

#ifndef LBHOA_CLI_SIMULATE_SIMULATE_H
#define LBHOA_CLI_SIMULATE_SIMULATE_H

#include "cli/simulate/options.h"
#include "report/page.h"

typedef struct {
	lb_simulate_options_t options;
	lb_fleet_t fleet;
	lb_workload_t workload;
	/* One scenario, with a set-up and a run for each policy, in order. */
	lb_results_t *results;
	uint32_t *user_of; /* by job, among the scenario's users */
	uint64_t over_limit[LB_SIM_POLICY_COUNT];
	lb_report_t report;
} lb_simulation_t;

/* scenario.c. A run has the tasks of the jobs that are not skipped, in order.
 */
int lb_simulation_describe(lb_simulation_t *s, lb_error_t *err);
int lb_simulation_add_run(lb_simulation_t *s, const lb_sim_result_t *result,
			  lb_error_t *err);

/* The caller frees it. NULL without memory. */
char *lb_simulation_task_name(const lb_workload_t *workload,
			      const lb_workload_job_t *job, uint32_t position);

/* table.c and json.c, once the report is open. */
void lb_simulation_print_table(const lb_simulation_t *s);
void lb_simulation_print_json(const lb_simulation_t *s);

#endif
