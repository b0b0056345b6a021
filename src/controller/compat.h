/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's internal headers, and every difference between its versions.
 * Include this first. doc/internals.md names what we rely on in them.
 */

#ifndef LBHOA_CONTROLLER_COMPAT_H
#define LBHOA_CONTROLLER_COMPAT_H

#include "config.h"

/* Programs that link libslurm.so have the common calls under aliases only. */
#include "src/common/slurm_xlator.h"

#include "slurm/slurm.h"
#include "slurm/slurm_errno.h"
#include "src/common/read_config.h"
#include "src/common/run_in_daemon.h"
#include "src/common/xstring.h"
#include "src/slurmctld/job_scheduler.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/node_scheduler.h"
#include "src/slurmctld/proc_req.h"
#include "src/slurmctld/slurmctld.h"
#include "src/slurmctld/state_save.h"

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 2, 0)

#include "src/common/gres.h"
#include "src/common/select.h"
#include "src/common/slurm_mcs.h"
#include "src/common/slurm_topology.h"
#include "src/plugins/select/cons_common/part_data.h"
#include "src/slurmctld/acct_policy.h"

typedef struct xlist lb_list_t;
typedef struct job_details job_details_t;

/* What dlopen() takes to reach switch_record_table: here, slurmctld itself. */
#define LB_SWITCH_TABLE_OWNER NULL

#define LB_JOB_MODIFY_EXTRA_ARGS
#define LB_JOB_MODIFY_MESSAGE NULL

