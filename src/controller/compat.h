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
#include "src/slurmctld/proc_req.h"
#include "src/slurmctld/slurmctld.h"

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 2, 0)

#include "src/common/gres.h"
#include "src/common/select.h"
#include "src/slurmctld/acct_policy.h"

typedef struct xlist lb_list_t;
typedef struct job_details job_details_t;

#define LB_JOB_MODIFY_EXTRA_ARGS
#define LB_JOB_MODIFY_MESSAGE NULL

/* What follows the preemption lists in select_p_job_test(). */
typedef struct {
	bitstr_t *exc_cores;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS bitstr_t *exc_cores
#define LB_TEST_TAIL_NAMES exc_cores
#define LB_TEST_TAIL_ARGS(tail) (tail).exc_cores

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

#else

#include "src/common/job_state_reason.h"
#include "src/interfaces/gres.h"
#include "src/interfaces/select.h"

typedef list_t lb_list_t;

#define LB_JOB_MODIFY_EXTRA_ARGS , char **err_msg
#define LB_JOB_MODIFY_MESSAGE err_msg

typedef struct {
	resv_exc_t *resv_exc;
	will_run_data_t *will_run;
} lb_test_tail_t;
#define LB_TEST_TAIL_PARAMS resv_exc_t *resv_exc, will_run_data_t *will_run
#define LB_TEST_TAIL_NAMES resv_exc, will_run
#define LB_TEST_TAIL_ARGS(tail) (tail).resv_exc, (tail).will_run

#define LB_SELECT_VERSION_OPS(OP)

static inline bool lb_wants_whole_node(const job_details_t *details)
{
	return details->whole_node & WHOLE_NODE_REQUIRED;
}

#define lb_held_by_accounting(job)                                             \
	job_state_reason_check((job)->state_reason, JSR_QOS_ASSOC)

#endif

/* Every select plugin in PluginDir is loaded, and their ids must differ. */
#define LB_SELECT_PLUGIN_ID 190

#endif
