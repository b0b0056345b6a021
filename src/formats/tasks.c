/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/tasks.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/problem.h"

/* Slurm's MaxArraySize is at most one more. */
#define MAX_INDEX 4000000

int lb_tasks_add(lb_tasks_t *tasks, lb_task_t task, const char *name,
		 lb_error_t *err)
{
	lb_vector_t vector = {tasks->items, tasks->count, tasks->capacity};
	lb_task_t *added;

	if (tasks->count == LB_MAX_TASKS)
		return lb_fail(err, "more than the limit of %d tasks",
			       LB_MAX_TASKS);
	task.name = name ? strdup(name) : NULL;
	if (name && !task.name)
		return lb_fail(err, "out of memory");
	added = lb_vector_grow(&vector, 1, sizeof(task), err);
	if (!added) {
		free(task.name);
		return -1;
	}
	*added = task;
	*tasks = (lb_tasks_t){vector.items, vector.count, vector.capacity,
			      tasks->has_indices};
	return 0;
}

static int by_index(const void *a, const void *b)
{
	const lb_task_t *x = a, *y = b;

	return (x->index > y->index) - (x->index < y->index);
}

void lb_tasks_sort(lb_tasks_t *tasks)
{
	if (tasks->count)
		qsort(tasks->items, tasks->count, sizeof(lb_task_t), by_index);
}

const lb_task_t *lb_tasks_find(const lb_tasks_t *tasks, uint32_t index)
{
	lb_task_t key = {.index = index};
	size_t guess;

	if (!tasks->count)
		return NULL;
	/* Indices seldom have gaps. */
	guess = index - tasks->items[0].index;
	if (guess < tasks->count && tasks->items[guess].index == index)
		return &tasks->items[guess];
	return bsearch(&key, tasks->items, tasks->count, sizeof(key), by_index);
}

void lb_tasks_clear(lb_tasks_t *tasks)
{
	for (size_t i = 0; i < tasks->count; i++)
		free(tasks->items[i].name);
	free(tasks->items);
	*tasks = (lb_tasks_t){0};
}

/* Slurm lets brackets stand around a range, as squeue prints it. */
static bool take_number(const char **text, unsigned long *number)
{
	char *end;

	*text += strspn(*text, " [");
	if (!isdigit((unsigned char) **text))
		return false;
	*number = strtoul(*text, &end, 10);
	*text = end + (*end == ']');
	return *number <= MAX_INDEX;
}

static bool take_after(const char **text, char mark, unsigned long *number)
{
	if (**text != mark)
		return true;
	++*text;
	return take_number(text, number);
}

static bool mark_indices(const char *text, bool *marked)
{
	do {
		unsigned long first, last, step = 1, throttle;

		if (!take_number(&text, &first))
			return false;
		last = first;
		if (!take_after(&text, '-', &last) ||
		    !take_after(&text, ':', &step) ||
		    !take_after(&text, '%', &throttle) || last < first || !step)
			return false;
		text += *text == ']';
		for (; first <= last; first += step)
			marked[first] = true;
	} while (*text == ',' && *++text);
	return !*text;
}

int lb_tasks_parse_array(const char *spec, lb_tasks_t *tasks, lb_error_t *err)
{
	bool *marked = calloc(MAX_INDEX + 1, sizeof(*marked));
	lb_tasks_t found = {.has_indices = true};
	int rc = 0;

	if (!marked)
		return lb_fail(err, "out of memory");
	if (!mark_indices(spec, marked))
		rc = lb_fail(err,
			     "expected indices up to %d, like 0-9, 1,3,7 or "
			     "0-30:5%%2",
			     MAX_INDEX);
	for (uint32_t i = 0; i <= MAX_INDEX && !rc; i++)
		if (marked[i])
			rc = lb_tasks_add(&found, (lb_task_t){.index = i}, NULL,
					  err);
	free(marked);
	if (rc)
		lb_tasks_clear(&found);
	else
		*tasks = found;
	return rc;
}

char *lb_tasks_format_array(const lb_tasks_t *tasks)
{
	const lb_task_t *task = tasks->items;
	char *spec = NULL;
	size_t len;
	FILE *out = open_memstream(&spec, &len);

	if (!out)
		return NULL;
	for (size_t i = 0, last; i < tasks->count; i = last + 1) {
		uint32_t step = i + 1 < tasks->count
					? task[i + 1].index - task[i].index
					: 1;

		for (last = i; last + 1 < tasks->count &&
			       task[last + 1].index - task[last].index == step;)
			last++;
		if (step > 1 && last == i + 1)
			last = i;
		fprintf(out, "%s%u", i ? "," : "", task[i].index);
		if (last > i)
			fprintf(out, "-%u", task[last].index);
		if (last > i && step > 1)
			fprintf(out, ":%u", step);
	}
	if (!fclose(out))
		return spec;
	free(spec);
	return NULL;
}
