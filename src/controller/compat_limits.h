/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The differences between Slurm's versions in its limits on a job. */

#ifndef LBHOA_CONTROLLER_COMPAT_LIMITS_H
#define LBHOA_CONTROLLER_COMPAT_LIMITS_H

#include "controller/compat.h"

#include "src/common/assoc_mgr.h"
#include "src/slurmctld/acct_policy.h"
#include "src/slurmctld/licenses.h"

#if LB_SLURM_FROM(24, 5)
#include "src/stepmgr/gres_stepmgr.h"
#define lb_add_whole_node_gres gres_stepmgr_job_select_whole_node
#define lb_count_gres gres_stepmgr_set_job_tres_cnt
#else
#include "src/slurmctld/gres_ctld.h"
#define lb_add_whole_node_gres gres_ctld_job_select_whole_node
#define lb_count_gres gres_ctld_set_job_tres_cnt
#endif

/* Slurm's check replaces or frees parts of the job, so it gets a copy. */
static inline bool lb_passes_post_select(const job_record_t *job,
					 bitstr_t *nodes, uint64_t *tres)
{
	job_resources_t resources = {.node_bitmap = nodes};
	job_record_t copy = *job;
	bool passes;

	copy.job_resrcs = &resources;
	copy.state_desc = NULL;
#if LB_SLURM_FROM(24, 11)
	copy.node_bitmap_preempt = NULL;
#endif
	passes = acct_policy_job_runnable_post_select(&copy, tres, false);
	xfree(copy.state_desc);
	return passes;
}

/* In limit_set.time: Slurm chose the limit, and a requeue drops it. */
#define LB_TIME_SET_BY_SLURM 1

/* The limits that Slurm checks before it looks for nodes, also on a copy. */
static inline bool lb_passes_pre_select(const job_record_t *job, time_t start)
{
	job_details_t details = *job->details;
	job_record_t copy = *job, *checked = &copy;
	bool passes;

	copy.details = &details;
	copy.state_desc = NULL;
	copy.tres_per_task = xstrdup(job->tres_per_task);
	/* Or a wall limit would cut it short, and let it pass. */
	if (copy.limit_set.time == LB_TIME_SET_BY_SLURM)
		copy.limit_set.time = 0;
	passes = job_limits_check(&checked, false) == WAIT_NO_REASON &&
		 acct_policy_job_runnable_pre_select(&copy, false) &&
		 license_job_test(&copy, start, false) == SLURM_SUCCESS;
	xfree(copy.state_desc);
	if (!job->prio_factors)
		xfree(copy.prio_factors);
	xfree(copy.tres_per_task);
	return passes;
}

#if LB_SLURM_FROM(23, 11)
#define lb_partition_takes_qos(job)                                            \
	(!part_policy_valid_qos((job)->part_ptr, (job)->qos_ptr,               \
				(job)->user_id, NULL))
#else
#define lb_partition_takes_qos(job)                                            \
	(!part_policy_valid_qos((job)->part_ptr, (job)->qos_ptr, NULL))
#endif

/* SlurmctldParameters=max_powered_nodes, and the nodes that it counts. */
#if LB_SLURM_FROM(24, 5)
#pragma weak max_powered_nodes
#pragma weak power_up_node_bitmap
#define lb_most_powered_nodes()                                                \
	(max_powered_nodes == NO_VAL ? INFINITE64 : max_powered_nodes)
#define lb_powered_nodes() power_up_node_bitmap
#else
#define lb_most_powered_nodes() INFINITE64
#define lb_powered_nodes() NULL
#endif

#endif
