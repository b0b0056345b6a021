/* SPDX-License-Identifier: GPL-2.0-or-later */

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "formats/workload/readers.h"

lb_workload_job_t *lb_workload_add_job(lb_workload_t *workload, lb_error_t *err)
{
	lb_workload_job_t *job =
		lb_vector_grow(&workload->jobs, 1, sizeof(*job), err);

	if (job)
		*job = (lb_workload_job_t){.id = workload->jobs.count,
					   .user = "",
					   .limit_sec = INFINITY,
					   .cpus = 1,
					   .home = LB_NO_NODE,
					   .first_task = workload->tasks.count,
					   .first_pair = workload->pairs.count,
					   .first_after =
						   workload->afters.count};
	return job;
}

int lb_workload_add_task(lb_workload_t *workload, uint32_t index,
			 double work_sec, lb_error_t *err)
{
	lb_workload_task_t *task;

	if (workload->tasks.count == LB_MAX_WORKLOAD_TASKS)
		return lb_fail(err, "more than the limit of %d jobs",
			       LB_MAX_WORKLOAD_TASKS);
	if (!(task = lb_vector_grow(&workload->tasks, 1, sizeof(*task), err)))
		return -1;
	*task = (lb_workload_task_t){index, work_sec, work_sec};
	lb_workload_job(workload, workload->jobs.count - 1)->task_count++;
	return 0;
}

int lb_workload_add_after(lb_workload_t *workload, uint32_t earlier,
			  lb_error_t *err)
{
	lb_workload_job_t *job =
		lb_workload_job(workload, workload->jobs.count - 1);
	uint32_t *after;

	if (workload->afters.count == LB_MAX_WORKLOAD_TASKS)
		return lb_fail(err, "more than the limit of %d dependencies",
			       LB_MAX_WORKLOAD_TASKS);
	if (!(after = lb_vector_grow(&workload->afters, 1, sizeof(*after),
				     err)))
		return -1;
	*after = earlier;
	job->after_count++;
	/* Slurm takes no dependency on a job that it has not seen. */
	job->submit_sec = fmax(job->submit_sec,
			       lb_workload_job(workload, earlier)->submit_sec);
	return 0;
}

static int by_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

const char *lb_workload_text(lb_workload_t *workload, const char *text)
{
	char **found = tfind(text, &workload->texts, by_text), *copy;

	if (found)
		return *found;
	if ((copy = strdup(text)) && tsearch(copy, &workload->texts, by_text))
		return copy;
	free(copy);
	return NULL;
}

void lb_workload_skip(lb_workload_t *workload, const char *name,
		      const char *reason, uint64_t count)
{
	uint32_t r = 0;

	while (r < workload->skip_reason_count &&
	       strcmp(workload->skipped[r].name, name) != 0)
		r++;
	if (!count || r == LB_MAX_SKIP_REASONS)
		return;
	if (r == workload->skip_reason_count)
		workload->skipped[workload->skip_reason_count++] =
			(lb_skipped_t){name, reason, 0};
	workload->skipped[r].count += count;
}

/* Tasks are listed in the order in which their jobs were added. */
static int by_submission(const void *left, const void *right)
{
	const lb_workload_job_t *a = left, *b = right;

	if (a->submit_sec != b->submit_sec)
		return a->submit_sec < b->submit_sec ? -1 : 1;
	return (a->first_task > b->first_task) -
	       (a->first_task < b->first_task);
}

int lb_workload_sort(lb_workload_t *workload, lb_error_t *err)
{
	lb_workload_job_t *jobs = workload->jobs.items;
	uint32_t *afters = workload->afters.items;
	uint32_t *job_at = calloc(workload->tasks.count + 1, sizeof(*job_at));

	if (!job_at)
		return lb_fail(err, "out of memory");
	/* Through the sorting, a job goes by its first task. */
	for (size_t a = 0; a < workload->afters.count; a++)
		afters[a] = jobs[afters[a]].first_task;
	if (jobs)
		qsort(jobs, workload->jobs.count, sizeof(*jobs), by_submission);
	for (uint32_t j = 0; jobs && j < workload->jobs.count; j++)
		job_at[jobs[j].first_task] = j;
	for (size_t a = 0; a < workload->afters.count; a++)
		afters[a] = job_at[afters[a]];
	free(job_at);
	return 0;
}

void lb_workload_clear(lb_workload_t *workload)
{
	for (size_t j = 0; j < workload->jobs.count; j++)
		free(lb_workload_job(workload, j)->name);
	free(workload->jobs.items);
	free(workload->tasks.items);
	free(workload->pairs.items);
	free(workload->afters.items);
	free(workload->episodes.items);
	tdestroy(workload->texts, free);
	*workload = (lb_workload_t){0};
}
