/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/ledger_job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/note.h"
#include "formats/trace/job.h"

/* The same in every slurmdbd. */
#define TRES_CPU_ID 1
#define TRES_MEM_ID 2

typedef struct {
	char text[LB_MOST_TRES * 72];
} usage_text_t;

static const char *_text(const char *text)
{
	return text ? text : "";
}

void lb_tres_names_add(lb_tres_names_t *names, const slurmdb_tres_rec_t *tres)
{
	const char *type = _text(tres->type), *name = _text(tres->name);

	if (names->count == LB_MOST_TRES ||
	    (tres->id != TRES_MEM_ID && strcmp(type, "ic") != 0 &&
	     strcmp(type, "fs") != 0))
		return;
	names->of[names->count].id = tres->id;
	snprintf(names->of[names->count++].name, sizeof(names->of->name),
		 "%s%s%s", type, *name ? "/" : "", name);
}

/* In a list such as 1=4,2=1000; NAN if it is not there. */
static double _count(const char *list, uint32_t id)
{
	for (const char *at = list; at; at = strchr(at, ',')) {
		char *end;

		at += *at == ',';
		if (strtoul(at, &end, 10) == id && *end == '=') {
			uint64_t count = strtoull(end + 1, NULL, 10);

			return count < NO_VAL64 ? (double) count : NAN;
		}
	}
	return NAN;
}

static usage_text_t _with_names(const char *list, const lb_tres_names_t *names)
{
	usage_text_t usage = {""};
	size_t len = 0;

	for (size_t t = 0; t < names->count; t++) {
		double count = _count(list, names->of[t].id);

		if (!isnan(count))
			len += (size_t) snprintf(usage.text + len,
						 sizeof(usage.text) - len,
						 "%s%s=%.0f", len ? "," : "",
						 names->of[t].name, count);
	}
	return usage;
}

/* As a row of sacct's, so that an import of the same job says the same. */
static void _add_step(lb_run_t *run, const slurmdb_step_rec_t *step,
		      const lb_tres_names_t *names, double *cpu_sec)
{
	usage_text_t in = _with_names(step->stats.tres_usage_in_tot, names);
	usage_text_t out = _with_names(step->stats.tres_usage_out_tot, names);
	lb_row_t row;

	for (size_t f = 0; f < sizeof(row.value) / sizeof(*row.value); f++) {
		row.text[f] = "";
		row.value[f] = NAN;
	}
	row.text[LB_F_USAGE_IN] = in.text;
	row.text[LB_F_USAGE_OUT] = out.text;
	row.value[LB_F_NTASKS] = step->ntasks;
	row.value[LB_F_NNODES] = step->nnodes;
	row.value[LB_F_MAX_RSS] =
		_count(step->stats.tres_usage_in_max, TRES_MEM_ID);
	row.value[LB_F_TOTAL_CPU] =
		(double) (step->user_cpu_sec + step->sys_cpu_sec) +
		((double) step->user_cpu_usec + step->sys_cpu_usec) / 1e6;
	lb_run_add_step(run, &row, cpu_sec);
}

static lb_outcome_t _outcome(uint32_t state)
{
	switch (state) {
	case JOB_COMPLETE:
		return LB_RUN_COMPLETED;
	case JOB_FAILED:
	case JOB_OOM:
		return LB_RUN_FAILED;
	case JOB_CANCELLED:
		return LB_RUN_CANCELLED;
	case JOB_TIMEOUT:
	case JOB_DEADLINE:
		return LB_RUN_TIMED_OUT;
	default:
		return LB_RUN_INTERRUPTED;
	}
}

bool lb_ledger_has_run(const slurmdb_job_rec_t *job)
{
	return job->start > 0 && job->start <= job->end && job->nodes &&
	       strcmp(job->nodes, "None assigned") != 0 &&
	       (job->elapsed || job->state != JOB_CANCELLED);
}

static lb_run_t _run(const slurmdb_job_rec_t *job)
{
	bool is_task = job->array_job_id && job->array_task_id != NO_VAL;
	double cpus = _count(job->tres_alloc_str, TRES_CPU_ID);
	double memory_mb = _count(job->tres_alloc_str, TRES_MEM_ID);
	size_t len;

	return (lb_run_t){
		.id = is_task ? job->array_job_id : job->jobid,
		.index = is_task ? job->array_task_id : LB_NO_TASK,
		.user = _text(job->user),
		.name = _text(job->jobname),
		.comment = _text(job->derived_es),
		/* Only an update sends the first; an end sends the second. */
		.admin_comment = lb_note_find(job->system_comment, &len)
					 ? job->system_comment
					 : _text(job->admin_comment),
		.nodes = job->nodes,
		.outcome = _outcome(job->state),
		.submit_sec = fmin((double) job->submit, (double) job->start),
		.start_sec = (double) job->start,
		.end_sec = (double) job->end,
		.elapsed_sec = job->elapsed,
		.limit_sec = job->timelimit == INFINITE ? INFINITY
			     : job->timelimit && job->timelimit != NO_VAL
				     ? 60.0 * job->timelimit
				     : NAN,
		.cpus = cpus < NO_VAL ? (uint32_t) cpus : job->req_cpus,
		.node_count = job->alloc_nodes,
		.memory_mb = memory_mb > 0 ? memory_mb : NAN,
		.cpu_sec = NAN,
		.peak_mb = NAN,
		.net_bytes = NAN,
		.file_bytes = NAN,
		.disk_bytes = NAN};
}

int lb_ledger_add(lb_vector_t *entries, const slurmdb_job_rec_t *job,
		  const lb_tres_names_t *names, lb_error_t *err)
{
	lb_entry_t *entry = lb_vector_grow(entries, 1, sizeof(*entry), err);
	lb_run_t run = _run(job);
	double cpu_sec = 0;

	if (!entry)
		return -1;
	if (job->steps) {
		void *each = slurm_list_iterator_create(job->steps);
		const slurmdb_step_rec_t *step;

		while ((step = slurm_list_next(each)))
			_add_step(&run, step, names, &cpu_sec);
		slurm_list_iterator_destroy(each);
	}
	*entry = lb_entry_of(&run);
	entry->uid = job->uid;
	/*
	 * A short job's end can come before its start. Until then it stands as
	 * root's "allocation", with no partition and outside its array.
	 */
	entry->is_stub = !*_text(job->partition);
	/* A user without an association has no name in accounting. */
	if (!*entry->user.text)
		entry->user = entries->count > 1 && entry[-1].uid == job->uid
				      ? entry[-1].user
				      : lb_user_of(job->uid);
	if (!*entry->user.text)
		snprintf(entry->user.text, sizeof(entry->user.text), "%u",
			 job->uid);
	return 0;
}
