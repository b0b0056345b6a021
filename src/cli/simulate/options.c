/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/simulate/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

#define usage(...) lb_cli_usage("lbhoa simulate", __VA_ARGS__)
#define USUAL_POLICIES "stock,weights,lbhoa"
/* Above all letters. The option for a setting is this plus the setting. */
#define SETTING 256

static const char help[] =
	"Usage: lbhoa simulate WORKLOAD --nodes FILE [OPTION...]\n"
	"Run a workload's jobs on a model of a cluster, under several "
	"policies.\n"
	"\n"
	"WORKLOAD is `sacct -P` output, an SWF trace, a WfCommons run or a job "
	"stream.\n"
	"\n"
	"      --nodes FILE       JSON or a slurm.conf; a job stream may have "
	"its own\n"
	"      --conf FILE        an lbhoa.conf; default: the one beside that "
	"slurm.conf\n"
	"      --policy LIST      names with commas, or all; each is compared "
	"with the\n"
	"                         first (" USUAL_POLICIES ")\n"
	"  -o, --output FILE      also write an HTML report\n"
	"      --json             print JSON instead of the table\n"
	"      --runs             print JSON with the times and nodes of every "
	"job\n"
	"      --fields LIST      the fields of sacct output that has no "
	"header\n"
	"      --no-hints         leave out the hints of type, work and pairs\n"
	"      --error SIGMA      give arrays work hints with this log-normal "
	"error\n"
	"      --seed N           for all that is drawn at random (1)\n"
	"      --start-delay SEC  from a job's start until it works (0)\n"
	"      --sched-interval SEC     the least time between scheduling "
	"passes (0)\n"
	"      --backfill-interval SEC  between backfill's passes, or never "
	"(30)\n"
	"      --sample-interval SEC    between the agents' samples, or never "
	"(2)\n"
	"  -h, --help             show this help\n"
	"\nPolicies:\n";

static const struct option known[] = {
	{"nodes", required_argument, NULL, 'N'},
	{"conf", required_argument, NULL, 'C'},
	{"policy", required_argument, NULL, 'p'},
	{"output", required_argument, NULL, 'o'},
	{"json", no_argument, NULL, 'j'},
	{"runs", no_argument, NULL, 'r'},
	{"fields", required_argument, NULL, 'f'},
	{"no-hints", no_argument, NULL, 'H'},
	{"error", required_argument, NULL, SETTING + LB_SET_ERROR},
	{"seed", required_argument, NULL, SETTING + LB_SET_SEED},
	{"start-delay", required_argument, NULL,
	 SETTING + LB_SET_START_DELAY_SEC},
	{"sched-interval", required_argument, NULL,
	 SETTING + LB_SET_SCHED_INTERVAL_SEC},
	{"backfill-interval", required_argument, NULL,
	 SETTING + LB_SET_BACKFILL_INTERVAL_SEC},
	{"sample-interval", required_argument, NULL,
	 SETTING + LB_SET_SAMPLE_INTERVAL_SEC},
	{"help", no_argument, NULL, 'h'},
	{0},
};

void lb_simulate_print_help(void)
{
	fputs(help, stdout);
	for (int p = 0; p < LB_SIM_POLICY_COUNT; p++)
		printf("  %-18s %s\n", lb_sim_policies[p].name,
		       lb_sim_policies[p].description);
}

static void add_policy(lb_simulate_options_t *o, const lb_sim_policy_t *policy)
{
	for (uint32_t p = 0; p < o->policy_count; p++)
		if (o->policies[p] == policy)
			return;
	o->policies[o->policy_count++] = policy;
}

static int take_policies(lb_simulate_options_t *o, const char *list)
{
	do {
		size_t len = strcspn(list, ", ");
		const lb_sim_policy_t *policy = lb_sim_policy_named(list, len);

		if (policy)
			add_policy(o, policy);
		else if (len == 3 && !strncasecmp(list, "all", len))
			for (int p = 0; p < LB_SIM_POLICY_COUNT; p++)
				add_policy(o, &lb_sim_policies[p]);
		else
			return usage("unknown policy '%.*s'", (int) len, list);
		list += len + strspn(list + len, ", ");
	} while (*list);
	return LB_EXIT_OK;
}

static int take_setting(lb_simulate_options_t *o, const struct option *option)
{
	lb_setting_t setting = (lb_setting_t) (option->val - SETTING);
	lb_error_t err;

	o->reading.settings.given[setting] = false;
	if (lb_setting_read(&o->reading.settings, setting, optarg, &err))
		return usage("--%s %.60s: %s", option->name, optarg, err.text);
	return LB_EXIT_OK;
}

static int take_option(lb_simulate_options_t *o, int option, char **argv)
{
	switch (option) {
	case 'p':
		return take_policies(o, optarg);
	case 'N':
		o->nodes_path = optarg;
		break;
	case 'C':
		o->conf_path = optarg;
		break;
	case 'o':
		o->page_path = optarg;
		break;
	case 'f':
		o->reading.fields = optarg;
		break;
	case 'H':
		o->reading.no_hints = true;
		break;
	case 'r':
		o->runs = o->json = true;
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
			return usage("unknown option '-%c'", optopt);
		return usage("unknown option '%s'", argv[optind - 1]);
	}
	return LB_EXIT_OK;
}

static int check_paths(const lb_simulate_options_t *o)
{
	const char *inputs[] = {o->path, o->nodes_path, o->conf_path};

	for (size_t i = 0; i < sizeof(inputs) / sizeof(*inputs); i++)
		if (lb_cli_is_same_file(inputs[i], o->page_path))
			return usage("--output would overwrite the input, '%s'",
				     inputs[i]);
	if (o->page_path && !strcmp(o->page_path, "-"))
		return usage("the figures take standard output; give --output "
			     "a file");
	if (o->nodes_path && !strcmp(o->nodes_path, "-") &&
	    !strcmp(o->path, "-"))
		return usage("the workload and the nodes cannot both be "
			     "standard input");
	return LB_EXIT_OK;
}

int lb_simulate_options_parse(int argc, char **argv, lb_simulate_options_t *o)
{
	int option, index = 0;

	while ((option = getopt_long(argc, argv, ":ho:", known, &index)) != -1)
		if (option >= SETTING ? take_setting(o, &known[index])
				      : take_option(o, option, argv))
			return LB_EXIT_USAGE;
	if (o->help)
		return LB_EXIT_OK;
	if (optind == argc)
		return usage("expected a WORKLOAD");
	if (optind + 1 < argc)
		return usage("expected one workload, found '%s' and '%s'",
			     argv[optind], argv[optind + 1]);
	o->path = argv[optind];
	if (!o->policy_count)
		take_policies(o, USUAL_POLICIES);
	return check_paths(o);
}
