/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line. */

#ifndef LBHOA_AGENT_OPTIONS_H
#define LBHOA_AGENT_OPTIONS_H

#include <getopt.h>
#include <stdbool.h>
#include <sys/socket.h>

#include "core/error.h"
#include "formats/agent_report.h"

#define LB_MAX_SERVERS 8

typedef struct {
	char host[256], port[8];
} lb_endpoint_t;

typedef struct {
	lb_endpoint_t servers[LB_MAX_SERVERS];
	size_t server_count;
	unsigned default_port; /* for a server added without one */
	char node[LB_REPORT_NAME_BYTES];
	char munge_socket[108];		/* empty for munge's own default */
	struct sockaddr_storage source; /* AF_UNSPEC if not given */
	socklen_t source_len;
	const char *interface, *root;
	char slurm_user[64]; /* for lbhoa-probe; empty if not known */
	bool once, json, help;
} lb_options_t;

extern const char lb_options_help[];

/* These return 0, or -1 with err set. */
int lb_options_parse(int argc, char **argv, lb_options_t *options,
		     lb_error_t *err);
/* For lbhoa-probe, which knows other options. */
int lb_options_parse_known(int argc, char **argv, const struct option *known,
			   lb_options_t *options, lb_error_t *err);
int lb_options_set_slurm_user(lb_options_t *options, const char *name,
			      lb_error_t *err);
int lb_options_add_server(lb_options_t *options, const char *text,
			  lb_error_t *err);
int lb_options_set_munge_socket(lb_options_t *options, const char *path,
				lb_error_t *err);

#endif
