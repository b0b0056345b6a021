/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `lbhoa replay`. */

#ifndef LBHOA_CLI_REPLAY_OPTIONS_H
#define LBHOA_CLI_REPLAY_OPTIONS_H

#include "formats/workload/workload.h"

/* The strings are argv's. */
typedef struct {
	const char *path, *nodes_path, *conf_path;
	const char *command; /* NULL to sleep */
	lb_workload_options_t reading;
	uint32_t most_jobs;
	double speedup, shrink;
	char **sbatch_options;
	size_t sbatch_option_count;
	bool dry_run, json, help;
} lb_replay_options_t;

extern const char lb_replay_help[];

/* Returns the exit status, having said what is wrong. */
int lb_replay_options_parse(int argc, char **argv,
			    lb_replay_options_t *options);

#endif
