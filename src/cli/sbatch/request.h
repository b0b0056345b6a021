/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `lbhoa sbatch`, split into our part and sbatch's. */

#ifndef LBHOA_CLI_SBATCH_REQUEST_H
#define LBHOA_CLI_SBATCH_REQUEST_H

#include <stddef.h>

#include "cli/sbatch/options.h"
#include "core/error.h"

/* The strings are argv's. */
typedef struct {
	const char *work_path, *comm_path;
	const char *comm_scale_text;
	double comm_scale;
	char **inputs; /* of --work-from-sizes */
	size_t input_count;
	bool dry_run, json, help, heterogeneous;

	char **passed; /* sbatch's options */
	size_t passed_count;
	lb_sbatch_options_t options;
	char **script; /* with its arguments; script[0] is NULL if none */
} lb_request_t;

/* argv[0] is skipped. Clear the request after a failure too. */
int lb_request_parse(int argc, char **argv, lb_request_t *request,
		     lb_error_t *err);

void lb_request_clear(lb_request_t *request);

bool lb_request_has_work(const lb_request_t *request);
bool lb_request_has_hints(const lb_request_t *request);

#endif
