/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/slurm/jobs.h"

#include <errno.h>
#include <slurm/slurmdb.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "controller/compat_api.h"
#include "formats/note.h"
#include "formats/vector.h"

static char *copy(const char *text)
{
	return strdup(text ? text : "");
}

static bool is_pending(uint32_t state)
{
	return (state & JOB_STATE_BASE) == JOB_PENDING;
}

static const char *reason_of(const slurm_job_info_t *job)
{
	if (!is_pending(job->job_state) || job->state_reason == WAIT_NO_REASON)
		return "";
	return job->state_desc
		       ? job->state_desc
		       : slurm_job_state_reason_string(job->state_reason);
}

static lb_record_t from_controller(const slurm_job_info_t *job)
{
	bool pending = is_pending(job->job_state);
	bool started = !pending && job->nodes && *job->nodes;

	return (lb_record_t){
		.job_id = job->job_id,
		.name = lb_job_name(job->job_id, job->array_job_id,
				    job->array_task_id, job->het_job_id,
				    job->het_job_offset),
		.waiting_tasks = copy(job->array_task_str),
		.job_name = copy(job->name),
		.state = copy(slurm_job_state_string(job->job_state)),
		.nodes = copy(started ? job->nodes : NULL),
		.comment = copy(job->comment),
		.system_comment = copy(job->system_comment),
		.reason = copy(reason_of(job)),
		.expected_start = pending ? job->start_time : 0,
		.pending = pending,
		.started = started,
		.ineligible = !job->priority ||
			      job->state_reason == WAIT_TIME ||
			      job->state_reason == WAIT_DEPENDENCY ||
			      job->state_reason == WAIT_DEP_INVALID};
}

/*
 * When a job ends, slurmctld sends its AdminComment to accounting but not its
 * SystemComment, which gets there only through a separate update.
 */
static const char *stored_note(const slurmdb_job_rec_t *job)
{
	size_t len;

	return lb_note_find(job->system_comment, &len) ? job->system_comment
						       : job->admin_comment;
}

static lb_record_t from_accounting(const slurmdb_job_rec_t *job)
{
	bool started = job->nodes && *job->nodes &&
		       strcmp(job->nodes, "None assigned") != 0;

	return (lb_record_t){
		.job_id = job->jobid,
		.name = lb_job_name(job->jobid, job->array_job_id,
				    job->array_task_id, job->het_job_id,
				    job->het_job_offset),
		.waiting_tasks = lb_task_ranges(
			job->array_task_str ? job->array_task_str : ""),
		.job_name = copy(job->jobname),
		.state = copy(slurm_job_state_string(job->state)),
		.nodes = copy(started ? job->nodes : NULL),
		.comment = copy(job->derived_es),
		.system_comment = copy(stored_note(job)),
		.reason = copy(NULL),
		.pending = is_pending(job->state),
		.started = started,
		.from_accounting = true};
}

/* Takes the record over, and keeps it if it is the job that is named. */
static int offer(lb_vector_t *found, lb_record_t record,
		 const lb_job_name_t *name, lb_error_t *err)
{
	lb_record_t *kept = NULL;
	int rc = 0;

	if (!record.waiting_tasks || !record.job_name || !record.state ||
	    !record.nodes || !record.comment || !record.system_comment ||
	    !record.reason)
		rc = lb_fail(err, "out of memory");
	else if (lb_record_select(&record, name) &&
		 !(kept = lb_vector_grow(found, 1, sizeof(*kept), err)))
		rc = -1;
	if (kept)
		*kept = record;
	else
		lb_record_clear(&record);
	return rc;
}

static int ask_controller(const lb_job_name_t *name, lb_vector_t *found,
			  lb_error_t *err)
{
	job_info_msg_t *answer;
	int rc = 0;

	/* Or libslurm cuts the list of an array's pending tasks at 64 bytes. */
	setenv("SLURM_BITSTR_LEN", "0", 1);
	if (slurm_load_job(&answer, LB_JOB_ID(name->id), SHOW_ALL)) {
		if (errno == ESLURM_INVALID_JOB_ID)
			return 0;
		return lb_fail(err, "no answer from slurmctld: %s",
			       slurm_strerror(errno));
	}
	for (uint32_t j = 0; j < answer->record_count && !rc; j++)
		rc = offer(found, from_controller(&answer->job_array[j]), name,
			   err);
	slurm_free_job_info_msg(answer);
	return rc;
}

