/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa history evaluate`: how well a site's jobs could have been foreseen. */

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/evaluate/predict.h"
#include "cli/evaluate/score.h"
#include "formats/config/values.h"
#include "formats/trace/values.h"

#define COMMAND "lbhoa history evaluate"

static const char help[] =
	"Usage: " COMMAND " FILE... [OPTION...]\n"
	"Predict each job's run time and type from the jobs that had ended "
	"when it\n"
	"was submitted, and compare the errors with those of simple rules.\n"
	"\n"
	"Each FILE is output of sacct -P or an SWF log of the same cluster, "
	"plain or\n"
	"gzipped; - is standard input. This needs no Slurm, and stores "
	"nothing.\n"
	"\n"
	"  --fields LIST       the columns of a file with no header, such as\n"
	"                      JobID,User,,Start,End or "
	"1=JobID,2=User,4=Start,End\n"
	"  --mem-per-cpu SIZE  a typical node's memory for each CPU (4G)\n"
	"  --bandwidth RATE    its link, in bits a second (1G)\n"
	"  --json              print JSON\n"
	"  -h, --help          show this help\n";

typedef struct {
	const char *fields;
	lb_typical_t typical;
	bool json, help;
} request_t;

static int take_option(int code, const char *word, request_t *request)
{
	switch (code) {
	case 'f':
		request->fields = optarg;
		return 0;
	case 'm':
		request->typical.mb_per_cpu =
			lb_trace_size(optarg, strlen(optarg), LB_MIB) / LB_MIB;
		if (request->typical.mb_per_cpu >= 1)
			return 0;
		return lb_cli_usage(
			COMMAND,
			"--mem-per-cpu '%s' is not a size such as 2000M or 4G",
			optarg);
	case 'b':
		if (lb_read_bandwidth_bps(span_of(optarg),
					  &request->typical.bandwidth_bps))
			return 0;
		return lb_cli_usage(
			COMMAND,
			"--bandwidth '%s' is not a rate such as 100M or 10G",
			optarg);
	case 'j':
		request->json = true;
		return 0;
	case 'h':
		request->help = true;
		return 0;
	case ':':
		return lb_cli_usage(COMMAND, "%s needs a value", word);
	default:
		return lb_cli_usage(COMMAND, "unknown option '%s'", word);
	}
}

static int evaluate(const request_t *request, char **paths, lb_cases_t *cases)
{
	lb_error_t damage, err;
	lb_score_t score;

	for (; *paths; paths++) {
		const char *name = lb_cli_input_name(*paths);

		if (lb_cases_read(cases, *paths, request->fields, &damage,
				  &err))
			return lb_cli_fail("%s: %s", name, err.text);
		if (*damage.text)
			lb_cli_warn("%s: skipped rows that cannot be read; the "
				    "first is %s",
				    name, damage.text);
	}
	if (!cases->list.count && cases->without_user)
		return lb_cli_fail(
			"no job has a user; add the field User or UID");
	lb_cases_settle(cases);
	if (lb_cases_predict(cases, &request->typical))
		return lb_cli_fail("out of memory");
	score = lb_cases_score(cases);
	if (request->json)
		lb_score_print_json(cases, &score);
	else
		lb_score_print_text(cases, &score);
	return LB_EXIT_OK;
}

int lb_evaluate_main(int argc, char **argv)
{
	static const struct option options[] = {
		{"fields", required_argument, NULL, 'f'},
		{"mem-per-cpu", required_argument, NULL, 'm'},
		{"bandwidth", required_argument, NULL, 'b'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0}};
	request_t request = {0};
	lb_cases_t cases = {0};
	int code, rc;

	if (lb_typical_node(&request.typical, NULL, 0))
		return lb_cli_fail("out of memory");
	while ((code = getopt_long(argc, argv, ":h", options, NULL)) != -1)
		if ((rc = take_option(code, argv[optind - 1], &request)))
			return rc;
	if (request.help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	if (optind == argc)
		return lb_cli_usage(COMMAND, "no FILE is given");
	rc = evaluate(&request, argv + optind, &cases);
	free(cases.list.items);
	return rc;
}
