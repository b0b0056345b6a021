/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is submitted: the user's script with the hints put in. */

#ifndef LBHOA_CLI_SBATCH_JOB_H
#define LBHOA_CLI_SBATCH_JOB_H

#include "cli/sbatch/request.h"
#include "formats/text.h"

typedef struct {
	lb_text_t script;
	char *array;	    /* as in --array */
	bool array_derived; /* so sbatch has yet to be told */
	size_t task_count, pair_count;
} lb_job_t;

/* Start from {0}, and clear the job after a failure too. */
int lb_job_build(const lb_request_t *request, lb_job_t *job, lb_error_t *err);

void lb_job_clear(lb_job_t *job);

#endif
