/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether a job's application is healthy on too few nodes. Slurm does not test
 * a job of which we say so, so in doubt the answer is no.
 */

#ifndef LBHOA_SELECT_LACK_H
#define LBHOA_SELECT_LACK_H

#include "controller/job.h"

/* By their number and by the nodes that it names. This is cheap. */
bool lb_too_few(const job_record_t *job, bitstr_t *nodes);

/*
 * Job and node write locks. Whether the nodes that the job may use could hold
 * it, but the healthy ones among them could not.
 */
bool lb_too_few_possible(const job_record_t *job, bitstr_t *healthy,
			 time_t now);

#endif
