/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/replay/options.h"

#include <getopt.h>

#include "cli/cli.h"
#include "core/number.h"

#define usage(...) lb_cli_usage("lbhoa replay", __VA_ARGS__)
#define MAX_FACTOR 1e6

const char lb_replay_help[] =
	"Usage: lbhoa replay WORKLOAD [OPTION...] [-- SBATCH-OPTION...]\n"
	"Submit a workload's jobs to this cluster at their arrival times, and "
	"report\n"
	"how long they took. Each job sleeps for its work. Ctrl-C cancels "
	"them.\n"
	"\n"
	"WORKLOAD is a job stream, a WfCommons run, an SWF trace or `sacct -P` "
	"output.\n"
	"\n"
	"      --speedup FACTOR  divide all times by FACTOR\n"
	"      --shrink FACTOR   divide each job's CPUs and nodes by FACTOR\n"
	"      --jobs N          submit only the first N jobs\n"
	"      --command TEXT    run this shell command instead of sleeping\n"
	"      --nodes FILE      JSON or a slurm.conf; a job sleeps its work "
	"divided\n"
	"                        by the speed that its node has there\n"
	"      --conf FILE       an lbhoa.conf, for speeds and default types\n"
	"      --no-hints        leave out the hints of type, work and pairs\n"
	"      --error SIGMA     give arrays work hints with this log-normal "
	"error\n"
	"      --seed N          for all that is drawn at random\n"
	"      --fields LIST     the fields of sacct output that has no "
	"header\n"
	"  -n, --dry-run         print the batch scripts, and submit nothing\n"
	"      --json            print JSON, with the times of every job\n"
	"  -h, --help            show this help\n";

static int take_factor(const char *name, double least, double *factor)
{
	if (lb_read_decimal(optarg, strlen(optarg), MAX_FACTOR, factor) &&
	    *factor >= least)
		return LB_EXIT_OK;
	return usage("%s %.60s: expected a number from %g to %.0f", name,
		     optarg, least, MAX_FACTOR);
}

static int take_setting(lb_replay_options_t *o, const char *name,
			lb_setting_t setting)
{
	lb_error_t err;

	o->reading.settings.given[setting] = false;
	if (lb_setting_read(&o->reading.settings, setting, optarg, &err))
		return usage("%s %.60s: %s", name, optarg, err.text);
	return LB_EXIT_OK;
}

static int take_option(lb_replay_options_t *o, int option, char **argv)
{
	switch (option) {
	case 1:
		if (o->path)
			return usage(
				"expected one workload, found '%s' and '%s'",
				o->path, optarg);
		o->path = optarg;
		break;
	case 'u':
		return take_factor("--speedup", 0.001, &o->speedup);
	case 'k':
		return take_factor("--shrink", 1, &o->shrink);
	case 'e':
		return take_setting(o, "--error", LB_SET_ERROR);
	case 's':
		return take_setting(o, "--seed", LB_SET_SEED);
	case 'J':
		if (!lb_read_uint32(optarg, strlen(optarg), &o->most_jobs) ||
		    !o->most_jobs)
			return usage(
				"--jobs %.60s: expected a whole number from 1",
				optarg);
		break;
	case 'c':
		o->command = optarg;
		break;
	case 'N':
		o->nodes_path = optarg;
		break;
	case 'C':
		o->conf_path = optarg;
		break;
	case 'f':
		o->reading.fields = optarg;
		break;
	case 'H':
		o->reading.no_hints = true;
		break;
	case 'n':
		o->dry_run = true;
		break;
	case 'j':
		o->json = true;
		break;
	case 'h':
		o->help = true;
		break;
	case ':':
		return usage("%s needs a value", argv[optind - 1]);
	default:
		if (optopt && strncmp(argv[optind - 1], "--", 2) != 0)
			return usage(
				"unknown option '-%c'; sbatch's go after --",
				optopt);
		return usage("unknown option '%s'; sbatch's go after --",
			     argv[optind - 1]);
	}
	return LB_EXIT_OK;
}

int lb_replay_options_parse(int argc, char **argv, lb_replay_options_t *o)
{
	static const struct option known[] = {
		{"speedup", required_argument, NULL, 'u'},
		{"shrink", required_argument, NULL, 'k'},
		{"jobs", required_argument, NULL, 'J'},
		{"command", required_argument, NULL, 'c'},
		{"nodes", required_argument, NULL, 'N'},
		{"conf", required_argument, NULL, 'C'},
		{"no-hints", no_argument, NULL, 'H'},
		{"error", required_argument, NULL, 'e'},
		{"seed", required_argument, NULL, 's'},
		{"fields", required_argument, NULL, 'f'},
		{"dry-run", no_argument, NULL, 'n'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	int option;

	*o = (lb_replay_options_t){
		.most_jobs = UINT32_MAX, .speedup = 1, .shrink = 1};
	/* In order, so that all that is left over has followed "--". */
	while ((option = getopt_long(argc, argv, "-:hn", known, NULL)) != -1)
		if (take_option(o, option, argv))
			return LB_EXIT_USAGE;
	o->sbatch_options = argv + optind;
	o->sbatch_option_count = argc - optind;
	if (!o->path && !o->help)
		return usage("expected a WORKLOAD");
	return LB_EXIT_OK;
}
