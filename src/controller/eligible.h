/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which nodes can take a job, now or in a moment. */

#ifndef LBHOA_CONTROLLER_ELIGIBLE_H
#define LBHOA_CONTROLLER_ELIGIBLE_H

#include "controller/job.h"

/*
 * Whether the node is expected to take jobs in a moment: it is clearing up
 * after one, or has yet to register after a restart or reconfigure.
 */
bool lb_node_settles(const node_record_t *node);

/* Whether it is all one to Slurm which of its partitions the job gets. */
bool lb_partitions_alike(job_record_t *job);

/* The nodes that a pending job may use, busy or not. The caller frees them. */
bitstr_t *lb_eligible_nodes(const job_record_t *job, time_t now);

/*
 * The same, without those that must reboot to get the job's features, or lie
 * outside its FLEX reservation.
 */
bitstr_t *lb_ready_nodes(const job_record_t *job, time_t now);

/*
 * The eligible ones that have, or can get, a feature that it names, if it names
 * any. Slurm's own filter lets all nodes pass a choice in brackets.
 */
bitstr_t *lb_featured_nodes(const job_record_t *job, time_t now);

/* Every node that Slurm might give it in the next minutes. */
bitstr_t *lb_possible_nodes(const job_record_t *job, time_t now);

#endif
