/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/plan/request.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "system/clock.h"

const char lb_plan_help[] =
	"Usage: lbhoa plan [FILE] [OPTION...]\n"
	"Plan tasks on nodes so that the last one ends early.\n"
	"\n"
	"FILE is a table of work, pair costs as for --comm, or JSON; - is\n"
	"standard input. Any part of the JSON may come from an option "
	"instead.\n"
	"  {\"nodes\": [{\"name\": \"n0\", \"speed\": 2}, {\"speed\": 1}],\n"
	"   \"tasks\": [{\"work\": 12.5}, {\"work\": 4}],\n"
	"   \"comm\": [[0, 1, 2.0]]}\n"
	"A node may also have \"slots\", \"ready\" and \"group\"; a task "
	"\"name\",\n"
	"\"only\", \"avoid\" and \"planned\"; the whole \"links\", "
	"\"anchors\"\n"
	"and \"setup\".\n"
	"\n"
	"  --speeds LIST     the nodes: 1,0.5,2x8 ends in eight of speed 2\n"
	"  --nodes FILE      the nodes, as JSON\n"
	"  --work FILE       each task's work: a table with a \"work\" column\n"
	"  --comm FILE       seconds that two tasks lose on different nodes: "
	"an\n"
	"                    edge list, a matrix, METIS or Matrix Market\n"
	"  --comm-scale X    multiply those costs, as from bytes to seconds\n"
	"  --budget TIME     how long to search: 100ms (the default), 2s, 1m\n"
	"  --steps N         search for N steps instead, which is repeatable\n"
	"  --seed N          for the search's random choices (0)\n"
	"  --algorithm NAME  lbhoa (the default), greedy for no search, or a\n"
	"                    baseline: paper, lpt, min-min, wlca or ltga\n"
	"  --json            print JSON instead of the table and chart\n"
	"  --svg [FILE]      draw the chart in FILE; with - or no FILE, print\n"
	"                    it instead of the table and chart\n"
	"  -h, --help        show this help\n"
	"\n"
	"  lbhoa plan times.csv --speeds 1,0.5,2x8\n"
	"  lbhoa plan mesh.graph --nodes nodes.json --comm-scale 0.01\n";

static int parse_budget(const char *text, double *budget_sec)
{
	static const struct {
		const char *name;
		double sec;
	} units[] = {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1},   {"", 1},
		     {"m", 60},	   {"min", 60},	 {"h", 3600}};
	char *unit;
	double count = strtod(text, &unit);

	for (size_t i = 0; i < sizeof(units) / sizeof(units[0]); i++) {
		*budget_sec = count * units[i].sec;
		if (unit != text && !strcasecmp(unit, units[i].name) &&
		    count >= 0 && isfinite(*budget_sec))
			return LB_EXIT_OK;
	}
	return lb_plan_usage(
		"--budget: expected a time like 100ms or 2s, found '%s'", text);
}

const char *const lb_plan_algorithms[LB_ALGORITHM_COUNT] = {
	[LB_ALGORITHM_LBHOA] = "lbhoa",	    [LB_ALGORITHM_GREEDY] = "greedy",
	[LB_ALGORITHM_PAPER] = "paper",	    [LB_ALGORITHM_LPT] = "lpt",
	[LB_ALGORITHM_MIN_MIN] = "min-min", [LB_ALGORITHM_WLCA] = "wlca",
	[LB_ALGORITHM_LTGA] = "ltga",
};

static int parse_algorithm(const char *name, lb_algorithm_t *algorithm)
{
	if (!strcasecmp(name, "minmin") || !strcasecmp(name, "min_min"))
		name = lb_plan_algorithms[LB_ALGORITHM_MIN_MIN];
	for (*algorithm = 0; *algorithm < LB_ALGORITHM_COUNT; ++*algorithm)
		if (!strcasecmp(name, lb_plan_algorithms[*algorithm]))
			return LB_EXIT_OK;
	return lb_plan_usage("--algorithm: expected lbhoa, greedy, paper, lpt, "
			     "min-min, wlca or ltga, found '%s'",
			     name);
}

static int parse_count(const char *option, const char *text, unsigned least,
		       uint64_t *count)
{
	char *end;

	errno = 0;
	*count = strtoull(text, &end, 10);
	if (isdigit((unsigned char) *text) && !*end && !errno &&
	    *count >= least)
		return LB_EXIT_OK;
	return lb_plan_usage(
		"%s: expected a whole number of %u or more, below 2^64, "
		"found '%s'",
		option, least, text);
}

static int take_path(lb_plan_request_t *request, const char *path)
{
	if (request->path)
		return lb_plan_usage("expected one FILE, found '%s' and '%s'",
				     request->path, path);
	request->path = path;
	return LB_EXIT_OK;
}

static int take_once(const char *option, const char **value)
{
	if (*value)
		return lb_plan_usage("%s is given twice", option);
	*value = optarg;
	return LB_EXIT_OK;
}

