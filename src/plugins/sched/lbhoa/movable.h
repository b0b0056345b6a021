/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What Slurm's records say about moving a job. The caller holds the config,
 * job, node and partition locks for reading.
 */

#ifndef LBHOA_SCHED_MOVABLE_H
#define LBHOA_SCHED_MOVABLE_H

#include "controller/moved.h"

/* Why a running job cannot go to any node, or NULL if it may. */
const char *lb_why_not_movable(const job_record_t *job);

/*
 * The nodes that it may use, less those that a waiting job may: once requeued
 * it could be behind that job. The caller frees them. Returns NULL if a waiting
 * job would take its turn under a throttle, a limit or a licence.
 */
bitstr_t *lb_open_targets(job_record_t *job);

/*
 * Whether its limits allow a second run there, beside the first. Needs the job
 * and node write locks.
 */
bool lb_limits_allow_move(const job_record_t *job, const node_record_t *target);

#endif
