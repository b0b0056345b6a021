/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * slurmdbd leaves out the steps that ended before a query's span. So one query
 * lists the jobs that ended in it, and others fetch these by id, whole.
 */

#include "daemon/ledger.h"

#include <errno.h>
#include <slurm/slurm_errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "core/learn/median.h"
#include "daemon/ledger_job.h"

#define CHUNK_JOBS 500

static const uint32_t end_states[] = {
	JOB_COMPLETE,  JOB_CANCELLED, JOB_FAILED, JOB_TIMEOUT, JOB_NODE_FAIL,
	JOB_PREEMPTED, JOB_DEADLINE,  JOB_OOM,	  JOB_REQUEUE, JOB_RESIZING};

#define STATE_COUNT (sizeof(end_states) / sizeof(end_states[0]))

typedef struct {
	uint32_t id;
	time_t start;
} listed_t;

typedef struct {
	const char *cluster;
	lb_cursor_span_t span;
	lb_vector_t listed; /* of listed_t, by id, each once */
	lb_tres_names_t tres;
} reading_t;

/* libslurm exports it, but its public header lacks it. */
void slurm_free_stats_response_msg(stats_info_response_msg_t *msg);

/* libslurm does not free one that has broken, but can open it again. */
static void *connection;

static int _fail(lb_error_t *err)
{
	return lb_fail(err, "no answer from slurmdbd: %s",
		       errno ? slurm_strerror(errno)
			     : "restart lbhoad if accounting is new");
}

/* A list of slurmdb_job_rec_t. Without jobs it gives all, but no steps. */
static void *_query(const reading_t *reading, const listed_t *jobs,
		    size_t count, lb_error_t *err)
{
	slurmdb_job_cond_t condition = {
		.db_flags = SLURMDB_JOB_FLAG_NOTSET,
		.flags = JOBCOND_FLAG_DUP | JOBCOND_FLAG_NO_TRUNC |
			 JOBCOND_FLAG_NO_DEFAULT_USAGE |
			 (count ? 0 : JOBCOND_FLAG_NO_STEP),
		.cluster_list = slurm_list_create(NULL),
		.state_list = slurm_list_create(NULL),
		.step_list = count ? slurm_list_create(NULL) : NULL,
		.usage_start = reading->span.from_sec,
		.usage_end = reading->span.until_sec};
	slurm_selected_step_t wanted[CHUNK_JOBS];
	char states[STATE_COUNT][12];
	void *rows;

	slurm_list_append(condition.cluster_list, (void *) reading->cluster);
	for (size_t s = 0; s < STATE_COUNT; s++) {
		snprintf(states[s], sizeof(states[s]), "%u", end_states[s]);
		slurm_list_append(condition.state_list, states[s]);
	}
	for (size_t j = 0; j < count; j++) {
		wanted[j] = (slurm_selected_step_t){
			.array_task_id = NO_VAL,
			.het_job_offset = NO_VAL,
			.step_id = {.job_id = jobs[j].id,
				    .step_id = NO_VAL,
				    .step_het_comp = NO_VAL}};
		slurm_list_append(condition.step_list, &wanted[j]);
		condition.usage_start =
			MIN(condition.usage_start, jobs[j].start);
	}
	errno = 0;
	if (!(rows = slurmdb_jobs_get(connection, &condition)))
		_fail(err);
	slurm_list_destroy(condition.cluster_list);
	slurm_list_destroy(condition.state_list);
	if (count)
		slurm_list_destroy(condition.step_list);
	return rows;
}

static int _compare_ids(const void *left, const void *right)
{
	return LB_COMPARE(((const listed_t *) left)->id,
			  ((const listed_t *) right)->id);
}

/* A requeued job is there once for each attempt. */
static void _merge_attempts(lb_vector_t *listed)
{
	listed_t *jobs = listed->items;
	size_t last = 0;

	qsort(jobs, listed->count, sizeof(*jobs), _compare_ids);
	for (size_t j = 1; j < listed->count; j++)
		if (jobs[j].id == jobs[last].id)
			jobs[last].start = MIN(jobs[last].start, jobs[j].start);
		else
			jobs[++last] = jobs[j];
	listed->count = last + 1;
}

static int _list(reading_t *reading, lb_error_t *err)
{
	void *rows = _query(reading, NULL, 0, err);
	slurmdb_job_rec_t *row;
	int rc = 0;

	if (!rows)
		return -1;
	while (!rc && (row = slurm_list_pop(rows))) {
		if (lb_ledger_has_run(row)) {
			listed_t *job = lb_vector_grow(&reading->listed, 1,
						       sizeof(*job), err);

			if (job)
				*job = (listed_t){row->jobid, row->start};
			rc = job ? 0 : -1;
		}
		slurmdb_destroy_job_rec(row);
	}
	slurm_list_destroy(rows);
	if (reading->listed.count)
		_merge_attempts(&reading->listed);
	return rc;
}

static int _read_tres(reading_t *reading, lb_error_t *err)
{
	slurmdb_tres_cond_t all = {.with_deleted = 1};
	slurmdb_tres_rec_t *row;
	void *rows;

	errno = 0;
	if (!(rows = slurmdb_tres_get(connection, &all)))
		return _fail(err);
	while ((row = slurm_list_pop(rows))) {
		lb_tres_names_add(&reading->tres, row);
		slurmdb_destroy_tres_rec(row);
	}
	slurm_list_destroy(rows);
	return 0;
}

static int _fetch(const reading_t *reading, const listed_t *jobs, size_t count,
		  lb_vector_t *entries, lb_error_t *err)
{
	void *rows = _query(reading, jobs, count, err);
	slurmdb_job_rec_t *row;
	int rc = 0;

	if (!rows)
		return -1;
	while (!rc && (row = slurm_list_pop(rows))) {
		listed_t key = {.id = row->jobid};

		/* An array's own id brings all its tasks. */
		if (lb_ledger_has_run(row) &&
		    row->end >= reading->span.from_sec &&
		    bsearch(&key, jobs, count, sizeof(key), _compare_ids))
			rc = lb_ledger_add(entries, row, &reading->tres, err);
		slurmdb_destroy_job_rec(row);
	}
	slurm_list_destroy(rows);
	return rc;
}

int lb_ledger_read(const char *cluster, lb_cursor_span_t span,
		   lb_vector_t *entries, lb_error_t *err)
{
	reading_t reading = {.cluster = cluster, .span = span};
	const lb_vector_t *listed = &reading.listed;
	int rc;

	if (!connection)
		connection = slurmdb_connection_get(NULL);
	if (!connection)
		return _fail(err);
	rc = _list(&reading, err) ||
	     (listed->count && _read_tres(&reading, err));
	for (size_t j = 0; j < listed->count && !rc; j += CHUNK_JOBS)
		rc = _fetch(&reading, (const listed_t *) listed->items + j,
			    MIN(listed->count - j, CHUNK_JOBS), entries, err);
	/* One that stayed open would see the database as it was at first. */
	slurmdb_connection_close(&connection);
	free(listed->items);
	return rc ? -1 : 0;
}

bool lb_ledger_is_complete(void)
{
	stats_info_request_msg_t request = {.command_id = STAT_COMMAND_GET};
	stats_info_response_msg_t *stats = NULL;
	bool complete = !slurm_get_statistics(&stats, &request) && stats &&
			!stats->dbd_agent_queue_size;

	slurm_free_stats_response_msg(stats);
	return complete;
}
