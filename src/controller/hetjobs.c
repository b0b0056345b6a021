/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/compat.h"

#include "controller/hetjobs.h"

#pragma weak slurmctld_rpcs

/*
 * slurmctld refuses heterogeneous jobs unless the scheduler is named
 * sched/backfill, and remembers what it found the first time it looked. So it
 * is made to look now, by an empty request that has no connection to answer on.
 */
void lb_allow_heterogeneous_jobs(void)
{
	static char stock_name[] = "sched/backfill";
	char *our_name = slurm_conf.schedtype;
	slurm_msg_t request;

	info("lbhoa: enabling heterogeneous jobs; the empty request logged "
	     "next is ours");
	lb_unanswerable_request(&request);
	request.msg_type = REQUEST_HET_JOB_ALLOCATION;
	request.auth_uid = slurm_conf.slurm_user_id;
	slurm_conf.schedtype = stock_name;
	for (const slurmctld_rpc_t *rpc = slurmctld_rpcs; rpc->msg_type; rpc++)
		if (rpc->msg_type == request.msg_type)
			rpc->func(&request);
	slurm_conf.schedtype = our_name;
}
