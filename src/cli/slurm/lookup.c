/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/slurm/lookup.h"

#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/slurm/jobs.h"
#include "controller/compat_api.h"

static node_info_msg_t *load_node(const char *name, lb_error_t *err)
{
	node_info_msg_t *nodes;

	if (slurm_load_node_single(&nodes, (char *) name, SHOW_ALL)) {
		lb_fail(err, "cannot ask slurmctld about %s: %s", name,
			slurm_strerror(errno));
		return NULL;
	}
	if (nodes->record_count && nodes->node_array->name)
		return nodes;
	slurm_free_node_info_msg(nodes);
	lb_fail(err, "the cluster has no node '%s' that you may see", name);
	return NULL;
}

int lb_node_cpus(const char *name, unsigned *cpus, lb_error_t *err)
{
	node_info_msg_t *nodes = load_node(name, err);

	if (!nodes)
		return -1;
	*cpus = nodes->node_array->cpus_efctv;
	slurm_free_node_info_msg(nodes);
	return 0;
}

int lb_node_address(const char *name, lb_address_text_t *address,
		    lb_error_t *err)
{
	struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
	const struct addrinfo *chosen;
	char host[NI_MAXHOST];
	node_info_msg_t *nodes = load_node(name, err);
	int error;

	if (!nodes)
		return -1;
	snprintf(host, sizeof(host), "%s",
		 nodes->node_array->node_addr ? nodes->node_array->node_addr
					      : name);
	slurm_free_node_info_msg(nodes);
	if (!(error = getaddrinfo(host, NULL, &hints, &found))) {
		/* Slurm itself uses IPv4 unless it is told otherwise. */
		for (chosen = found;
		     chosen->ai_family != AF_INET && chosen->ai_next;)
			chosen = chosen->ai_next;
		error = getnameinfo(chosen->ai_addr, chosen->ai_addrlen,
				    address->text, sizeof(address->text), NULL,
				    0, NI_NUMERICHOST);
		freeaddrinfo(found);
	}
	return error ? lb_fail(err, "cannot resolve %s's NodeAddr, %.255s: %s",
			       name, host, gai_strerror(error))
		     : 0;
}

/* *id is 0 unless the job is pending, running or suspended. */
static int find_job(const char *name, uint32_t *id, lb_error_t *err)
{
	job_info_msg_t *jobs;

	*id = 0;
	if (slurm_load_job_user(&jobs, getuid(), SHOW_ALL))
		return lb_fail(err, "slurmctld does not answer: %s",
			       slurm_strerror(errno));
	for (uint32_t j = 0; j < jobs->record_count; j++) {
		const slurm_job_info_t *job = &jobs->job_array[j];

		if (job->name && !strcmp(job->name, name) &&
		    (job->job_state & JOB_STATE_BASE) <= JOB_SUSPENDED)
			*id = job->job_id;
	}
	slurm_free_job_info_msg(jobs);
	return 0;
}

void lb_named_job_wait(const char *name, lb_job_wait_t *wait)
{
	static const lb_site_t without_accounting;
	lb_job_name_t job = {0, LB_NO_INDEX, LB_NO_INDEX};
	lb_error_t err = {"slurmctld has no job from srun yet"};
	lb_jobs_t jobs = {0};

	*wait = (lb_job_wait_t){0};
	if (find_job(name, &job.id, &err) || !job.id ||
	    lb_jobs_find(&without_accounting, &job, &jobs, &err)) {
		snprintf(wait->state, sizeof(wait->state), "%.199s", err.text);
	} else {
		const lb_record_t *record = jobs.records;

		snprintf(wait->state, sizeof(wait->state), "job %u is %s (%s)",
			 job.id, record->state,
			 *record->reason   ? record->reason
			 : record->pending ? "no reason yet"
					   : "its tasks have not begun");
		snprintf(wait->note, sizeof(wait->note), "%s",
			 record->system_comment);
	}
	lb_jobs_clear(&jobs);
}

int lb_cancel_named_job(const char *name, lb_error_t *err)
{
	uint32_t id;

	if (find_job(name, &id, err))
		return -1;
	if (id && slurm_kill_job(LB_JOB_ID(id), SIGKILL, 0) &&
	    errno != ESLURM_ALREADY_DONE)
		return lb_fail(err, "cannot cancel job %u: %s", id,
			       slurm_strerror(errno));
	return 0;
}
