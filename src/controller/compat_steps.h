/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For lbhoad: what libslurm's answer about a running step holds, which its
 * public header does not say. Include this first.
 */

#ifndef LBHOA_CONTROLLER_COMPAT_STEPS_H
#define LBHOA_CONTROLLER_COMPAT_STEPS_H

#include "config.h"

#include "src/common/slurm_xlator.h"

#include "slurm/slurm.h"
#include "slurm/slurm_errno.h"
#include "slurm/slurmdb.h"
#include "src/common/read_config.h"
#include "src/common/xstring.h"

#include "controller/release.h"

#if !LB_SLURM_FROM(23, 11)

#include "src/common/slurm_jobacct_gather.h"

/* jobacct_gather/linux adds the node's counters once for each process. */
#define LB_NODE_COUNTERS_PER_PROCESS true
#define LB_SYSFS_COUNTS_PER_PACKET 1

#else

#include "src/interfaces/jobacct_gather.h"

#define LB_NODE_COUNTERS_PER_PROCESS false
/* slurmstepd reads acct_gather.conf twice, and so lists each interface twice.
 */
#define LB_SYSFS_COUNTS_PER_PACKET 2

#endif

static inline int lb_get_all_steps(job_step_info_response_msg_t **steps,
				   uint16_t show_flags)
{
#if LB_SLURM_FROM(25, 11)
	return slurm_get_job_steps(NULL, steps, show_flags);
#else
	return slurm_get_job_steps(0, NO_VAL, NO_VAL, steps, show_flags);
#endif
}

/*
 * Changes this process's copy of slurm.conf. libslurm loads the configured
 * plugins to route a question and to read its answer. Most need symbols that it
 * lacks, or end the process at a node that they do not know. A question to one
 * node needs no route, and reading an answer gathers nothing.
 */
static inline void lb_prepare_for_step_answers(void)
{
#if !LB_SLURM_FROM(23, 11)
	xfree(slurm_conf.job_acct_gather_type);
	slurm_conf.job_acct_gather_type = xstrdup("jobacct_gather/none");
	xfree(slurm_conf.route_plugin);
	slurm_conf.route_plugin = xstrdup("route/default");
#else
	xfree(slurm_conf.topology_param);
#endif
#if LB_SLURM_FROM(23, 11) && !LB_SLURM_FROM(25, 5)
	xfree(slurm_conf.topology_plugin);
	slurm_conf.topology_plugin = xstrdup("topology/default");
#endif
}

#endif
