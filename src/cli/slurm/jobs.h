/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds a job's records, in slurmctld and then in accounting. */

#ifndef LBHOA_CLI_SLURM_JOBS_H
#define LBHOA_CLI_SLURM_JOBS_H

#include "cli/slurm/record.h"
#include "cli/slurm/site.h"

typedef struct {
	lb_record_t *records; /* the pending ones first, then by index */
	size_t count;
} lb_jobs_t;

/* Finds at least one record, or fails. Clear *jobs either way. */
int lb_jobs_find(const lb_site_t *site, const lb_job_name_t *name,
		 lb_jobs_t *jobs, lb_error_t *err);

void lb_jobs_clear(lb_jobs_t *jobs);

#endif
