/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/tables.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "cli/input.h"
#include "core/hints/hints.h"

static int read_sizes(const lb_request_t *request, lb_tasks_t *work,
		      lb_error_t *err)
{
	for (size_t i = 0; i < request->input_count; i++) {
		const char *path = request->inputs[i];
		struct stat info;

		if (stat(path, &info))
			return lb_fail(err, "--work-from-sizes: %s: %s", path,
				       strerror(errno));
		if (!S_ISREG(info.st_mode))
			return lb_fail(err,
				       "--work-from-sizes: %s: not a regular "
				       "file, so its size says nothing",
				       path);
		if (lb_tasks_add(work,
				 (lb_task_t){.index = i,
					     .work = (double) info.st_size},
				 path, err))
			return -1;
	}
	return 0;
}

/* 3 times 0.1 would take 19 bytes of the script. */
static void round_costs(lb_vector_t *list)
{
	lb_pair_t *pairs = list->items;
	char text[32];

	for (size_t i = 0; i < list->count; i++) {
		snprintf(text, sizeof(text), "%.12g", pairs[i].cost_sec);
		pairs[i].cost_sec = strtod(text, NULL);
	}
}

static int read_comm(const lb_request_t *request, lb_tasks_t *tasks,
		     lb_vector_t *pairs, lb_error_t *err)
{
	lb_input_t input = {.path = request->comm_path};
	lb_error_t cause;
	lb_comm_t comm;

	if (lb_input_comm(&input, tasks, &comm, err))
		return -1;
	*pairs = comm.pairs;
	if (comm.has_weights && !lb_request_has_work(request))
		lb_cli_warn("%s: the vertex weights are not used; give the "
			    "work with --work",
			    lb_cli_input_name(input.path));
	if (lb_comm_scale(pairs, request->comm_scale, &cause))
		return lb_fail(err, "--comm-scale: %s", cause.text);
	if (request->comm_scale != 1 && pairs->count <= LB_MAX_HINT_PAIRS)
		round_costs(pairs);
	return 0;
}

/* Rows without indices go to the array's tasks in order. */
static int number_rows(const lb_request_t *request, const char *array,
		       const lb_tasks_t *tasks, lb_tasks_t *work,
		       lb_error_t *err)
{
	if (work->count != tasks->count && request->input_count)
		return lb_fail(err,
			       "--work-from-sizes has %zu files, but "
			       "--array=%.100s has %zu tasks; give one file "
			       "for each task",
			       work->count, array, tasks->count);
	if (work->count != tasks->count)
		return lb_fail(err,
			       "%s has %zu rows of work, but --array=%.100s "
			       "has %zu tasks; give one row for each task, or "
			       "add an \"index\" column",
			       lb_cli_input_name(request->work_path),
			       work->count, array, tasks->count);
	for (size_t i = 0; i < work->count; i++)
		work->items[i].index = tasks->items[i].index;
	return 0;
}

static int copy_work(const lb_request_t *request, const char *array,
		     const lb_tasks_t *work, lb_tasks_t *tasks, lb_error_t *err)
{
	for (size_t i = 0; i < tasks->count; i++) {
		const lb_task_t *row =
			lb_tasks_find(work, tasks->items[i].index);

		if (!row)
			return lb_fail(
				err,
				"%s has no row for index %u of --array=%.100s "
				"(%zu tasks); its %zu rows go from index %u "
				"to %u",
				lb_cli_input_name(request->work_path),
				tasks->items[i].index, array, tasks->count,
				work->count, work->items[0].index,
				work->items[work->count - 1].index);
		tasks->items[i].work = row->work;
	}
	return 0;
}

static void keep_pairs_within(lb_tables_t *tables)
{
	lb_pair_t *pairs = tables->pairs.items;
	size_t kept = 0;

	for (size_t i = 0; i < tables->pairs.count; i++)
		if (lb_tasks_find(&tables->tasks, pairs[i].a) &&
		    lb_tasks_find(&tables->tasks, pairs[i].b))
			pairs[kept++] = pairs[i];
	tables->pairs.count = kept;
}

/* The work may cover more than the array, as when a few tasks run again. */
static int load(const lb_request_t *request, const char *array,
		lb_tables_t *tables, lb_tasks_t *work, lb_error_t *err)
{
	lb_input_t work_file = {.path = request->work_path};
	lb_tasks_t *tasks = &tables->tasks;
	lb_error_t cause;

	if (array && lb_tasks_parse_array(array, tasks, &cause))
		return lb_fail(err, "--array=%.100s: %s", array, cause.text);
	if (request->work_path ? lb_input_work(&work_file, work, err)
			       : read_sizes(request, work, err))
		return -1;
	if (array && work->count &&
	    ((!work->has_indices &&
	      number_rows(request, array, tasks, work, err)) ||
	     copy_work(request, array, work, tasks, err)))
		return -1;
	if (!array && !work->count)
		return lb_fail(err, "--comm needs to know the tasks: add "
				    "--array, --work or --work-from-sizes");
	if (request->comm_path &&
	    read_comm(request, work->count ? work : tasks, &tables->pairs, err))
		return -1;
	if (!array) {
		*tasks = *work;
		*work = (lb_tasks_t){0};
	}
	keep_pairs_within(tables);
	return 0;
}

int lb_tables_load(const lb_request_t *request, const char *array,
		   lb_tables_t *tables, lb_error_t *err)
{
	lb_tasks_t work = {0};
	int rc = load(request, array, tables, &work, err);

	lb_tasks_clear(&work);
	return rc;
}

void lb_tables_clear(lb_tables_t *tables)
{
	lb_tasks_clear(&tables->tasks);
	free(tables->pairs.items);
}
