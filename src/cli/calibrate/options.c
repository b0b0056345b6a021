/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/options.h"

#include <getopt.h>
#include <stdio.h>

#include "cli/cli.h"
#include "core/number.h"
#include "formats/config/hostlist.h"
#include "formats/config/values.h"

#define COMMAND "lbhoa calibrate"
#define LIGHT_LOADS "5,10,20,30"
#define HEAVY_LOADS "40,50,60,70,80"

const char lb_calibrate_help[] =
	"Usage: lbhoa calibrate [HOSTLIST] [OPTION...] [-- SRUN_OPTION...]\n"
	"Measure how load slows jobs, and the network's bandwidth. Print the\n"
	"curves, and the lines for lbhoa.conf.\n"
	"\n"
	"What no file gives is measured on the nodes of HOSTLIST, by Slurm "
	"jobs\n"
	"that take whole nodes, one job at a time.\n"
	"\n"
	"Files ('-' is standard input):\n"
	"  --light-table FILE  slowdowns by load, of jobs on all CPUs\n"
	"  --heavy-table FILE  the same, of jobs on half of the CPUs\n"
	"  --mpi FILE          output of osu_bw, osu_latency, IMB-MPI1 or "
	"NetPIPE\n"
	"  --from FILE         saved measurements\n"
	"  --save FILE         save the measurements\n"
	"\n"
	"Measuring:\n"
	"  --only cpu|network  run just those jobs\n"
	"  --light-loads LIST  percent, for all CPUs (" LIGHT_LOADS ")\n"
	"  --heavy-loads LIST  percent, for half of them (" HEAVY_LOADS ")\n"
	"  --seconds N         the length of one trial (1)\n"
	"  --repeats N         trials at each step (5)\n"
	"  --wait SECONDS      how long a job may take to start (600)\n"
	"  --program PATH      lbhoa on the nodes (the path that it has here)\n"
	"  SRUN_OPTION         such as --partition=short or --account=ops\n"
	"\n"
	"Deriving:\n"
	"  --tolerance PERCENT the slowdown that jobs can bear (10)\n"
	"  --link RATE         what the link carries, such as 10G\n"
	"\n"
	"  --json              print JSON\n"
	"  -h, --help          show this help\n";

enum {
	OPERAND = 1,
	FIRST_INPUT = 256,
	SAVE = FIRST_INPUT + LB_INPUT_SAVED + 1,
	ONLY,
	LIGHT,
	HEAVY,
	SECONDS,
	REPEATS,
	WAIT,
	PROGRAM,
	WORKER,
	TOLERANCE,
	LINK,
	JSON
};

static const struct option known[] = {
	{"light-table", 1, NULL, FIRST_INPUT + LB_INPUT_LIGHT_TABLE},
	{"heavy-table", 1, NULL, FIRST_INPUT + LB_INPUT_HEAVY_TABLE},
	{"mpi", 1, NULL, FIRST_INPUT + LB_INPUT_MPI},
	{"from", 1, NULL, FIRST_INPUT + LB_INPUT_SAVED},
	{"save", 1, NULL, SAVE},
	{"only", 1, NULL, ONLY},
	{"light-loads", 1, NULL, LIGHT},
	{"heavy-loads", 1, NULL, HEAVY},
	{"seconds", 1, NULL, SECONDS},
	{"repeats", 1, NULL, REPEATS},
	{"wait", 1, NULL, WAIT},
	{"program", 1, NULL, PROGRAM},
	{"worker", 1, NULL, WORKER},
	{"tolerance", 1, NULL, TOLERANCE},
	{"link", 1, NULL, LINK},
	{"json", 0, NULL, JSON},
	{"help", 0, NULL, 'h'},
	{0}};

static int read_number(const char *text, double least, double most,
		       double *value, lb_error_t *err)
{
	if (lb_read_decimal(text, strlen(text), most, value) && *value >= least)
		return 0;
	return lb_fail(err, "a number from %g to %g", least, most);
}

static bool read_percent(span_t text, double *percent)
{
	double share;

	if (!lb_read_percent(lb_trim(text), &share) || share == 0)
		return false;
	/* 0.07 times 100 is not 7. */
	*percent = (double) (long) (share * 1e8 + 0.5) / 1e6;
	return *percent > 0;
}

static int read_loads(const char *text, lb_loads_t *loads, lb_error_t *err)
{
	double before = 0;

	*loads = (lb_loads_t){.text = text};
	for (const char *at = text; loads->count < LB_MAX_LOADS; at++) {
		span_t item = {at, strcspn(at, ",")};
		double *percent = &loads->percent[loads->count++];

		if (!read_percent(item, percent) || *percent <= before)
			break;
		before = *percent;
		if (!*(at += item.len))
			return 0;
	}
	return lb_fail(err, "up to %d rising percentages, such as " LIGHT_LOADS,
		       LB_MAX_LOADS);
}

