/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The limits on how many distinct nodes are in use: by a QOS, an association, a
 * user or an account, or powered up. Slurm checks them only on the nodes that
 * were chosen, and then tries no others.
 */

#ifndef LBHOA_CONTROLLER_NODE_LIMITS_H
#define LBHOA_CONTROLLER_NODE_LIMITS_H

#include "controller/job.h"

/* These need the job and node locks, and take those of accounting. */

bool lb_any_node_limits(job_record_t *job);

/* Whether a start on these nodes would break one. */
bool lb_breaks_node_limits(job_record_t *job, bitstr_t *nodes);

/* Leaves the nodes that add to no limit's count. */
void lb_keep_counted_nodes(job_record_t *job, bitstr_t *nodes);

#endif
