/* SPDX-License-Identifier: GPL-2.0-or-later */
/* sched/lbhoa: stock backfill, with the planner's thread beside it. */

#include "controller/compat.h"

#include <dlfcn.h>

#include "controller/hetjobs.h"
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
	lb_allow_heterogeneous_jobs();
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
