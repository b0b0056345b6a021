/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoa-probe: checks the applications that are deployed on a node. */

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "probe/link.h"
#include "probe/paths.h"
#include "probe/round.h"
#include "system/clock.h"

#define EXIT_USAGE 2
/* Results wait so long for those of probes that still run. */
#define GATHER_SEC 0.5
#define RETRY_SEC 5.0

/* clang-format off */
static const char help[] =
	"Usage: lbhoa-probe [OPTION]...\n"
	"Check the applications that are deployed on this node, each as its deployer,\n"
	"and report to lbhoad. Run it as root; it stays in the foreground.\n"
	"\n"
	"  --server HOST[:PORT]  where lbhoad runs; may be repeated (default: each\n"
	"                        SlurmctldHost in slurm.conf, at DaemonPort)\n"
	"  --slurm-user USER     whose orders to take (default: SlurmUser in slurm.conf)\n"
	"  --node NAME           the node's name in Slurm (default: short host name)\n"
	"  --source ADDRESS      connect from this IP address\n"
	"  --munge-socket PATH   munged's socket\n"
	"  --json                print a line of JSON for each result\n"
	"  -h, --help            show this help\n";
/* clang-format on */

/* Each warden then ends its probe. As PID 1, there is no default action. */
static void stop(int signal_number)
{
	(void) signal_number;
	_exit(EXIT_SUCCESS);
}

/* Returns how long to wait, which chance shortens so that nodes drift apart. */
static double ask(lb_link_t *link, lb_round_t *round, double *period_sec)
{
	json_object *answer = lb_link_ask_due(link);

	if (!answer)
		return fmin(*period_sec, RETRY_SEC) * (1 - drand48() / 2);
	*period_sec = fmax((double) lb_field_whole(answer, "period"), 1);
	lb_paths_keep(answer);
	lb_round_add(round, answer);
	json_object_put(answer);
	return *period_sec * (1 - drand48() / 20);
}

static _Noreturn void probe_forever(lb_link_t *link)
{
	lb_round_t round = {.slurm_uid = link->slurm_uid,
			    .print = link->options.json};
	double ask_sec = 0, report_sec = INFINITY, period_sec = RETRY_SEC;

	for (;;) {
		double now_sec = lb_now_sec();

		if (round.results && isinf(report_sec))
			report_sec = now_sec + GATHER_SEC;
		/* Before asking, or a failure might be tried again too soon. */
		if (round.results && (now_sec >= fmin(report_sec, ask_sec) ||
				      lb_round_is_idle(&round))) {
			if (!lb_link_report(link, round.results))
				ask_sec = fmin(ask_sec, now_sec + RETRY_SEC);
			json_object_put(round.results);
			round.results = NULL;
			report_sec = INFINITY;
		}
		if (now_sec >= ask_sec)
			ask_sec = now_sec + ask(link, &round, &period_sec);
		lb_round_work(&round, fmin(ask_sec, report_sec));
	}
}

int main(int argc, char **argv)
{
	static const struct option known[] = {
		{"server", required_argument, NULL, 's'},
		{"slurm-user", required_argument, NULL, 'u'},
		{"node", required_argument, NULL, 'n'},
		{"source", required_argument, NULL, 'a'},
		{"munge-socket", required_argument, NULL, 'm'},
		{"json", no_argument, NULL, 'j'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	static lb_link_t link;
	const lb_options_t *options = &link.options;
	lb_error_t err;

	lb_log_name = "lbhoa-probe";
	if (lb_options_parse_known(argc, argv, known, &link.options, &err)) {
		lb_log("%s; see lbhoa-probe --help", err.text);
		return EXIT_USAGE;
	}
	if (options->help)
		return fputs(help, stdout) < 0 || fflush(stdout);
	if (geteuid())
		lb_fail(&err,
			"run it as root, so that it can become a deployer");
	if (geteuid() || lb_link_open(&link, &err)) {
		lb_log("%s", err.text);
		return EXIT_FAILURE;
	}
	umask(022);
	signal(SIGTERM, stop);
	signal(SIGINT, stop);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGPIPE, SIG_IGN);
	srand48((long) fmod(lb_now_sec() * 1e9, 1e9) ^ getpid());
	lb_log("probing as %s, for lbhoad on %s port %s", options->node,
	       options->servers[0].host, options->servers[0].port);
	probe_forever(&link);
}
