/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/movable.h"

#include "controller/limits.h"
#include "controller/resources.h"

/* Waiting jobs past this many are taken to want all of their partitions. */
#define MAX_EXAMINED 100
#define IN_FLUX                                                                \
	(JOB_CONFIGURING | JOB_COMPLETING | JOB_POWER_UP_NODE | JOB_RESIZING | \
	 JOB_SIGNALING | JOB_STOPPED)

typedef struct {
	const job_record_t *job;
	bitstr_t *nodes;
	time_t now;
	uint32_t examined;
	bool rivalled;
} walk_t;

static double _latest_end_sec(const job_record_t *job)
{
	return (double) time(NULL) + slurm_conf.kill_wait +
	       lb_requeue_wait_sec() + lb_time_limit_sec(job);
}

/* Slurm cancels or holds a job that can no longer start in time. */
static const char *_why_too_late(const job_record_t *job)
{
	const slurmctld_resv_t *resv = job->resv_ptr;

	if (job->deadline && job->deadline != NO_VAL &&
	    _latest_end_sec(job) > (double) job->deadline)
		return "a new run could miss its deadline";
	if (job->resv_name &&
	    (!resv || _latest_end_sec(job) > (double) resv->end_time))
		return "a new run could outlast its reservation";
	if (resv && !(resv->ctld_flags & RESV_CTLD_FULL_NODE))
		return "its reservation is not of whole nodes";
	return NULL;
}

const char *lb_why_not_movable(const job_record_t *job)
{
	lb_move_note_t note;

	if (!job->batch_flag || !job->details->requeue)
		return "it cannot be requeued";
	if (job->het_job_id || job->node_cnt != 1 ||
	    job->details->min_nodes > 1)
		return "it has several nodes or components";
	if (job->details->req_nodes)
		return "it asked for its node";
	if (lb_placed_in_parts(job) || lb_has_bracketed_constraint(job))
		return "its constraint has counts or brackets";
	if (job->fed_details || job->burst_buffer ||
	    (job->bit_flags & CRON_JOB))
		return "it uses a federation, a burst buffer or scrontab";
	if (lb_has_hierarchical_resource(job))
		return "it uses a hierarchical resource";
	if ((job->job_state & IN_FLUX) || job->preempt_time || !job->priority)
		return "it is starting, stopped, held or being preempted";
	if (lb_move_note_read(job->system_comment, &note)
		    ? note.count == LB_MAX_MOVES
		    : xstrstr(job->system_comment, LB_MOVE_PREFIX) != NULL)
		return "it has had all its moves";
	return _why_too_late(job);
}

static int _drop_partition(void *element, void *nodes)
{
	const part_record_t *partition = element;

	if (partition->node_bitmap)
		bit_and_not(nodes, partition->node_bitmap);
	return 0;
}

static void _drop_wanted(walk_t *walk, const job_record_t *other)
{
	if (other->details->min_nodes <= 1 && walk->examined++ < MAX_EXAMINED) {
		bitstr_t *wanted = lb_eligible_nodes(other, walk->now);

		bit_and_not(walk->nodes, wanted);
		FREE_NULL_BITMAP(wanted);
	} else if (other->part_ptr_list) {
		list_for_each(other->part_ptr_list, _drop_partition,
			      walk->nodes);
	} else {
		_drop_partition(other->part_ptr, walk->nodes);
	}
}

static bool _share_a_limit(const job_record_t *a, const job_record_t *b)
{
	const slurmdb_qos_rec_t *qos = a->qos_ptr;

	return a->user_id == b->user_id || !xstrcmp(a->account, b->account) ||
	       (qos && qos == b->qos_ptr &&
		(qos->grp_jobs != INFINITE || qos->grp_tres)) ||
	       (a->part_ptr == b->part_ptr && a->part_ptr->qos_ptr);
}

static int _allow_for_waiting_job(void *element, void *arg)
{
	job_record_t *other = element;
	walk_t *walk = arg;
	const job_record_t *job = walk->job;

	if (!IS_JOB_PENDING(other) || !other->priority || !other->details ||
	    !other->part_ptr || other->details->begin_time > walk->now ||
	    other->state_reason == WAIT_DEPENDENCY ||
	    other->state_reason == WAIT_DEP_INVALID)
		return 0;
	if (other->state_reason == WAIT_ARRAY_TASK_LIMIT)
		walk->rivalled |= lb_array_id(other) == lb_array_id(job);
	else if (other->state_reason == WAIT_LICENSES)
		walk->rivalled |= job->license_list != NULL;
	else if (lb_held_by_accounting(other))
		walk->rivalled |= _share_a_limit(job, other);
	else
		_drop_wanted(walk, other);
	return 0;
}

/* Of cores too, and any that starts before the new run must have ended. */
static int _drop_reserved(void *element, void *arg)
{
	const slurmctld_resv_t *resv = element;
	const walk_t *walk = arg;
	time_t offset = resv->flags & RESERVE_FLAG_TIME_FLOAT ? walk->now : 0;

	if (resv != walk->job->resv_ptr && resv->node_bitmap &&
	    resv->end_time + offset > walk->now &&
	    (double) (resv->start_time + offset) < _latest_end_sec(walk->job))
		bit_and_not(walk->nodes, resv->node_bitmap);
	return 0;
}

bitstr_t *lb_open_targets(job_record_t *job)
{
	walk_t walk = {.job = job, .now = time(NULL)};

	walk.nodes = lb_ready_nodes(job, walk.now);
	bit_and(walk.nodes, avail_node_bitmap);
	bit_and_not(walk.nodes, cg_node_bitmap);
	if (job->part_ptr->node_bitmap &&
	    (job->part_ptr->state_up & PARTITION_SCHED))
		bit_and(walk.nodes, job->part_ptr->node_bitmap);
	else
		bit_clear_all(walk.nodes);
	filter_by_node_owner(job, walk.nodes);
	filter_by_node_mcs(job, slurm_mcs_get_select(job), walk.nodes);
	if (resv_list)
		list_for_each(resv_list, _drop_reserved, &walk);
	list_for_each_ro(job_list, _allow_for_waiting_job, &walk);
	if (walk.rivalled)
		FREE_NULL_BITMAP(walk.nodes);
	return walk.nodes;
}

bool lb_limits_allow_move(const job_record_t *job, const node_record_t *target)
{
	const job_resources_t *held = job->job_resrcs;
	lb_grant_t grant = {bit_alloc(node_record_count), job->total_cpus, 0};
	time_t start = time(NULL) + (time_t) lb_requeue_wait_sec();
	bool allowed;

	bit_set(grant.nodes, target->index);
	if (held && held->node_req == NODE_CR_RESERVED)
		grant.cpus = target->cpus_efctv;
	if (held && held->memory_allocated)
		grant.memory_mb = job->details->orig_pn_min_memory
					  ? held->memory_allocated[0]
					  : target->real_memory;
	allowed = lb_admitted(job, start) && lb_within_limits(job, grant);
	FREE_NULL_BITMAP(grant.nodes);
	return allowed;
}
