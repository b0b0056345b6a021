/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's internal headers, and the differences between its versions, but for
 * those in the other compat_*.h. Include this first. doc/internals.md names
 * what we rely on.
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

#include "controller/release.h"

#if LB_SLURM_FROM(23, 11)

#include "src/common/job_features.h"
#include "src/interfaces/gres.h"
#include "src/interfaces/mcs.h"
#include "src/interfaces/select.h"
#include "src/interfaces/topology.h"

#define LB_JOB_MODIFY_EXTRA_ARGS , char **err_msg
#define LB_JOB_MODIFY_MESSAGE err_msg

#else

#include "src/common/gres.h"
#include "src/common/select.h"
#include "src/common/slurm_mcs.h"
#include "src/common/slurm_topology.h"

typedef struct job_details job_details_t;

#define LB_JOB_MODIFY_EXTRA_ARGS
#define LB_JOB_MODIFY_MESSAGE NULL

#endif

typedef struct xlist lb_list_t;

#if LB_SLURM_FROM(25, 11)
#define CR_MEMORY SELECT_MEMORY
#define CR_SOCKET SELECT_SOCKET
#endif

#if LB_SLURM_FROM(24, 5)
#include "src/common/job_state_reason.h"
#define lb_held_by_accounting(job)                                             \
	job_state_reason_check((job)->state_reason, JSR_QOS_ASSOC)
#else
#include "src/slurmctld/acct_policy.h"
#define lb_held_by_accounting(job) (!acct_policy_job_runnable_state(job))
#endif

/* Before it became a set of flags, the value for MCS had this bit too. */
static inline bool lb_wants_whole_node(const job_details_t *details)
{
#if LB_SLURM_FROM(24, 5)
	return details->whole_node & WHOLE_NODE_REQUIRED;
#else
	return details->whole_node == WHOLE_NODE_REQUIRED;
#endif
}

/* Whether a topology has a say in which of the partition's nodes go together.
 */
static inline bool lb_has_topology(const part_record_t *partition)
{
#if LB_SLURM_FROM(25, 5)
	/* topology.yaml overrides TopologyPlugin, for each partition. */
	int records = 0;

	return topology_g_get(TOPO_DATA_REC_CNT, partition->topology_name,
			      &records) ||
	       records;
#else
	const char *plugin = slurm_conf.topology_plugin;

	(void) partition;
	return plugin && !xstrstr(plugin, "none") &&
	       !xstrstr(plugin, "default");
#endif
}

/* Whether that topology also packs jobs on one node, to keep blocks whole. */
static inline bool lb_topology_has_blocks(const part_record_t *partition)
{
#if LB_SLURM_FROM(25, 5)
	return topology_g_whole_topo_enabled(partition->topology_idx);
#else
	(void) partition;
	return !xstrcmp(slurm_conf.topology_plugin, "topology/block");
#endif
}

/* Whether Slurm keeps other users, or other MCS labels, off the job's nodes. */
static inline bool lb_closes_its_nodes(job_record_t *job)
{
#if LB_SLURM_FROM(24, 5)
	bool by_user = job->details->whole_node & WHOLE_NODE_USER;
#else
	bool by_user = job->details->whole_node == WHOLE_NODE_USER;
#endif

	return by_user || (job->part_ptr->flags & PART_FLAG_EXCLUSIVE_USER) ||
	       (job->mcs_label && slurm_mcs_get_select(job) == 1);
}

/* Needs the locks of REQUEST_JOB_REQUEUE. */
static inline int lb_requeue(job_record_t *job)
{
#if LB_SLURM_FROM(25, 11)
	return job_requeue_internal(slurm_conf.slurm_user_id, job, false, 0);
#else
	return job_requeue(slurm_conf.slurm_user_id, job->job_id, NULL, false,
			   0);
#endif
}

/* The setting that replaces cred_expire as a requeued job's hold; xfree() it.
 */
static inline char *lb_requeue_delay_setting(void)
{
#if LB_SLURM_FROM(25, 11)
	return conf_get_opt_str(slurm_conf.sched_params, "requeue_delay=");
#else
	return NULL;
#endif
}

#if LB_SLURM_FROM(25, 5)
#include "src/slurmctld/licenses.h"

static inline int lb_is_hierarchical(void *licence, void *key)
{
	(void) key;
	return ((const licenses_t *) licence)->id.hres_id != NO_VAL16;
}

/* A licence from resources.yaml, which only some nodes can give. */
static inline bool lb_has_hierarchical_resource(const job_record_t *job)
{
	return job->license_list &&
	       list_find_first(job->license_list, lb_is_hierarchical, NULL);
}
#else
#define lb_has_hierarchical_resource(job) false
#endif

/*
 * Makes a request whose answer is dropped at once. From 25.05, an answer with
 * no connection would wait for MessageTimeout; a closed persistent one fails.
 */
static inline void lb_unanswerable_request(slurm_msg_t *request)
{
	slurm_msg_t_init(request);
#if LB_SLURM_FROM(25, 5)
	static persist_conn_t closed = {.version = SLURM_PROTOCOL_VERSION};

#if LB_SLURM_FROM(25, 11)
	request->pcon = &closed;
#else
	request->conn = &closed;
#endif
	/* With this cause, Slurm logs no error. */
	errno = ENOTCONN;
#endif
}

#endif
