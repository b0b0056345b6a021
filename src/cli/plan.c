/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa plan`: the controller's solver, on a problem from a file. */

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
	bool json, help;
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
	"  --algorithm NAME  lbhoa (the default), or greedy for no search\n"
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

static int parse_algorithm(const char *name, lb_algorithm_t *algorithm)
{
	if (!strcasecmp(name, "lbhoa"))
		*algorithm = LB_ALGORITHM_LBHOA;
	else if (!strcasecmp(name, "greedy"))
		*algorithm = LB_ALGORITHM_GREEDY;
	else
		return usage("--algorithm: expected lbhoa or greedy, found "
			     "'%s'",
			     name);
	return LB_EXIT_OK;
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
	case 'b':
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

static lb_instance_t *load(const char *path, lb_error_t *err)
{
	lb_instance_t *instance;
	lb_text_t text;

	if (lb_text_read(path, &text, err))
		return NULL;
	instance = lb_instance_parse(text.data, err);
	free(text.data);
	return instance;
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
		  const lb_plan_t *plan)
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
		lb_plan_write_json(stdout, plan);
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
	lb_instance_t *instance;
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
	instance = load(request.path, &err);
	if (instance && instance->warning.text[0])
		lb_cli_warn("%s: warning: %s", name, instance->warning.text);
	if (instance)
		plan = lb_solve(&instance->problem, &request.solve, &err);
	if (plan)
		status = report(&request, instance, plan);
	else
		status = lb_cli_fail("%s: %s", name, err.text);
	lb_plan_free(plan);
	lb_instance_free(instance);
	return status;
}