/* The error is what was expected. */
static int read_value(int option, const char *text, lb_calibration_t *o,
		      lb_error_t *err)
{
	span_t span = {text, strlen(text)};

	switch (option) {
	case ONLY:
		o->skip_cpu = !strcasecmp(text, "network");
		o->skip_network = !strcasecmp(text, "cpu");
		return o->skip_cpu || o->skip_network
			       ? 0
			       : lb_fail(err, "cpu or network");
	case LIGHT:
		return read_loads(text, &o->loads[LB_SERIES_ALL_CPUS], err);
	case HEAVY:
		return read_loads(text, &o->loads[LB_SERIES_HALF_CPUS], err);
	case SECONDS:
		return read_number(text, 0.02, 600, &o->trial_sec, err);
	case WAIT:
		return read_number(text, 1, 604800, &o->wait_sec, err);
	case REPEATS:
		if (lb_read_uint32(text, span.len, &o->repeats) &&
		    o->repeats >= 1 && o->repeats <= 50)
			return 0;
		return lb_fail(err, "a whole number from 1 to 50");
	case TOLERANCE:
		return read_percent(span, &o->premises.tolerance_percent)
			       ? 0
			       : lb_fail(err, "a percentage, such as 10");
	case LINK:
		return lb_read_bandwidth_bps(span, &o->premises.link_bps)
			       ? 0
			       : lb_fail(err, "bits a second, such as 10G");
	case SAVE:
		o->save = text;
		return *text && strcmp(text, "-") != 0
			       ? 0
			       : lb_fail(err, "a file; --json prints the same");
	case PROGRAM:
		o->program = text;
		return *text == '/' ? 0 : lb_fail(err, "an absolute path");
	case WORKER:
		o->worker = text;
		return 0;
	default:
		if (o->input_count == LB_MAX_INPUTS)
			return lb_fail(err, "at most %d files", LB_MAX_INPUTS);
		o->inputs[o->input_count].kind = option - FIRST_INPUT;
		o->inputs[o->input_count++].path = text;
		return 0;
	}
}

static int add_node(const char *name, void *arg, lb_error_t *err)
{
	lb_calibration_t *o = arg;

	for (size_t n = 0; n < o->node_count; n++)
		if (!strcmp(o->nodes[n], name))
			return lb_fail(err, "it names %s twice", name);
	if (o->node_count == LB_MAX_MEASURED_NODES)
		return lb_fail(err,
			       "more than the limit of %d nodes; a pair of "
			       "each kind is enough",
			       LB_MAX_MEASURED_NODES);
	if (snprintf(o->nodes[o->node_count++], LB_NODE_NAME_BYTES, "%s",
		     name) >= LB_NODE_NAME_BYTES)
		return lb_fail(err, "a name is longer than %d bytes",
			       LB_NODE_NAME_BYTES - 1);
	return 0;
}

static int read_host_list(const char *text, lb_calibration_t *o)
{
	lb_error_t err;

	if (*o->host_list)
		return lb_cli_usage(
			COMMAND, "expected one HOSTLIST, found '%s' and '%s'",
			o->host_list, text);
	if (!*text)
		return lb_cli_usage(COMMAND, "HOSTLIST is empty");
	if (lb_hostlist_each(text, add_node, o, &err))
		return lb_cli_usage(COMMAND, "HOSTLIST '%s': %s", text,
				    err.text);
	o->host_list = text;
	return LB_EXIT_OK;
}

static int check(const lb_calibration_t *o)
{
	if (!o->node_count && !o->input_count && !o->worker)
		return lb_cli_usage(COMMAND, "name the nodes to measure, such "
					     "as n[1-2], or a file to read");
	/* srun would take any other word for the program to run. */
	for (size_t w = 0; w < o->srun_option_count; w++)
		if (strncmp(o->srun_options[w], "--", 2) != 0 ||
		    !o->srun_options[w][2])
			return lb_cli_usage(COMMAND,
					    "write srun's options as "
					    "--partition=short, not as '%s'",
					    o->srun_options[w]);
	for (size_t i = 0; i < o->input_count; i++)
		if (lb_cli_is_same_file(o->inputs[i].path, o->save))
			return lb_cli_usage(
				COMMAND, "--save would overwrite the input %s",
				o->inputs[i].path);
	return LB_EXIT_OK;
}

int lb_calibration_read(int argc, char **argv, lb_calibration_t *o)
{
	const lb_policy_t defaults = LB_DEFAULT_POLICY;
	int option, index = 0;
	lb_error_t err;

	*o = (lb_calibration_t){
		.host_list = "",
		.trial_sec = 1,
		.wait_sec = 600,
		.repeats = 5,
		.premises = {10, .cpu = defaults.cpu, .net = defaults.net}};
	read_loads(LIGHT_LOADS, &o->loads[LB_SERIES_ALL_CPUS], NULL);
	read_loads(HEAVY_LOADS, &o->loads[LB_SERIES_HALF_CPUS], NULL);
	for (int at = 1;
	     (option = getopt_long(argc, argv, "-:h", known, &index)) != -1;
	     at = optind) {
		if (option == '?')
			return lb_cli_usage(COMMAND, "unknown option '%s'",
					    argv[at]);
		if (option == ':')
			return lb_cli_usage(COMMAND, "%s needs a value",
					    argv[at]);
		if (option == 'h') {
			o->help = true;
			return LB_EXIT_OK;
		}
		if (option == JSON)
			o->json = true;
		else if (option == OPERAND && read_host_list(optarg, o))
			return LB_EXIT_USAGE;
		else if (option != OPERAND &&
			 read_value(option, optarg, o, &err))
			return lb_cli_usage(
				COMMAND, "--%s: expected %s, found '%s'",
				known[index].name, err.text, optarg);
	}
	o->srun_options = argv + optind;
	o->srun_option_count = argc - optind;
	return check(o);
}
