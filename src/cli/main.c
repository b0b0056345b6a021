/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The `lbhoa` command: finds the subcommand and runs it. */

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

static const struct {
	const char *name, *summary;
	int (*run)(int argc, char **argv);
} commands[] = {
	{"plan", "plan tasks on nodes, without a running Slurm", lb_plan_main},
	{"sbatch", "submit a job array with hints", lb_sbatch_main},
	{"simulate", "compare policies on a trace, without a running Slurm",
	 lb_simulate_main},
	{"replay", "submit a workload at its arrival times", lb_replay_main},
	{"why", "explain where a job went, or why it waits", lb_why_main},
	{"nodes", "show each node's speed, load and allowed CPUs",
	 lb_nodes_main},
	{"history", "show, forget or import what is learned from past jobs",
	 lb_history_main},
	{"app", "publish, deploy, list and run applications", lb_app_main},
	{"doctor", "check a site before and after the switch", lb_doctor_main},
	{"calibrate", "measure the load thresholds for lbhoa.conf",
	 lb_calibrate_main},
	{"report", "compare measured runs in an HTML page", lb_report_main},
};

#define COMMAND_COUNT (sizeof(commands) / sizeof(commands[0]))

static void print_help(FILE *out)
{
	fputs("Usage: lbhoa COMMAND [ARGUMENT...]\n"
	      "       lbhoa --help | --version\n\nCommands:\n",
	      out);
	for (size_t i = 0; i < COMMAND_COUNT; i++)
		fprintf(out, "  %-9s %s\n", commands[i].name,
			commands[i].summary);
	fputs("\nEvery command has --help and --json.\n", out);
}

static int run(int argc, char **argv)
{
	if (argc < 2) {
		print_help(stderr);
		return LB_EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		print_help(stdout);
		return LB_EXIT_OK;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("lbhoa " PACKAGE_VERSION);
		return LB_EXIT_OK;
	}
	for (size_t i = 0; i < COMMAND_COUNT; i++)
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	return lb_cli_usage("lbhoa", "unknown command '%s'", argv[1]);
}

int main(int argc, char **argv)
{
	int status;

	/* Files are UTF-8 and numbers have points, in any user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return lb_cli_fail("cannot write to standard output: %s",
				   strerror(errno));
	return status;
}
