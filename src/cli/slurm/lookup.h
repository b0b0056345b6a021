/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nodes and the user's own jobs, by name. Call lb_site_open() first. */

#ifndef LBHOA_CLI_SLURM_LOOKUP_H
#define LBHOA_CLI_SLURM_LOOKUP_H

#include "core/error.h"

typedef struct {
	char text[64];
} lb_address_text_t;

typedef struct {
	char state[200]; /* such as "job 12 is PENDING (Resources)" */
	char note[256];	 /* its SystemComment */
} lb_job_wait_t;

/* Those that jobs may have. */
int lb_node_cpus(const char *name, unsigned *cpus, lb_error_t *err);

/* Its NodeAddr in numbers, as this host resolves it. */
int lb_node_address(const char *name, lb_address_text_t *address,
		    lb_error_t *err);

/* Always says something, if only that there is no such job. */
void lb_named_job_wait(const char *name, lb_job_wait_t *wait);

/* A job that has ended, or never was, is no error. */
int lb_cancel_named_job(const char *name, lb_error_t *err);

#endif
