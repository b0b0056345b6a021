/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa why`: why a job is where it is, or why it waits. */

#include <stdio.h>

#include "cli/cli.h"
#include "cli/query.h"
#include "cli/why/verdict.h"

#define COMMAND "lbhoa why"

static const char help[] =
	"Usage: lbhoa why JOBID [--json]\n"
	"Explain why a job went to its nodes, or what holds it back.\n"
	"\n"
	"JOBID is a job (12), an array's task (12_3), a component of a\n"
	"heterogeneous job (12+1), or a whole array. A job that slurmctld has\n"
	"forgotten is looked up in accounting.\n"
	"\n"
	"  --json      print JSON\n"
	"  -h, --help  show this help\n";

static int explain(const lb_cli_query_t *query, const lb_job_name_t *name)
{
	int status = LB_EXIT_OK;
	lb_site_t site;
	lb_jobs_t jobs;
	lb_error_t err;

	if (lb_site_open(&site, &err))
		return lb_cli_fail("%s", err.text);
	if (lb_jobs_find(&site, name, &jobs, &err))
		status = lb_cli_fail("job %s: %s", query->operand, err.text);
	else if (query->json)
		lb_why_print_json(&site, &jobs);
	else
		lb_why_print_text(&site, &jobs);
	lb_jobs_clear(&jobs);
	return status;
}

int lb_why_main(int argc, char **argv)
{
	lb_cli_query_t query;
	lb_job_name_t name;
	int status = lb_cli_read_query(COMMAND, "JOBID", argc, argv, &query);

	if (status)
		return status;
	if (query.help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	if (!query.operand)
		return lb_cli_usage(COMMAND, "expected a JOBID");
	if (!lb_job_name_read(query.operand, &name))
		return lb_cli_usage(COMMAND,
				    "expected a JOBID like 12, 12_3 or 12+1, "
				    "found '%s'",
				    query.operand);
	return explain(&query, &name);
}
