/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/slurm/queue.h"

#include <errno.h>
#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
#include <string.h>
#include <unistd.h>

/*
 * At submission, Slurm has one reason for all of a partition's limits. Only a
 * later pass of its scheduler says which.
 */
static uint32_t name_limit(const slurm_job_info_t *job,
			   partition_info_msg_t **partitions)
{
	if (!job->partition ||
	    (!*partitions && slurm_load_partitions(0, partitions, SHOW_ALL)))
		return WAIT_PART_CONFIG;
	for (uint32_t p = 0; *partitions && p < (*partitions)->record_count;
	     p++) {
		const partition_info_t *part =
			&(*partitions)->partition_array[p];

		if (strcmp(part->name, job->partition) != 0)
			continue;
		if (job->num_nodes > part->max_nodes ||
		    (job->max_nodes && job->max_nodes < part->min_nodes))
			return WAIT_PART_NODE_LIMIT;
		if (job->time_limit != NO_VAL &&
		    job->time_limit > part->max_time)
			return WAIT_PART_TIME_LIMIT;
	}
	return WAIT_PART_CONFIG;
}

static const char *why_hopeless(const slurm_job_info_t *job,
				partition_info_msg_t **partitions)
{
	if ((job->job_state & JOB_STATE_BASE) != JOB_PENDING)
		return NULL;
	switch (job->state_reason == WAIT_PART_CONFIG
			? name_limit(job, partitions)
			: job->state_reason) {
	case WAIT_PART_NODE_LIMIT:
		return "its nodes are outside the partition's limits";
	case WAIT_PART_TIME_LIMIT:
		return "its time limit is above the partition's";
	case WAIT_PART_CONFIG:
	case FAIL_BAD_CONSTRAINTS:
		return "the partition does not have what it asks for";
	default:
		return NULL;
	}
}

static lb_queue_entry_t entry_of(const slurm_job_info_t *job,
				 partition_info_msg_t **partitions)
{
	uint32_t state = job->job_state & JOB_STATE_BASE;

	/* While it is completing, it may yet be requeued. */
	return (lb_queue_entry_t){
		.id = job->array_job_id ? job->array_job_id : job->job_id,
		.task = job->array_job_id ? job->array_task_id : 0,
		.ended = state > JOB_SUSPENDED &&
			 !(job->job_state & JOB_COMPLETING),
		.completed = state == JOB_COMPLETE,
		.hopeless = why_hopeless(job, partitions),
		.nodes = job->nodes ? job->nodes : "",
		.start = job->start_time,
		.end = job->end_time};
}

int lb_queue_each_own(lb_queue_visitor_t visit, void *arg, lb_error_t *err)
{
	partition_info_msg_t *partitions = NULL; /* until they are needed */
	job_info_msg_t *jobs;

	if (slurm_load_job_user(&jobs, getuid(), SHOW_ALL))
		return lb_fail(err, "slurmctld does not answer: %s",
			       slurm_strerror(errno));
	for (uint32_t j = 0; j < jobs->record_count; j++) {
		lb_queue_entry_t entry =
			entry_of(&jobs->job_array[j], &partitions);

		visit(&entry, arg);
	}
	slurm_free_partition_info_msg(partitions);
	slurm_free_job_info_msg(jobs);
	return 0;
}
