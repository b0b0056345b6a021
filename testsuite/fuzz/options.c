/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A command line, one word to a line, with the command first. It is parsed and
 * never carried out.
 */

#include "agent/options.h"

#include <getopt.h>

#include "cli/app/options.h"
#include "cli/history/options.h"
#include "cli/plan/request.h"
#include "cli/query.h"
#include "cli/replay/options.h"
#include "cli/sbatch/request.h"
#include "cli/simulate/options.h"
#include "cli/slurm/record.h"
#include "fuzz.h"

#define MAX_WORDS 40

static void plan(int argc, char **argv)
{
	lb_plan_request_t request;

	if (!lb_plan_parse_request(argc, argv, &request))
		assert(request.solve.budget_sec >= 0 &&
		       isfinite(request.comm_scale));
}

static void sbatch(int argc, char **argv)
{
	lb_request_t request = {0};
	lb_error_t err = {""};

	if (lb_request_parse(argc, argv, &request, &err))
		fuzz_refused(&err);
	lb_request_clear(&request);
}

static void replay(int argc, char **argv)
{
	lb_replay_options_t options = {0};

	if (!lb_replay_options_parse(argc, argv, &options))
		assert(options.speedup > 0 && options.shrink >= 1);
}

static void simulate(int argc, char **argv)
{
	lb_simulate_options_t options = {0};

	if (!lb_simulate_options_parse(argc, argv, &options))
		assert(options.policy_count <= LB_SIM_POLICY_COUNT);
}

static void query(int argc, char **argv)
{
	lb_cli_query_t asked = {0};
	lb_job_name_t name;

	if (!lb_cli_read_query(argv[0], "JOBID", argc, argv, &asked) &&
	    asked.operand)
		lb_job_name_read(asked.operand, &name);
}

static void history(int argc, char **argv)
{
	lb_history_options_t options = {0};

	lb_history_read_options(argc, argv, &options);
}

static void app(int argc, char **argv)
{
	lb_app_options_t options;

	if (!lb_app_read_options(argc, argv, &options) && !options.help)
		assert(options.verb && options.word_count >= 0);
}

static void agent(int argc, char **argv)
{
	lb_options_t options;
	lb_error_t err = {""};

	if (lb_options_parse(argc, argv, &options, &err))
		fuzz_refused(&err);
}

/*
 * testsuite/cli/test_manual_pages.py checks that every command is here. NULL is
 * for one that leaves its options to getopt and their values to other targets.
 */
static const struct {
	const char *name;
	void (*parse)(int argc, char **argv);
} commands[] = {
	{"plan", plan},		{"sbatch", sbatch},
	{"simulate", simulate}, {"replay", replay},
	{"why", query},		{"nodes", query},
	{"history", history},	{"calibrate", fuzz_calibrate_options},
	{"doctor", NULL},	{"report", NULL},
	{"lbhoad", NULL},	{"lbhoa-agent", agent},
	{"app", app},		{"lbhoa-probe", NULL},
};

void fuzz_options(fuzz_input_t *input)
{
	char *words[MAX_WORDS + 1] = {0}, *rest = input->text;
	FILE *messages = stderr;
	int count = 0;

	while (rest && count < MAX_WORDS)
		words[count++] = strsep(&rest, "\n");
	stderr = fuzz_sink;
	/* As in a new process: 0 makes getopt forget the last line. */
	optind = 0;
	assert(getopt(1, words, "") == -1);
	for (size_t c = 0; c < COUNT(commands); c++)
		if (commands[c].parse && !strcmp(commands[c].name, words[0]))
			commands[c].parse(count, words);
	stderr = messages;
}
