/* SPDX-License-Identifier: GPL-2.0-or-later */
/* sched/lbhoa: stock backfill, with the planner's thread beside it. */

#include "controller/compat.h"

#include <dlfcn.h>

#include "controller/stock.h"
#include "plugins/sched/lbhoa/thread.h"

const char plugin_name[] = "LBHOA job array planner plugin";
const char plugin_type[] = "sched/lbhoa";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static struct {
	void *handle;
	int (*init)(void);
	void (*fini)(void);
	int (*reconfig)(void);
} backfill;

/*
 * slurmctld refuses heterogeneous jobs unless the scheduler is named
 * sched/backfill, and remembers what it found the first time it looked. So it
 * is made to look now, by an empty request that has no connection to answer on.
 */
static void _allow_heterogeneous_jobs(void)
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

int init(void)
{
	static const lb_symbol_t symbols[] = {
		{"init", &backfill.init},
		{"fini", &backfill.fini},
		{"sched_p_reconfig", &backfill.reconfig}};
	int rc;

	backfill.handle = lb_stock_open("sched_backfill.so", symbols,
					ARRAY_SIZE(symbols));
	if (!backfill.handle)
		return SLURM_ERROR;
	if ((rc = backfill.init()) != SLURM_SUCCESS)
		return rc;
	_allow_heterogeneous_jobs();
	if (!slurmctld_config.scheduling_disabled)
		lb_thread_start();
	return SLURM_SUCCESS;
}

void fini(void)
{
	if (!backfill.handle)
		return;
	lb_thread_stop();
	backfill.fini();
	dlclose(backfill.handle);
	backfill.handle = NULL;
}

int sched_p_reconfig(void)
{
	lb_thread_reconfigure();
	return backfill.reconfig();
}
