/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runs of a trace as jobs to submit again. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "formats/config/hostlist.h"
#include "formats/trace/trace.h"
#include "formats/workload/readers.h"

/* An earlier time counts from the trace's own beginning. */
#define LEAST_DATE_SEC 3e8

typedef struct {
	uint64_t id;
	uint32_t index, cpus, node_count;
	lb_job_type_t type;
	const char *user, *comment; /* NULL unless it is an array's */
	double submit_sec, work_sec, limit_sec, memory_mb;
} kept_t;

typedef struct {
	lb_workload_t *workload;
	const lb_fleet_t *fleet;
	bool speeds_matter;
	lb_vector_t runs; /* kept_t */
	double slowest;	  /* of the present run's nodes so far */
	uint32_t visited;
	lb_error_t *err;
} reader_t;

static int note_speed(const char *name, void *arg, lb_error_t *err)
{
	reader_t *r = arg;
	uint32_t node = lb_fleet_find(r->fleet, name);

	(void) err;
	if (node != LB_NO_NODE)
		r->slowest = fmin(r->slowest, r->fleet->nodes[node].speed);
	return ++r->visited < LB_MAX_FLEET_NODES ? 0 : -1;
}

/* A run on nodes that the fleet does not have counts as one at speed 1. */
static double speed_of(reader_t *r, const lb_run_t *run)
{
	r->slowest = INFINITY;
	r->visited = 0;
	if (r->speeds_matter && *run->nodes)
		lb_hostlist_each(run->nodes, note_speed, r, NULL);
	return isinf(r->slowest) ? 1 : r->slowest;
}

static lb_job_type_t type_of(const reader_t *r, const lb_run_t *run)
{
	lb_job_facts_t facts = {.name = run->name, .comment = run->comment};
	lb_origin_t origin;
	lb_job_type_t type;

	lb_hints_comment_type(run->comment, &type, NULL);
	return type ? type
		    : lb_config_default_type(r->fleet->config, &facts, &origin);
}

static int keep(const lb_run_t *run, void *arg)
{
	reader_t *r = arg;
	bool hinted = run->index != LB_NO_TASK && strchr(run->comment, ':');
	kept_t *kept;

	if (!run->cpus && !run->node_count) {
		lb_workload_skip(r->workload, "no_cpus", "with no CPU count",
				 1);
		return 0;
	}
	if (run->elapsed_sec > LB_MAX_WORKLOAD_SEC ||
	    fabs(run->submit_sec) > LB_MAX_WORKLOAD_SEC) {
		lb_workload_skip(r->workload, lb_skip_name(LB_SKIP_DAMAGED),
				 lb_skip_reason(LB_SKIP_DAMAGED), 1);
		return 0;
	}
	if (r->runs.count == LB_MAX_WORKLOAD_TASKS)
		return lb_fail(r->err, "more than the limit of %d jobs",
			       LB_MAX_WORKLOAD_TASKS);
	if (!(kept = lb_vector_grow(&r->runs, 1, sizeof(*kept), r->err)))
		return -1;
	*kept = (kept_t){
		.id = run->id,
		.index = run->index,
		.cpus = run->cpus ? run->cpus : run->node_count,
		.node_count = run->node_count,
		.type = type_of(r, run),
		.user = lb_workload_text(r->workload, run->user),
		.comment = hinted ? lb_workload_text(r->workload, run->comment)
				  : NULL,
		.submit_sec = run->submit_sec,
		.work_sec = run->elapsed_sec * speed_of(r, run),
		.limit_sec = run->limit_sec > 0 ? run->limit_sec : INFINITY,
		.memory_mb = run->memory_mb > 0 ? run->memory_mb : 0};
	return kept->user ? 0 : lb_fail(r->err, "out of memory");
}

#define COMPARE(field)                                                         \
	if (a->field != b->field)                                              \
	return a->field < b->field ? -1 : 1

static int by_submission(const void *left, const void *right)
{
	const kept_t *a = left, *b = right;

	COMPARE(submit_sec);
	COMPARE(id);
	COMPARE(index);
	COMPARE(cpus);
	COMPARE(work_sec);
	return 0;
}

