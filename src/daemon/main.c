/* SPDX-License-Identifier: GPL-2.0-or-later */
/* lbhoad's command line: doc/daemon.md. */

#include <getopt.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "core/number.h"
#include "daemon/log.h"
#include "daemon/server.h"

#define EXIT_USAGE 2

static const char help[] =
	"Usage: lbhoad [--listen ADDRESS] [--port N] [--json]\n"
	"Take the reports of lbhoa-agent, publish them for select/adaptive,\n"
	"answer the lbhoa command, and serve the page. Run it as SlurmUser on\n"
	"the controller's host; it stays in the foreground.\n"
	"\n"
	"  --listen ADDRESS  instead of SlurmctldHost's; 0.0.0.0 or :: for "
	"all\n"
	"  --port N          UDP and TCP, instead of lbhoa.conf's DaemonPort\n"
	"  --json            log JSON lines on standard output\n"
	"  --version         show the version\n"
	"  -h, --help        show this help\n"
	"\n"
	"SIGHUP re-reads the configuration, and SIGUSR1 logs the counts.\n";

static int _usage(void)
{
	fputs("Try 'lbhoad --help'.\n", stderr);
	return EXIT_USAGE;
}

int main(int argc, char **argv)
{
	static const struct option known[] = {
		{"listen", required_argument, NULL, 'l'},
		{"port", required_argument, NULL, 'p'},
		{"json", no_argument, NULL, 'j'},
		{"version", no_argument, NULL, 'V'},
		{"help", no_argument, NULL, 'h'},
		{0}};
	lb_server_options_t options = {0};
	lb_error_t err;
	uint32_t port;
	int option;

	/* For lb_label(). */
	setlocale(LC_CTYPE, "C.UTF-8");
	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		switch (option) {
		case 'l':
			options.listen = optarg;
			break;
		case 'p':
			if (!lb_read_uint32(optarg, strlen(optarg), &port) ||
			    !port || port > UINT16_MAX) {
				lb_log("usage",
				       "bad --port \"%s\": expected 1 to 65535",
				       optarg);
				return _usage();
			}
			options.port = (uint16_t) port;
			break;
		case 'j':
			lb_log_use_json();
			break;
		case 'V':
			puts("lbhoad " PACKAGE_VERSION);
			return EXIT_SUCCESS;
		case 'h':
			fputs(help, stdout);
			return EXIT_SUCCESS;
		default:
			return _usage();
		}
	}
	if (optind < argc) {
		lb_log("usage", "unexpected argument \"%s\"", argv[optind]);
		return _usage();
	}
	if (!lb_server_run(&options, &err))
		_exit(EXIT_SUCCESS);
	lb_log("fatal", "%s", err.text);
	_exit(EXIT_FAILURE);
}
