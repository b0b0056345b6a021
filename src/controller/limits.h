/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The limits that depend on which nodes a job gets: accounting's, on their
 * number and on what the job takes of them, and max_powered_nodes. Slurm checks
 * them only on the nodes that were chosen, and then tries no others.
 */

#ifndef LBHOA_CONTROLLER_LIMITS_H
#define LBHOA_CONTROLLER_LIMITS_H

#include "controller/job.h"

typedef struct {
	bitstr_t *nodes;
	uint64_t cpus, memory_mb; /* on all of them together */
} lb_grant_t;

typedef enum {
	LB_WITHIN_LIMITS,
	LB_GRANT_TOO_LARGE, /* other nodes may do */
	LB_JOB_AT_A_LIMIT   /* on any nodes */
} lb_limit_verdict_t;

bool lb_any_limits(void);

/* These need the job and node locks, and take those of accounting. */

/* What Slurm would say to a start with this grant, beside all that runs now. */
lb_limit_verdict_t lb_judge_grant(const job_record_t *job, lb_grant_t grant);

/* Leaves the nodes that add to no limit on the number of nodes. */
void lb_keep_counted_nodes(job_record_t *job, bitstr_t *nodes);

#endif