static bool is_next_task(const kept_t *a, const kept_t *b)
{
	return b->index != LB_NO_TASK && a->index < b->index &&
	       a->id == b->id && a->submit_sec == b->submit_sec &&
	       a->cpus == b->cpus && a->node_count == b->node_count &&
	       a->memory_mb == b->memory_mb && a->limit_sec == b->limit_sec;
}

/* Pair costs are left out: the run times have them already. */
static void read_work_hints(lb_workload_t *workload, lb_workload_job_t *job,
			    const char *comment)
{
	lb_workload_task_t *tasks = lb_workload_task(workload, job->first_task);
	uint32_t *indices = calloc(job->task_count, sizeof(*indices));
	lb_hint_table_t table = {0};
	lb_error_t err;
	lb_hints_t *hints = lb_hints_parse(comment, NULL, 0, &err);

	for (uint32_t t = 0; indices && t < job->task_count; t++)
		indices[t] = tasks[t].index;
	if (hints && indices &&
	    !lb_hints_expand(hints, indices, job->task_count, LB_MAX_HINT_PAIRS,
			     &table, &err)) {
		job->tells_work = table.work != NULL;
		for (uint32_t t = 0; table.work && t < job->task_count; t++)
			tasks[t].hint = table.work[t];
		lb_hint_table_clear(&table);
	}
	lb_hints_free(hints);
	free(indices);
}

/* Returns how many of the runs it took, or 0. */
static size_t add_job(reader_t *r, const kept_t *runs, size_t count,
		      double first_sec)
{
	lb_workload_job_t *job = lb_workload_add_job(r->workload, r->err);
	size_t t = 0;

	if (!job)
		return 0;
	job->id = runs->id;
	job->user = runs->user;
	job->submit_sec = runs->submit_sec - first_sec;
	job->limit_sec = runs->limit_sec;
	job->cpus = runs->cpus;
	job->node_count = runs->node_count;
	job->memory_mb = runs->memory_mb;
	job->type = runs->type;
	job->is_array = runs->index != LB_NO_TASK;
	do {
		if (lb_workload_add_task(r->workload,
					 job->is_array ? runs[t].index : 0,
					 runs[t].work_sec, r->err))
			return 0;
	} while (++t < count && is_next_task(&runs[t - 1], &runs[t]));
	if (runs->comment)
		read_work_hints(r->workload, job, runs->comment);
	return t;
}

static double on_wall_clock(double sec)
{
	time_t moment = (time_t) sec;
	struct tm local;

	if (sec < LEAST_DATE_SEC || !localtime_r(&moment, &local))
		return LB_FIRST_MONDAY_SEC + sec;
	return sec + (double) local.tm_gmtoff;
}

static int add_jobs(reader_t *r)
{
	kept_t *runs = r->runs.items;

	if (!runs)
		return 0;
	qsort(runs, r->runs.count, sizeof(*runs), by_submission);
	r->workload->origin_sec = on_wall_clock(runs->submit_sec);
	for (size_t at = 0, taken; at < r->runs.count; at += taken)
		if (!(taken = add_job(r, runs + at, r->runs.count - at,
				      runs->submit_sec)))
			return -1;
	return 0;
}

int lb_read_runs(lb_workload_t *workload, const char *path, const char *fields,
		 const lb_fleet_t *fleet, lb_error_t *err)
{
	reader_t r = {.workload = workload, .fleet = fleet, .err = err};
	lb_trace_summary_t summary;
	int rc;

	for (uint32_t i = 0; i < fleet->count; i++)
		r.speeds_matter |= fleet->nodes[i].speed != 1;
	rc = lb_trace_read(path, &(lb_trace_options_t){.fields = fields}, keep,
			   &r, &summary, err) ||
	     add_jobs(&r);
	free(r.runs.items);
	workload->format = summary.format;
	workload->warning = summary.first_damage;
	for (lb_skip_t s = 0; s < LB_SKIP_COUNT; s++)
		lb_workload_skip(workload, lb_skip_name(s), lb_skip_reason(s),
				 summary.skipped[s]);
	return -rc;
}
