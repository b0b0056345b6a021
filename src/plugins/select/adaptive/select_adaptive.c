/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * select/adaptive: the entry points that do more than stock's.
 *
 * Up to Slurm 24.11, clients and slurmd load this file too, configured or not.
 * So init() starts nothing, and data that only slurmctld has is declared weak.
 */

#include "plugins/select/adaptive/cons_tres.h"

#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/defer.h"
#include "plugins/select/adaptive/explain.h"
#include "plugins/select/adaptive/limited.h"
#include "plugins/select/adaptive/nodes.h"
#include "plugins/select/adaptive/notices.h"
#include "plugins/select/adaptive/place.h"
#include "plugins/select/adaptive/spare.h"
#include "plugins/select/adaptive/watch.h"

const char plugin_name[] = "Adaptive node selection plugin";
/* Slurm allows dynamic nodes only if the name contains "cons_tres". */
#ifdef LB_LONG_NAME
const char plugin_type[] = "select/adaptive_cons_tres";
const uint32_t plugin_id = LB_SELECT_PLUGIN_ID(1);
#else
const char plugin_type[] = "select/adaptive";
const uint32_t plugin_id = LB_SELECT_PLUGIN_ID(0);
#endif
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init(void)
{
	return lb_cons_tres_load();
}

void fini(void)
{
	lb_watch_stop();
	lb_nodes_finish();
	lb_apps_take(NULL);
	lb_cons_tres_unload();
}

/* Slurm calls this only as it reads its own files, under the same locks. */
int select_p_node_init(void)
{
	lb_notices_nodes_changed();
	lb_nodes_configure();
	lb_apps_configure();
	lb_defer_end_leases();
	return lb_cons_tres.node_init();
}

int select_p_reconfigure(void)
{
	int rc = lb_cons_tres.reconfigure();

	lb_apps_nodes_changed();
	lb_nodes_rebuild();
	lb_watch_wake();
	lb_notices_nodes_changed();
	return rc;
}

static int _test_confined(const lb_test_t *test)
{
	const job_details_t *details = test->job->details;
	int rc = ESLURM_NODES_BUSY;

	if ((uint32_t) bit_set_count(test->nodes) >= test->min_nodes &&
	    (!details->req_node_bitmap ||
	     bit_super_set(details->req_node_bitmap, test->nodes)))
		rc = lb_limited_test(test);
	if (rc != SLURM_SUCCESS)
		lb_defer_doubt();
	return rc;
}

int select_p_job_test(job_record_t *job, bitstr_t *nodes, uint32_t min_nodes,
		      uint32_t max_nodes, uint32_t req_nodes, uint16_t mode,
		      lb_list_t *preemptable, lb_list_t **preempted,
		      LB_TEST_TAIL_PARAMS)
{
	lb_test_t test = {.job = job,
			  .nodes = nodes,
			  .min_nodes = min_nodes,
			  .max_nodes = max_nodes,
			  .req_nodes = req_nodes,
			  .mode = mode,
			  .preemptable = preemptable,
			  .preempted = preempted,
			  .tail = {LB_TEST_TAIL_NAMES}};
	int rc;

	/* Reservations are tested as a job with no id. */
	if (!job->job_id || !job->details || !min_nodes)
		return lb_cons_tres.job_test(job, nodes, min_nodes, max_nodes,
					     req_nodes, mode, preemptable,
					     preempted, LB_TEST_TAIL_NAMES);
	test.pn_min_memory = job->details->pn_min_memory;
	test.could_suspend =
		preemptable && (slurm_conf.preempt_mode & PREEMPT_MODE_GANG);
	/* A failure here would reject the job for good. */
	if (mode == SELECT_MODE_TEST_ONLY) {
		lb_notices_job_tested(job);
		lb_place_check_type(job);
		lb_defer_on_arrival(job);
		return lb_cons_tres_test(&test);
	}
	if (mode == SELECT_MODE_RUN_NOW && lb_spares_others(job))
		test.preemptable = NULL;
	lb_explain_forget();
	rc = lb_apps_confine(job, nodes) ? _test_confined(&test)
					 : lb_limited_test(&test);
	return rc == SLURM_SUCCESS ? rc : lb_cause_of_refusal(job, rc);
}

int select_p_job_begin(job_record_t *job)
{
	int rc = lb_cons_tres.job_begin(job);

	if (rc != SLURM_SUCCESS)
		return rc;
	lb_explain_start(job);
	lb_keep_explanation(job);
	lb_nodes_charge(job);
	lb_notices_job_ran(job, false);
	/* Backfill asks for none, and a lock of ours can cost the last save. */
	schedule_job_save();
	return rc;
}

int select_p_job_fini(job_record_t *job)
{
	lb_nodes_release(job);
	lb_notices_job_ran(job, true);
	return lb_cons_tres.job_fini(job);
}

int select_p_job_expand(job_record_t *from, job_record_t *to)
{
	int rc;

	lb_nodes_release(from);
	rc = lb_cons_tres.job_expand(from, to);
	lb_nodes_charge(rc == SLURM_SUCCESS ? to : from);
	return rc;
}

int select_p_job_resized(job_record_t *job, node_record_t *node)
{
	lb_nodes_release_node(job, node);
	return lb_cons_tres.job_resized(job, node);
}

#if LB_HAS_JOB_MEM_REDUCE
/* Slurm lowers the job's own record of its memory only afterwards. */
void select_p_job_mem_reduce(job_record_t *job)
{
	lb_cons_tres.job_mem_reduce(job);
	lb_nodes_reduce_memory(job, job->details->pn_min_memory);
}
#endif

/* A gang-scheduled job keeps its place between its turns. */
int select_p_job_suspend(job_record_t *job, bool indefinite)
{
	if (indefinite)
		lb_nodes_release(job);
	return lb_cons_tres.job_suspend(job, indefinite);
}

int select_p_job_resume(job_record_t *job, bool indefinite)
{
	if (indefinite)
		lb_nodes_charge(job);
	return lb_cons_tres.job_resume(job, indefinite);
}
