/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa report`: a results file as an HTML page, or its figures as JSON. */

#include <getopt.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/results/json.h"
#include "cli/results/page.h"
#include "formats/text.h"

#define usage(...) lb_cli_usage("lbhoa report", __VA_ARGS__)

typedef struct {
	const char *path;
	const char *page_path; /* "-" for standard output, NULL for no page */
	bool json, help;
} request_t;

static const char help[] =
	"Usage: lbhoa report RESULTS [--output FILE] [--json]\n"
	"Compare set-ups in one self-contained HTML page.\n"
	"\n"
	"RESULTS is a results.json, as `contribs/docker/cluster evaluate` "
	"writes it,\n"
	"or - for standard input.\n"
	"\n"
	"  -o, --output FILE  write the page to FILE instead of printing it\n"
	"      --json         print the figures as JSON instead of the page\n"
	"  -h, --help         show this help\n";

static int take_option(request_t *request, int option, char **argv)
{
	switch (option) {
	case 'o':
		request->page_path = optarg;
		return LB_EXIT_OK;
	case 'j':
		request->json = true;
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

static int parse_arguments(int argc, char **argv, request_t *request)
{
	static const struct option options[] = {
		{"output", required_argument, NULL, 'o'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	int option;

	while ((option = getopt_long(argc, argv, ":ho:", options, NULL)) != -1)
		if (take_option(request, option, argv))
			return LB_EXIT_USAGE;
	if (request->help)
		return LB_EXIT_OK;
	if (optind == argc)
		return usage("expected a file of RESULTS");
	if (optind + 1 < argc)
		return usage("expected one file, found '%s' and '%s'",
			     argv[optind], argv[optind + 1]);
	request->path = argv[optind];
	if (!request->page_path)
		request->page_path = request->json ? NULL : "-";
	else if (request->json && !strcmp(request->page_path, "-"))
		return usage(
			"--json takes standard output; give --output a file");
	if (lb_cli_is_same_file(request->path, request->page_path))
		return usage("--output would overwrite the input, '%s'",
			     request->path);
	return LB_EXIT_OK;
}

static lb_results_t *load(const char *path, lb_error_t *err)
{
	lb_results_t *results;
	lb_text_t text;

	if (lb_text_read(path, &text, err))
		return NULL;
	results = lb_results_parse(text.data, err);
	free(text.data);
	return results;
}

int lb_report_main(int argc, char **argv)
{
	request_t request = {0};
	int status = parse_arguments(argc, argv, &request);
	lb_report_t report = {0};
	lb_results_t *results;
	lb_error_t err;

	if (status)
		return status;
	if (request.help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	results = load(request.path, &err);
	if (!results || lb_report_open(&report, results, &err))
		status = lb_cli_fail("%s: %s", lb_cli_input_name(request.path),
				     err.text);
	else if (request.page_path)
		status = lb_cli_write_page(request.page_path, &report);
	if (!status && request.json)
		lb_report_print_json(&report);
	lb_report_close(&report);
	lb_results_free(results);
	return status;
}
