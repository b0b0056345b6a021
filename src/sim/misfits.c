/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs that Slurm would refuse, as they could never run. */

#include <string.h>

#include "formats/workload/readers.h"
#include "sim/state.h"

/* So many nodes of one size. */
typedef struct {
	sim_free_t size;
	uint32_t count;
} class_t;

static int by_size(const void *left, const void *right)
{
	const sim_free_t *a = left, *b = right;

	if (a->cpus != b->cpus)
		return a->cpus > b->cpus ? -1 : 1;
	return (a->mb < b->mb) - (a->mb > b->mb);
}

/* The largest come first, so that most jobs need only one look. */
static uint32_t list_classes(const lb_fleet_t *fleet, class_t *classes)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < fleet->count; i++)
		classes[i] = (class_t){
			{fleet->nodes[i].memory_mb, fleet->nodes[i].cpus}, 1};
	qsort(classes, fleet->count, sizeof(*classes), by_size);
	for (uint32_t i = 0; i < fleet->count; i++)
		if (count && !by_size(&classes[count - 1], &classes[i]))
			classes[count - 1].count++;
		else
			classes[count++] = classes[i];
	return count;
}

static bool fits(const sim_shape_t *shape, const class_t *classes,
		 uint32_t count)
{
	uint64_t units = 0;

	for (uint32_t c = 0; c < count && units < sim_units_needed(shape); c++)
		units += (uint64_t) classes[c].count *
			 sim_units(shape, sim_usable(shape, classes[c].size));
	return units >= sim_units_needed(shape);
}

static bool follows_skipped(const lb_workload_t *workload,
			    const lb_workload_job_t *job)
{
	const uint32_t *afters = workload->afters.items;

	for (uint32_t a = 0; a < job->after_count; a++)
		if (lb_workload_job(workload, afters[job->first_after + a])
			    ->skipped)
			return true;
	return false;
}

int lb_sim_skip_misfits(lb_workload_t *workload, const lb_fleet_t *fleet,
			lb_error_t *err)
{
	class_t *classes = calloc(fleet->count + 1, sizeof(*classes));
	uint32_t count;

	if (!classes)
		return lb_fail(err, "out of memory");
	count = list_classes(fleet, classes);
	for (size_t j = 0; j < workload->jobs.count; j++) {
		lb_workload_job_t *job = lb_workload_job(workload, j);
		sim_shape_t shape = sim_shape(job), cpus_only = shape;

		cpus_only.mb_each = cpus_only.mb_per_cpu = 0;
		if (!fits(&cpus_only, classes, count))
			lb_workload_skip(
				workload, "too_many_cpus",
				"with more CPUs or nodes than there are",
				job->task_count);
		else if (!fits(&shape, classes, count))
			lb_workload_skip(workload, "too_much_memory",
					 "with more memory than the nodes have",
					 job->task_count);
		else if (follows_skipped(workload, job))
			lb_workload_skip(workload, "after_skipped",
					 "that depend on a skipped job",
					 job->task_count);
		else
			continue;
		job->skipped = true;
	}
	free(classes);
	return 0;
}