static int take_scale(lb_plan_request_t *request)
{
	lb_error_t err;

	if (lb_input_scale(optarg, &request->comm_scale, &err))
		return lb_plan_usage("%s", err.text);
	return LB_EXIT_OK;
}

/* getopt takes an optional value only after '='. */
static const char *svg_value(char **argv)
{
	const char *next = argv[optind];

	if (optarg)
		return optarg;
	if (next && (next[0] != '-' || !next[1]))
		return argv[optind++];
	return "-";
}

static int take_option(lb_plan_request_t *request, int option, char **argv)
{
	switch (option) {
	case 1:
		return take_path(request, optarg);
	case 'v':
		return take_once("--speeds", &request->speeds);
	case 'N':
		return take_once("--nodes", &request->nodes_path);
	case 'w':
		return take_once("--work", &request->work_path);
	case 'c':
		return take_once("--comm", &request->comm_path);
	case 'x':
		return take_scale(request);
	case 'n':
		return parse_count("--steps", optarg, 1,
				   &request->solve.max_steps);
	case 'r':
		return parse_count("--seed", optarg, 0, &request->solve.seed);
	case 'b':
		request->has_budget = true;
		return parse_budget(optarg, &request->solve.budget_sec);
	case 'a':
		return parse_algorithm(optarg, &request->solve.algorithm);
	case 'j':
		request->json = true;
		return LB_EXIT_OK;
	case 's':
		request->svg_path = svg_value(argv);
		return LB_EXIT_OK;
	case 'h':
		request->help = true;
		return LB_EXIT_OK;
	case ':':
		return lb_plan_usage("%s needs a value", argv[optind - 1]);
	default:
		if (optopt && strncmp(argv[optind - 1], "--", 2) != 0)
			return lb_plan_usage("unknown option '-%c'", optopt);
		return lb_plan_usage("unknown option '%s'", argv[optind - 1]);
	}
}

bool lb_plan_prints_svg(const lb_plan_request_t *request)
{
	return request->svg_path && !strcmp(request->svg_path, "-");
}

static bool has_tasks(const lb_plan_request_t *request)
{
	return request->path || request->work_path || request->comm_path;
}

static int check(const lb_plan_request_t *request)
{
	const char *inputs[] = {request->path, request->nodes_path,
				request->work_path, request->comm_path};
	int piped_count = 0;

	if (!has_tasks(request))
		return lb_plan_usage(
			"expected a FILE to plan, --work or --comm");
	if (request->speeds && request->nodes_path)
		return lb_plan_usage("give --speeds or --nodes, not both");
	for (size_t i = 0; i < sizeof(inputs) / sizeof(*inputs); i++) {
		if (lb_cli_is_same_file(inputs[i], request->svg_path))
			return lb_plan_usage(
				"--svg would overwrite the input, '%s'",
				inputs[i]);
		piped_count += inputs[i] && !strcmp(inputs[i], "-");
	}
	if (piped_count > 1)
		return lb_plan_usage(
			"only one file can come from standard input");
	if (request->json && lb_plan_prints_svg(request))
		return lb_plan_usage(
			"--json takes standard output; give --svg a file");
	return LB_EXIT_OK;
}

int lb_plan_parse_request(int argc, char **argv, lb_plan_request_t *request)
{
	static const struct option options[] = {
		{"speeds", required_argument, NULL, 'v'},
		{"nodes", required_argument, NULL, 'N'},
		{"work", required_argument, NULL, 'w'},
		{"comm", required_argument, NULL, 'c'},
		{"comm-scale", required_argument, NULL, 'x'},
		{"budget", required_argument, NULL, 'b'},
		{"algorithm", required_argument, NULL, 'a'},
		{"steps", required_argument, NULL, 'n'},
		{"seed", required_argument, NULL, 'r'},
		{"json", no_argument, NULL, 'j'},
		{"svg", optional_argument, NULL, 's'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	int option;

	*request = (lb_plan_request_t){
		.comm_scale = 1,
		.solve = {.now_sec = lb_now_sec, .budget_sec = 0.1}};
	while ((option = getopt_long(argc, argv, "-:h", options, NULL)) != -1)
		if (take_option(request, option, argv))
			return LB_EXIT_USAGE;
	for (; optind < argc; optind++)
		if (take_path(request, argv[optind]))
			return LB_EXIT_USAGE;
	if (request->solve.max_steps && !request->has_budget) {
		request->solve.now_sec = NULL;
		request->solve.budget_sec = INFINITY;
	}
	/* In `plan --svg FILE`, the only file is the one to plan. */
	if (!has_tasks(request) && request->svg_path &&
	    !lb_plan_prints_svg(request)) {
		request->path = request->svg_path;
		request->svg_path = "-";
	}
	return request->help ? LB_EXIT_OK : check(request);
}