/* What follows the preemption lists in select_p_job_test(). */
typedef struct {
	bitstr_t *exc_cores;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS bitstr_t *exc_cores
#define LB_TEST_TAIL_NAMES exc_cores
#define LB_TEST_TAIL_ARGS(tail) (tail).exc_cores
#define LB_EMPTY_TEST_TAIL ((lb_test_tail_t){NULL})

/* A copy of a tail's excluded cores, to add to. */
typedef struct {
	lb_test_tail_t tail;
} lb_exclusion_t;

static inline void lb_exclusion_begin(lb_exclusion_t *exclusion,
				      lb_test_tail_t tail, uint32_t node_count)
{
	bitoff_t size = cr_get_coremap_offset(node_count);

	exclusion->tail.exc_cores =
		tail.exc_cores ? bit_copy(tail.exc_cores) : bit_alloc(size);
	if (bit_size(exclusion->tail.exc_cores) < size)
		bit_realloc(exclusion->tail.exc_cores, size);
}

/* The bitmap that has the node's cores, from *first on. */
static inline bitstr_t *lb_exclusion_cores(lb_exclusion_t *exclusion,
					   const node_record_t *node,
					   bitoff_t *first)
{
	*first = cr_get_coremap_offset(node->index);
	return exclusion->tail.exc_cores;
}

static inline void lb_exclusion_end(lb_exclusion_t *exclusion)
{
	FREE_NULL_BITMAP(exclusion->tail.exc_cores);
}

#define LB_SELECT_VERSION_OPS(OP)                                              \
	OP(int, job_signal, (job_record_t * job, int signal), (job, signal))   \
	OP(char *, select_jobinfo_sprint,                                      \
	   (select_jobinfo_t * info, char *buf, size_t size, int mode),        \
	   (info, buf, size, mode))                                            \
	OP(char *, select_jobinfo_xstrdup,                                     \
	   (select_jobinfo_t * info, int mode), (info, mode))                  \
	OP(int, update_node_config, (int index), (index))                      \
	OP(bitstr_t *, resv_test,                                              \
	   (resv_desc_msg_t * resv, uint32_t node_count, bitstr_t * avail,     \
	    bitstr_t * *cores),                                                \
	   (resv, node_count, avail, cores))

static inline bool lb_wants_whole_node(const job_details_t *details)
{
	return details->whole_node == WHOLE_NODE_REQUIRED;
}

#define lb_held_by_accounting(job) (!acct_policy_job_runnable_state(job))

/* Only in later versions does a test of a job replace more of its parts. */
#define lb_unshare_test_parts(copy) ((void) (copy))
#define lb_free_test_parts(copy) ((void) (copy))

/* Licences are checked before the select plugin is asked. */
#define lb_cause_of_refusal(job, rc) (rc)

#else

#include "src/common/core_array.h"
#include "src/common/job_state_reason.h"
#include "src/interfaces/gres.h"
#include "src/interfaces/mcs.h"
#include "src/interfaces/select.h"
#include "src/plugins/select/cons_tres/part_data.h"
#include "src/plugins/topology/tree/switch_record.h"
#include "src/slurmctld/licenses.h"

typedef list_t lb_list_t;

#define LB_SWITCH_TABLE_OWNER "topology_tree.so"

#define LB_JOB_MODIFY_EXTRA_ARGS , char **err_msg
#define LB_JOB_MODIFY_MESSAGE err_msg

typedef struct {
	resv_exc_t *resv_exc;
	will_run_data_t *will_run;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS resv_exc_t *resv_exc, will_run_data_t *will_run
#define LB_TEST_TAIL_NAMES resv_exc, will_run
#define LB_TEST_TAIL_ARGS(tail) (tail).resv_exc, (tail).will_run
#define LB_EMPTY_TEST_TAIL ((lb_test_tail_t){&(resv_exc_t){0}, NULL})

typedef struct {
	lb_test_tail_t tail;
	resv_exc_t copy;
} lb_exclusion_t;

static inline void lb_exclusion_begin(lb_exclusion_t *exclusion,
				      lb_test_tail_t tail, uint32_t node_count)
{
	exclusion->copy = *tail.resv_exc;
	exclusion->copy.exc_cores =
		tail.resv_exc->exc_cores
			? copy_core_array(tail.resv_exc->exc_cores)
			: xcalloc(node_count, sizeof(bitstr_t *));
	exclusion->tail = (lb_test_tail_t){&exclusion->copy, tail.will_run};
}

static inline bitstr_t *lb_exclusion_cores(lb_exclusion_t *exclusion,
					   const node_record_t *node,
					   bitoff_t *first)
{
	bitstr_t **cores = &exclusion->copy.exc_cores[node->index];

	if (!*cores)
		*cores = bit_alloc(node->tot_cores);
	else if (bit_size(*cores) < node->tot_cores)
		bit_realloc(*cores, node->tot_cores);
	*first = 0;
	return *cores;
}

static inline void lb_exclusion_end(lb_exclusion_t *exclusion)
{
	free_core_array(&exclusion->copy.exc_cores);
}

#define LB_SELECT_VERSION_OPS(OP)

static inline bool lb_wants_whole_node(const job_details_t *details)
{
	return details->whole_node & WHOLE_NODE_REQUIRED;
}

#define lb_held_by_accounting(job)                                             \
	job_state_reason_check((job)->state_reason, JSR_QOS_ASSOC)

/* cons_tres frees these when it tests a job, so a copy must not share them. */
static inline void lb_unshare_test_parts(job_record_t *copy)
{
	copy->node_bitmap_preempt = NULL;
	copy->licenses_to_preempt = NULL;
}

static inline void lb_free_test_parts(job_record_t *copy)
{
	FREE_NULL_BITMAP(copy->node_bitmap_preempt);
	FREE_NULL_LIST(copy->licenses_to_preempt);
}

/*
 * Licences are checked inside cons_tres. A job that lacks one must be refused
 * for that cause, whatever else we found, or it blocks its partition.
 */
static inline int lb_cause_of_refusal(job_record_t *job, int rc)
{
	if (job->license_list &&
	    license_job_test(job, time(NULL), true) != SLURM_SUCCESS)
		return ESLURM_LICENSES_UNAVAILABLE;
	return rc;
}

#endif

/* Every select plugin in PluginDir is loaded, and their ids must differ. */
#define LB_SELECT_PLUGIN_ID 190

#endif
