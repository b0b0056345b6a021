/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa plan`: the controller's solver, on a problem from a file. */

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/cli.h"
#include "formats/plan_view.h"
#include "formats/plan_writers.h"
#include "formats/text.h"
#include "system/clock.h"

#define usage(...) lb_cli_usage("lbhoa plan", __VA_ARGS__)

typedef struct {
	const char *path, *svg_path;
	bool json, help, has_budget;
	lb_solve_options_t solve;
} request_t;

static const char help[] =
	"Usage: lbhoa plan FILE [OPTION...]\n"
	"Plan tasks on nodes so that the last one ends early.\n"
	"\n"
	"FILE is JSON, or - for standard input:\n"
	"  {\"nodes\": [{\"name\": \"n0\", \"speed\": 2}, "
	"{\"name\": \"n1\", \"speed\": 1}],\n"
	"   \"tasks\": [{\"work\": 12.5}, {\"work\": 4}],\n"
	"   \"comm\": [[0, 1, 2.0]]}\n"
	"\"comm\" is optional. A node may have \"slots\" and \"ready\", a task "
	"a \"name\".\n"
	"\n"
	"  --budget TIME     how long to search: 100ms (the default), 2s, 1m\n"
	"  --steps N         search for N steps instead, which is repeatable\n"
	"  --seed N          for the search's random choices (0)\n"
	"  --algorithm NAME  lbhoa (the default), greedy for no search, or a\n"
	"                    baseline: paper, lpt, min-min, wlca or ltga\n"
	"  --json            print JSON instead of the table and chart\n"
	"  --svg [FILE]      draw the chart in FILE; with - or no FILE, print\n"
	"                    it instead of the table and chart\n"
	"  -h, --help        show this help\n";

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
	return usage("--budget: expected a time like 100ms or 2s, found '%s'",
		     text);
}

static const char *const algorithms[LB_ALGORITHM_COUNT] = {
	[LB_ALGORITHM_LBHOA] = "lbhoa",	    [LB_ALGORITHM_GREEDY] = "greedy",
	[LB_ALGORITHM_PAPER] = "paper",	    [LB_ALGORITHM_LPT] = "lpt",
	[LB_ALGORITHM_MIN_MIN] = "min-min", [LB_ALGORITHM_WLCA] = "wlca",
	[LB_ALGORITHM_LTGA] = "ltga",
};

static int parse_algorithm(const char *name, lb_algorithm_t *algorithm)
{
	if (!strcasecmp(name, "minmin") || !strcasecmp(name, "min_min"))
		name = algorithms[LB_ALGORITHM_MIN_MIN];
	for (*algorithm = 0; *algorithm < LB_ALGORITHM_COUNT; ++*algorithm)
		if (!strcasecmp(name, algorithms[*algorithm]))
			return LB_EXIT_OK;
	return usage("--algorithm: expected lbhoa, greedy, paper, lpt, "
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
	return usage("%s: expected a whole number of %u or more, below 2^64, "
		     "found '%s'",
		     option, least, text);
}

static int take_path(request_t *request, const char *path)
{
	if (request->path)
		return usage("expected one FILE, found '%s' and '%s'",
			     request->path, path);
	request->path = path;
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

static int take_option(request_t *request, int option, char **argv)
{
	switch (option) {
	case 1:
		return take_path(request, optarg);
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
		return usage("%s needs a value", argv[optind - 1]);
	default:
		if (optopt && strncmp(argv[optind - 1], "--", 2) != 0)
			return usage("unknown option '-%c'", optopt);
		return usage("unknown option '%s'", argv[optind - 1]);
	}
}

static bool svg_is_printed(const request_t *request)
{
	return request->svg_path && !strcmp(request->svg_path, "-");
}

static int parse_arguments(int argc, char **argv, request_t *request)
{
	static const struct option options[] = {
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
	if (!request->path && request->svg_path && !svg_is_printed(request)) {
		request->path = request->svg_path;
		request->svg_path = "-";
	}
	if (!request->path && !request->help)
		return usage("expected a FILE to plan");
	if (lb_cli_is_same_file(request->path, request->svg_path))
		return usage("--svg would overwrite the input, '%s'",
			     request->path);
	if (request->json && svg_is_printed(request))
		return usage("--json takes standard output; give --svg a file");
	return LB_EXIT_OK;
}

static int load(const char *path, lb_instance_t *instance, lb_error_t *err)
{
	lb_text_t text;
	int rc;

	if (lb_text_read(path, &text, err))
		return -1;
	rc = lb_instance_read_json(instance, text.data, err);
	free(text.data);
	return rc ? rc : lb_instance_finish(instance, err);
}

static int terminal_columns(void)
{
	const char *setting = getenv("COLUMNS");
	long columns = setting ? strtol(setting, NULL, 10) : 0;
	struct winsize size;

	if (columns > 0 && columns <= UINT16_MAX)
		return (int) columns;
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col)
		return size.ws_col;
	return 80;
}

static int save_svg(const char *path, const lb_instance_t *instance,
		    const lb_plan_t *plan)
{
	FILE *out = fopen(path, "we");
	lb_error_t err;
	int rc;

	if (!out)
		return lb_cli_fail("%s: %s", path, strerror(errno));
	rc = lb_plan_write_svg(out, instance, plan, &err);
	if (ferror(out))
		rc = lb_fail(&err, "%s", strerror(errno));
	if (fclose(out))
		rc = lb_fail(&err, "%s", strerror(errno));
	return rc ? lb_cli_fail("%s: %s", path, err.text) : LB_EXIT_OK;
}

static int report(const request_t *request, const lb_instance_t *instance,
		  const lb_plan_t *plan, double solve_sec)
{
	lb_error_t err;

	if (svg_is_printed(request)) {
		if (lb_plan_write_svg(stdout, instance, plan, &err))
			return lb_cli_fail("%s", err.text);
		return LB_EXIT_OK;
	}
	if (request->svg_path && save_svg(request->svg_path, instance, plan))
		return LB_EXIT_FAILURE;
	if (request->json) {
		lb_plan_write_json(stdout, plan,
				   algorithms[request->solve.algorithm],
				   solve_sec);
		return LB_EXIT_OK;
	}
	lb_plan_write_table(stdout, instance, plan);
	putchar('\n');
	lb_plan_write_gantt(stdout, instance, plan, terminal_columns());
	printf("\n%s\n", lb_view_summary(instance, plan).text);
	return LB_EXIT_OK;
}

int lb_plan_main(int argc, char **argv)
{
	request_t request = {
		.solve = {.now_sec = lb_now_sec, .budget_sec = 0.1}};
	int status = parse_arguments(argc, argv, &request);
	lb_instance_t instance = {0};
	double start_sec = 0;
	lb_plan_t *plan = NULL;
	const char *name;
	lb_error_t err;

	if (status)
		return status;
	if (request.help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	name = lb_cli_input_name(request.path);
	if (!load(request.path, &instance, &err)) {
		if (instance.warning.text[0])
			lb_cli_warn("%s: warning: %s", name,
				    instance.warning.text);
		request.solve.warm_node = instance.planned.items;
		start_sec = lb_now_sec();
		plan = lb_solve(&instance.problem, &request.solve, &err);
	}
	if (plan)
		status = report(&request, &instance, plan,
				lb_now_sec() - start_sec);
	else
		status = lb_cli_fail("%s: %s", name, err.text);
	lb_plan_free(plan);
	lb_instance_clear(&instance);
	return status;
}
