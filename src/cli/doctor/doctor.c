/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa doctor`: checks a site before and after the switch. */

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/doctor/checks.h"
#include "formats/config/hostlist.h"

#define COMMAND "lbhoa doctor"
#define MAX_NAMES 100000

static const char help[] =
	"Usage: lbhoa doctor [--conf FILE] [--local | --nodes[=HOSTLIST]] "
	"[--json]\n"
	"Check this site before and after the switch, and give the remedy for "
	"each\nfault. It changes nothing. Run it on the controller, as root or "
	"SlurmUser.\n"
	"\n"
	"  --conf FILE         check this draft instead of the slurm.conf in "
	"use\n"
	"  --local             check this host alone, and ask no Slurm daemon\n"
	"  --nodes[=HOSTLIST]  also check the plugin's file on the nodes, "
	"with\n"
	"                      srun --no-allocate\n"
	"  --json              print JSON\n"
	"  -h, --help          show this help\n"
	"\n"
	"The exit status is 1 if it finds an error, and 0 for warnings "
	"alone.\n";

typedef struct {
	const char *conf, *hostlist;
	bool local, nodes, json, help;
} request_t;

static int _count_name(const char *name, void *count, lb_error_t *err)
{
	(void) name;
	if (++*(size_t *) count > MAX_NAMES)
		return lb_fail(err, "more than the limit of %d names",
			       MAX_NAMES);
	return 0;
}

static int _check_request(const request_t *request)
{
	size_t count = 0;
	lb_error_t err;

	if (request->local && request->nodes)
		return lb_cli_usage(COMMAND,
				    "give --local or --nodes, not both");
	if (request->conf && !*request->conf)
		return lb_cli_usage(COMMAND, "FILE is empty");
	if (!request->hostlist)
		return LB_EXIT_OK;
	if (!*request->hostlist)
		return lb_cli_usage(COMMAND, "HOSTLIST is empty");
	if (lb_hostlist_each(request->hostlist, _count_name, &count, &err))
		return lb_cli_usage(COMMAND, "HOSTLIST '%s': %s",
				    request->hostlist, err.text);
	return LB_EXIT_OK;
}

static int _read_request(int argc, char **argv, request_t *request)
{
	static const struct option options[] = {
		{"conf", required_argument, NULL, 'c'},
		{"local", no_argument, NULL, 'l'},
		{"nodes", optional_argument, NULL, 'n'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0}};
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		if (option == ':')
			return lb_cli_usage(COMMAND, "%s needs a value",
					    argv[optind - 1]);
		if (option == '?')
			return lb_cli_usage(COMMAND, "unknown option '%s'",
					    argv[optind - 1]);
		if (option == 'c')
			request->conf = optarg;
		if (option == 'n')
			request->hostlist = optarg;
		request->local |= option == 'l';
		request->nodes |= option == 'n';
		request->json |= option == 'j';
		request->help |= option == 'h';
	}
	if (optind < argc)
		return lb_cli_usage(COMMAND,
				    "unexpected '%s': write --conf FILE or "
				    "--nodes=HOSTLIST",
				    argv[optind]);
	return _check_request(request);
}

static void _examine(lb_exam_t *exam, const request_t *request)
{
	if (!lb_check_slurm_conf(exam, request->conf))
		return;
	lb_check_select_settings(exam);
	lb_check_plugins(exam);
	lb_check_gaps(exam);
	lb_check_lbhoa_conf(exam);
	lb_check_munge(exam);
	if (request->local || !lb_check_controller(exam))
		return;
	lb_check_state(exam);
	if (!lb_check_nodes(exam))
		return;
	lb_check_agents(exam);
	if (request->nodes) {
		lb_check_nodes_files(exam, request->hostlist);
	} else if (lb_select_is_everywhere &&
		   lb_is_our_select(exam->conf.select)) {
		lb_find(&exam->findings, "node-plugins", LB_NOTE,
			"every host needs %s, and only this one was checked",
			lb_plugin_file_name(exam->conf.select).text);
		lb_remedy(&exam->findings,
			  "add --nodes, and run " COMMAND
			  " --local on each login host and backup controller");
	}
}

int lb_doctor_main(int argc, char **argv)
{
	request_t request = {0};
	lb_exam_t exam = {0};
	int rc = _read_request(argc, argv, &request);

	if (rc)
		return rc;
	if (request.help) {
		fputs(help, stdout);
		return LB_EXIT_OK;
	}
	exam.draft = request.conf;
	_examine(&exam, &request);
	lb_findings_print(&exam.findings, request.json);
	lb_config_free(exam.config);
	free(exam.nodes.items);
	return exam.findings.counts[LB_ERROR] ? LB_EXIT_FAILURE : LB_EXIT_OK;
}
