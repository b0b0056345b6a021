/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The user's batch script, read as sbatch would read it. */

#ifndef LBHOA_CLI_SBATCH_SCRIPT_H
#define LBHOA_CLI_SBATCH_SCRIPT_H

#include "cli/sbatch/request.h"
#include "formats/text.h"

typedef struct {
	lb_text_t text;
	const char *origin;	  /* for messages */
	const char *default_name; /* of the job; NULL on standard input */
	size_t hints_offset;	  /* after the last directive, or the #! line */
	/* In effect: the command line over the environment over the script. */
	lb_sbatch_options_t options;
	char *word_pool;
} lb_script_t;

/* Clear the script after a failure too. */
int lb_script_load(const lb_request_t *request, lb_script_t *script,
		   lb_error_t *err);

/* Blank the hints that the request replaces. Returns whether there were any. */
bool lb_script_drop_hints(lb_script_t *script, const lb_request_t *request);

void lb_script_clear(lb_script_t *script);

#endif
