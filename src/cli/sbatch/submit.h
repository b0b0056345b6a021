/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs sbatch, or shows what it would get. */

#ifndef LBHOA_CLI_SBATCH_SUBMIT_H
#define LBHOA_CLI_SBATCH_SUBMIT_H

#include "cli/sbatch/job.h"

/*
 * job is all zero for a request without hints. Returns the exit status, or
 * does not return because this process has become sbatch.
 */
int lb_submit(const lb_request_t *request, const lb_job_t *job);

#endif
