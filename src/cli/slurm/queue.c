/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/slurm/queue.h"

#include <errno.h>
#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
#include <unistd.h>

static const char *why_hopeless(const slurm_job_info_t *job)
{
	if ((job->job_state & JOB_STATE_BASE) != JOB_PENDING)
		return NULL;
	switch (job->state_reason) {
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

static lb_queue_entry_t entry_of(const slurm_job_info_t *job)
{
	uint32_t state = job->job_state & JOB_STATE_BASE;

	/* While it is completing, it may yet be requeued. */
	return (lb_queue_entry_t){
		.id = job->array_job_id ? job->array_job_id : job->job_id,
		.task = job->array_job_id ? job->array_task_id : 0,
		.ended = state > JOB_SUSPENDED &&
			 !(job->job_state & JOB_COMPLETING),
		.completed = state == JOB_COMPLETE,
		.hopeless = why_hopeless(job),
		.nodes = job->nodes ? job->nodes : "",
		.start = job->start_time,
		.end = job->end_time};
}

int lb_queue_each_own(lb_queue_visitor_t visit, void *arg, lb_error_t *err)
{
	job_info_msg_t *jobs;

	if (slurm_load_job_user(&jobs, getuid(), SHOW_ALL))
		return lb_fail(err, "slurmctld does not answer: %s",
			       slurm_strerror(errno));
	for (uint32_t j = 0; j < jobs->record_count; j++) {
		lb_queue_entry_t entry = entry_of(&jobs->job_array[j]);

		visit(&entry, arg);
	}
	slurm_free_job_info_msg(jobs);
	return 0;
}
