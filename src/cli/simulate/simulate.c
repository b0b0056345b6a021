/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa simulate`: one workload under several policies. */

#include "cli/simulate/simulate.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/results/page.h"
#include "cli/simulate/progress.h"

/* As for the plugins, a slurm.conf brings the lbhoa.conf beside it. */
static int configure(lb_simulation_t *s, lb_error_t *err)
{
	const char *nodes = s->options.nodes_path, *slash;
	char *beside;
	int rc;

	if (s->options.conf_path || !nodes || lb_fleet_file_is_json(nodes))
		return lb_fleet_configure(&s->fleet, s->options.conf_path, err);
	slash = strrchr(nodes, '/');
	if (asprintf(&beside, "%.*slbhoa.conf",
		     slash ? (int) (slash - nodes) + 1 : 0, nodes) < 0)
		return lb_fail(err, "out of memory");
	rc = lb_fleet_configure(&s->fleet, access(beside, F_OK) ? NULL : beside,
				err);
	free(beside);
	return rc;
}

static int require_jobs(const lb_simulation_t *s, lb_error_t *err)
{
	const lb_workload_t *workload = &s->workload;

	for (size_t j = 0; j < workload->jobs.count; j++)
		if (!lb_workload_job(workload, j)->skipped)
			return 0;
	for (uint32_t r = 0; r < workload->skip_reason_count; r++)
		lb_cli_warn("skipped %llu %s",
			    (unsigned long long) workload->skipped[r].count,
			    workload->skipped[r].reason);
	return lb_fail(err, "%s: no job to simulate",
		       lb_cli_input_name(s->options.path));
}

static int load(lb_simulation_t *s, lb_error_t *err)
{
	const lb_simulate_options_t *o = &s->options;

	if (configure(s, err) ||
	    (o->nodes_path && (lb_fleet_read(&s->fleet, o->nodes_path, err) ||
			       lb_fleet_finish(&s->fleet, err))) ||
	    lb_workload_read(&s->workload, o->path, &o->reading, &s->fleet,
			     err))
		return -1;
	if (*s->fleet.warning.text)
		lb_cli_warn("%s", s->fleet.warning.text);
	if (s->fleet.asks_for_lln && strcmp(o->policies[0]->name, "lln") != 0)
		lb_cli_warn("%s asks for LLN, which stock here does not use; "
			    "--policy lln,lbhoa compares with it",
			    o->nodes_path);
	if (*s->workload.warning.text)
		lb_cli_warn("%s: %s", lb_cli_input_name(o->path),
			    s->workload.warning.text);
	return 0;
}

static int run_policies(lb_simulation_t *s, lb_error_t *err)
{
	lb_progress_t progress = lb_progress_begin(s->options.policy_count);
	int rc = 0;

	for (; progress.stage < progress.stage_count && !rc; progress.stage++) {
		const lb_sim_policy_t *policy =
			s->options.policies[progress.stage];
		lb_sim_result_t result = {0};
		lb_error_t cause;

		progress.stage_name = policy->name;
		if (lb_simulate(
			    &s->workload, &s->fleet, policy,
			    (lb_sim_progress_t){lb_progress_show, &progress},
			    &result, &cause) ||
		    lb_simulation_add_run(s, &result, &cause))
			rc = lb_fail(err, "policy %s: %s", policy->name,
				     cause.text);
		s->over_limit[progress.stage] = result.over_limit;
		lb_sim_result_clear(&result);
	}
	lb_progress_end(&progress);
	return rc;
}

static int simulate(lb_simulation_t *s)
{
	lb_error_t err;

	if (load(s, &err))
		return lb_cli_fail("%s", err.text);
	if (!s->fleet.count && s->workload.jobs.count)
		return lb_cli_usage(
			"lbhoa simulate",
			"expected --nodes, with JSON or a slurm.conf");
	if (lb_sim_skip_misfits(&s->workload, &s->fleet, &err) ||
	    require_jobs(s, &err) || lb_simulation_describe(s, &err) ||
	    run_policies(s, &err) ||
	    lb_report_open(&s->report, s->results, &err))
		return lb_cli_fail("%s", err.text);
	/* First, so that a page that cannot be written loses no figures. */
	(s->options.json ? lb_simulation_print_json
			 : lb_simulation_print_table)(s);
	return s->options.page_path
		       ? lb_cli_write_page(s->options.page_path, &s->report)
		       : LB_EXIT_OK;
}

int lb_simulate_main(int argc, char **argv)
{
	lb_simulation_t s = {0};
	int status = lb_simulate_options_parse(argc, argv, &s.options);

	if (!status && s.options.help)
		lb_simulate_print_help();
	else if (!status)
		status = simulate(&s);
	lb_report_close(&s.report);
	lb_results_free(s.results);
	free(s.user_of);
	lb_workload_clear(&s.workload);
	lb_fleet_clear(&s.fleet);
	return status;
}
