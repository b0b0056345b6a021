/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/evaluate/cases.h"

#include <math.h>
#include <stdlib.h>

#define ORDER(field) ((a->field > b->field) - (a->field < b->field))

typedef struct {
	lb_cases_t *cases;
	lb_error_t *err;
} reading_t;

static int add(const lb_run_t *run, void *arg)
{
	reading_t *reading = arg;
	lb_vector_t *list = &reading->cases->list;
	double traffic = run->net_bytes + run->file_bytes;
	lb_case_t *job;

	if (!*run->user) {
		reading->cases->without_user++;
		return 0;
	}
	if (list->count == LB_MAX_CASES)
		return lb_fail(reading->err, "more than the limit of %d jobs",
			       LB_MAX_CASES);
	if (!(job = lb_vector_grow(list, 1, sizeof(*job), reading->err)))
		return -1;
	if (isnan(traffic))
		traffic = fmax(run->net_bytes, run->file_bytes);
	job->run = (lb_past_t){
		.user = lb_key(run->user),
		.name = lb_key(run->name),
		.id = run->id,
		.index = run->index,
		.node = *run->nodes && run->node_count == 1 ? 0 : LB_NO_NODE,
		.cpus = run->cpus,
		.node_count = run->node_count,
		.submit_sec = run->submit_sec,
		.end_sec = run->end_sec,
		.elapsed_sec = (float) run->elapsed_sec,
		.limit_sec = (float) run->limit_sec,
		.memory_mb = (float) run->memory_mb,
		.cpu_sec = (float) run->cpu_sec,
		.peak_mb = (float) run->peak_mb,
		.traffic_bytes = (float) traffic,
		.base_speed = NAN,
		.outcome = run->outcome,
	};
	job->nodes = lb_key(run->nodes);
	/* A misspelt type is no known type. */
	lb_hints_comment_type(run->comment, &job->type, NULL);
	return 0;
}

int lb_cases_read(lb_cases_t *cases, const char *path, const char *fields,
		  lb_error_t *damage, lb_error_t *err)
{
	lb_trace_summary_t summary;

	if (lb_trace_read(path, &(lb_trace_options_t){.fields = fields}, add,
			  &(reading_t){cases, err}, &summary, err))
		return -1;
	for (lb_skip_t skip = 0; skip < LB_SKIP_COUNT; skip++)
		cases->skipped[skip] += summary.skipped[skip];
	*damage = summary.first_damage;
	return 0;
}

static int by_end(const void *first, const void *second)
{
	const lb_case_t *a = first, *b = second;

	return ORDER(run.end_sec) ?: ORDER(run.submit_sec) ?: ORDER(run.id) ?: ORDER(run.index) ?: ORDER(run.user);
}

void lb_cases_settle(lb_cases_t *cases)
{
	lb_case_t *jobs = cases->list.items;
	size_t kept = 1;

	if (!cases->list.count)
		return;
	qsort(jobs, cases->list.count, sizeof(*jobs), by_end);
	for (size_t j = 1; j < cases->list.count; j++)
		if (by_end(&jobs[kept - 1], &jobs[j]))
			jobs[kept++] = jobs[j];
	cases->duplicates += cases->list.count - kept;
	cases->list.count = kept;
}
