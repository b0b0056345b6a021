/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa sbatch`: sbatch, with hints built from the user's files. */

#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/sbatch/submit.h"

static const char help[] =
	"Usage: lbhoa sbatch [OPTION...] [SBATCH-OPTION...] [SCRIPT [ARG...]]\n"
	"Submit a job array with hints for the planner. The hints go into a\n"
	"copy of the script; all other arguments go to sbatch.\n"
	"\n"
	"  --work FILE       each task's work: a table with a \"work\" "
	"column,\n"
	"                    and an \"index\" column unless it is in order\n"
	"  --work-from-sizes FILE...\n"
	"                    work is the size of each task's input; the list\n"
	"                    ends at an option, at --, or at the script\n"
	"  --comm FILE       seconds that two tasks lose on different nodes:\n"
	"                    an edge list (from,to,cost) or a matrix, or a\n"
	"                    METIS or Matrix Market file\n"
	"  --comm-scale X    multiply those costs, as from bytes to seconds\n"
	"  --dry-run         print the script instead of submitting it\n"
	"  --json            print the result as JSON\n"
	"  -h, --help        show this help\n"
	"\n"
	"Without --array, the array has a task for each row or file.\n"
	"\n"
	"  lbhoa sbatch --work times.csv --time=1:00:00 job.sh\n"
	"  lbhoa sbatch --work-from-sizes in/*.fa job.sh\n";

/* After the script they are its arguments, which is rarely what was meant. */
static void warn_of_late_options(const lb_request_t *request)
{
	for (char **word = request->script; *word; word++)
		if (!strncmp(*word, "--work", 6) || !strcmp(*word, "--comm") ||
		    !strncmp(*word, "--comm=", 7))
			lb_cli_warn("no hints: '%s' follows the script, so it "
				    "is an argument of the script",
				    *word);
}

static int run(const lb_request_t *request)
{
	lb_job_t job = {0};
	lb_error_t err;
	int status;

	if (request->help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	if (!lb_request_has_hints(request)) {
		warn_of_late_options(request);
		return lb_submit(request, &job);
	}
	if (lb_job_build(request, &job, &err))
		status = lb_cli_fail("%s", err.text);
	else
		status = lb_submit(request, &job);
	lb_job_clear(&job);
	return status;
}

int lb_sbatch_main(int argc, char **argv)
{
	lb_request_t request;
	lb_error_t err;
	int status;

	if (lb_request_parse(argc, argv, &request, &err))
		status = lb_cli_usage("lbhoa sbatch", "%s", err.text);
	else
		status = run(&request);
	lb_request_clear(&request);
	return status;
}
