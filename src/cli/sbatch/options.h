/* SPDX-License-Identifier: GPL-2.0-or-later */
/* sbatch's own options: enough of their syntax to step over them. */

#ifndef LBHOA_CLI_SBATCH_OPTIONS_H
#define LBHOA_CLI_SBATCH_OPTIONS_H

#include <stdbool.h>

/* The options that we look at; NULL where not given. Owns nothing. */
typedef struct {
	const char *array, *comment, *job_name, *wrap;
	bool ignore_pbs;
} lb_sbatch_options_t;

bool lb_sbatch_is_option(const char *word);

/* Whether path is a regular file that starts with "#!". */
bool lb_sbatch_is_script(const char *path);

/*
 * words ends in NULL, and its first is an option. Notes that in options, and
 * returns how many words it takes.
 */
int lb_sbatch_read_option(char *const *words, lb_sbatch_options_t *options);

#endif