/* A list of slurmdb_job_rec_t, or NULL with errno set. */
static void *query_accounting(const lb_site_t *site, uint32_t id, uint32_t task)
{
	slurm_selected_step_t wanted = {
		.array_task_id = task == LB_NO_INDEX ? NO_VAL : task,
		.het_job_offset = NO_VAL,
		.step_id = {.job_id = id,
			    .step_id = NO_VAL,
			    .step_het_comp = NO_VAL}};
	slurmdb_job_cond_t condition = {.db_flags = SLURMDB_JOB_FLAG_NOTSET,
					.flags = JOBCOND_FLAG_NO_STEP |
						 JOBCOND_FLAG_NO_TRUNC |
						 JOBCOND_FLAG_NO_DEFAULT_USAGE,
					.cluster_list = slurm_list_create(NULL),
					.step_list = slurm_list_create(NULL)};
	void *connection, *rows = NULL;
	int fault;

	slurm_list_append(condition.cluster_list, (void *) site->cluster);
	slurm_list_append(condition.step_list, &wanted);
	errno = 0;
	connection = slurmdb_connection_get(NULL);
	if (!errno)
		rows = slurmdb_jobs_get(connection, &condition);
	fault = errno;
	slurmdb_connection_close(&connection);
	slurm_list_destroy(condition.cluster_list);
	slurm_list_destroy(condition.step_list);
	errno = fault;
	return rows;
}

static int compare_ids(const void *left, const void *right)
{
	const lb_record_t *a = left, *b = right;

	return (a->job_id > b->job_id) - (a->job_id < b->job_id);
}

/* Adds the records that slurmctld did not have. */
static int ask_accounting(const lb_site_t *site, const lb_job_name_t *name,
			  uint32_t task, lb_vector_t *found, lb_error_t *err)
{
	void *rows = query_accounting(site, name->id, task);
	size_t known = found->count;
	slurmdb_job_rec_t *row;
	int rc = 0;

	if (!rows)
		return lb_fail(err,
			       "no answer from slurmdbd, which has the jobs "
			       "that slurmctld has forgotten: %s",
			       slurm_strerror(errno));
	if (known)
		qsort(found->items, known, sizeof(lb_record_t), compare_ids);
	while (!rc && (row = slurm_list_pop(rows))) {
		lb_record_t key = {.job_id = row->jobid};

		if (!known || !bsearch(&key, found->items, known, sizeof(key),
				       compare_ids))
			rc = offer(found, from_accounting(row), name, err);
		slurmdb_destroy_job_rec(row);
	}
	slurm_list_destroy(rows);
	return rc;
}

static bool is_whole_array(const lb_job_name_t *name, const lb_record_t *record)
{
	return name->task == LB_NO_INDEX && record->name.id == name->id &&
	       (record->name.task != LB_NO_INDEX || *record->waiting_tasks);
}

static int search(const lb_site_t *site, const lb_job_name_t *name,
		  lb_vector_t *found, lb_error_t *err)
{
	if (ask_controller(name, found, err))
		return -1;
	if (!site->accounting)
		return 0;
	if (found->count) {
		/* slurmctld forgets an array's tasks one by one. */
		if (is_whole_array(name, found->items) &&
		    ask_accounting(site, name, LB_NO_INDEX, found, err))
			lb_cli_warn("ended tasks may be missing: %s",
				    err->text);
		return 0;
	}
	if (ask_accounting(site, name, name->task, found, err))
		return -1;
	/* Tasks that never started share one row, which has no index. */
	if (!found->count && name->task != LB_NO_INDEX)
		return ask_accounting(site, name, LB_NO_INDEX, found, err);
	return 0;
}

int lb_jobs_find(const lb_site_t *site, const lb_job_name_t *name,
		 lb_jobs_t *jobs, lb_error_t *err)
{
	lb_vector_t found = {0};
	int rc = search(site, name, &found, err);

	*jobs = (lb_jobs_t){found.items, found.count};
	if (rc)
		return -1;
	if (!jobs->count && site->accounting)
		return lb_fail(err, "neither slurmctld nor accounting has such "
				    "a job that you may see");
	if (!jobs->count)
		return lb_fail(err,
			       "slurmctld has no such job that you may see; it "
			       "forgets ended jobs after MinJobAge, and this "
			       "cluster has no slurmdbd");
	qsort(jobs->records, jobs->count, sizeof(*jobs->records),
	      lb_record_compare);
	return 0;
}

void lb_jobs_clear(lb_jobs_t *jobs)
{
	for (size_t r = 0; r < jobs->count; r++)
		lb_record_clear(&jobs->records[r]);
	free(jobs->records);
}
