/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `lbhoa app`. */

#ifndef LBHOA_CLI_APP_OPTIONS_H
#define LBHOA_CLI_APP_OPTIONS_H

#include <stdbool.h>

typedef struct {
	const char *verb;
	char **words; /* what follows it, options apart */
	int word_count;
	char **for_sbatch; /* what follows "--" for run; ends in NULL */
	const char *nodes, *path, *probe, *as, *comment;
	bool own_build, all, dry_run, json, help;
} lb_app_options_t;

extern const char lb_app_help[];

/* Returns 0, or the exit status. */
int lb_app_read_options(int argc, char **argv, lb_app_options_t *options);

#endif
