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

bool lb_any_limits(void);

/* These need the job and node locks, and take those of accounting. */

/* Whether Slurm would allow a start with this grant, beside all that runs. */
bool lb_within_limits(const job_record_t *job, lb_grant_t grant);

/*
 * Whether its partition, accounting and licences would let a running job start
 * again then, beside all that runs and with no less time. Needs the job and
 * node write locks. Slurm logs some refusals.
 */
bool lb_admitted(const job_record_t *job, time_t start);

/* Leaves the nodes that add to no limit on the number of nodes. */
void lb_keep_counted_nodes(job_record_t *job, bitstr_t *nodes);

#endif
