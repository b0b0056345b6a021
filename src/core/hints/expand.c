/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applies parsed hints to the indices of one array. */

#include "core/hints/hints.h"

#include <stdlib.h>

#include "core/hints/entries.h"

typedef struct {
	const uint32_t *indices;
	uint32_t count;
} array_t;

/* A pair of tasks, and the entry that named it. */
typedef struct {
	uint32_t a, b, entry;
} mention_t;

typedef struct {
	mention_t *items;
	size_t count;
	uint32_t entry;
} mentions_t;

/* The first task whose index is not below index. */
static uint32_t task_from(array_t array, uint64_t index)
{
	uint32_t low = 0, high = array.count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (array.indices[middle] < index)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool has_index(array_t array, uint32_t index)
{
	uint32_t task = task_from(array, index);

	return task < array.count && array.indices[task] == index;
}

/* next[task] is task while it has no work, and otherwise leads further on. */
static uint32_t next_unset(uint32_t *next, uint32_t task)
{
	while (next[task] != task) {
		next[task] = next[next[task]];
		task = next[task];
	}
	return task;
}

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *) left, b = *(const double *) right;

	return (a > b) - (a < b);
}

static double median(double *values, uint32_t count)
{
	qsort(values, count, sizeof(*values), compare_doubles);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/*
 * Goes from the last entry to the first and sets each task once, so overlaps
 * cost nothing. given is scratch space. Returns whether any task was named.
 */
static bool fill_work(const entries_t *entries, array_t array, uint32_t *next,
		      double *given, double *work)
{
	uint32_t given_count = 0;
	double usual;

	for (size_t task = 0; task <= array.count; task++)
		next[task] = (uint32_t) task;
	for (size_t i = entries->count; i--;) {
		const entry_t *entry = &entries->items[i];
		uint32_t task = task_from(array, entry->a);
		uint32_t end = task_from(array, (uint64_t) entry->b + 1);

		while ((task = next_unset(next, task)) < end) {
			work[task] = given[given_count++] = entry->value;
			next[task] = task + 1;
		}
	}
	if (!given_count || given_count == array.count)
		return given_count > 0;
	usual = median(given, given_count);
	for (uint32_t task = 0; task < array.count; task++)
		if (next[task] == task)
			work[task] = usual;
	return true;
}

static int expand_work(const entries_t *entries, array_t array,
		       lb_hint_table_t *table)
{
	uint32_t *next = calloc((size_t) array.count + 1, sizeof(*next));
	double *given = calloc(array.count, sizeof(*given));
	double *work = calloc(array.count, sizeof(*work));
	int rc = next && given && work ? 0 : -1;

	if (!rc && fill_work(entries, array, next, given, work))
		table->work = work;
	else
		free(work);
	free(given);
	free(next);
	return rc;
}

static uint64_t all_pairs(uint64_t tasks)
{
	return tasks ? tasks * (tasks - 1) / 2 : 0;
}

/* How many pairs mention_entry() gives. */
static uint64_t count_entry(const entry_t *entry, array_t array)
{
	uint64_t tasks = array.count, size = entry->a;

	if (tasks < 2)
		return 0;
	switch (entry->shape) {
	case SHAPE_RING:
		return tasks > 2 ? tasks : 1;
	case SHAPE_CHAIN:
		return tasks - 1;
	case SHAPE_GRID:
		return tasks - (tasks + size - 1) / size +
		       (tasks > size ? tasks - size : 0);
	case SHAPE_GROUPS:
		return tasks / size * all_pairs(size) + all_pairs(tasks % size);
	default:
		return has_index(array, entry->a) && has_index(array, entry->b);
	}
}

static int count_pairs(const entries_t *entries, array_t array,
		       size_t max_pairs, size_t *total, lb_error_t *err)
{
	*total = 0;
	for (size_t i = 0; i < entries->count; i++) {
		uint64_t count = count_entry(&entries->items[i], array);

		if (count > max_pairs - *total)
			return lb_fail(
				err,
				"comm: names more than %zu pairs among %u "
				"tasks: use smaller groups or fewer pairs",
				max_pairs, array.count);
		*total += count;
	}
	return 0;
}

static void mention(mentions_t *mentions, uint32_t a, uint32_t b)
{
	mentions->items[mentions->count++] =
		(mention_t){a < b ? a : b, a < b ? b : a, mentions->entry};
}

static void mention_grid(mentions_t *mentions, uint32_t tasks, uint32_t width)
{
	for (uint32_t task = 1; task < tasks; task++) {
		if (task % width)
			mention(mentions, task - 1, task);
		if (task >= width)
			mention(mentions, task - width, task);
	}
}

static void mention_groups(mentions_t *mentions, uint32_t tasks, uint32_t size)
{
	for (uint32_t b = 1; b < tasks; b++)
		for (uint32_t a = b - b % size; a < b; a++)
			mention(mentions, a, b);
}

static void mention_entry(mentions_t *mentions, const entry_t *entry,
			  array_t array)
{
	switch (entry->shape) {
	case SHAPE_RING:
	case SHAPE_CHAIN:
		mention_grid(mentions, array.count, array.count);
		if (entry->shape == SHAPE_RING && array.count > 2)
			mention(mentions, 0, array.count - 1);
		break;
	case SHAPE_GRID:
		mention_grid(mentions, array.count, entry->a);
		break;
	case SHAPE_GROUPS:
		mention_groups(mentions, array.count, entry->a);
		break;
	default:
		mention(mentions, task_from(array, entry->a),
			task_from(array, entry->b));
	}
}

/* By pair, the latest entry first. */
static int compare_mentions(const void *left, const void *right)
{
	const mention_t *x = left, *y = right;

	if (x->a != y->a)
		return x->a < y->a ? -1 : 1;
	if (x->b != y->b)
		return x->b < y->b ? -1 : 1;
	return (x->entry < y->entry) - (x->entry > y->entry);
}

static void keep_latest(mentions_t *mentions, const entries_t *entries,
			lb_hint_table_t *table)
{
	mention_t *items = mentions->items;

	qsort(items, mentions->count, sizeof(*items), compare_mentions);
	for (size_t i = 0; i < mentions->count; i++) {
		lb_pair_t pair = {items[i].a, items[i].b,
				  entries->items[items[i].entry].value};

		if (i && items[i - 1].a == pair.a && items[i - 1].b == pair.b)
			continue;
		if (pair.cost_sec > 0)
			table->pairs[table->pair_count++] = pair;
	}
}

static int expand_pairs(const entries_t *entries, array_t array, size_t total,
			lb_hint_table_t *table)
{
	mentions_t mentions = {.items = calloc(total, sizeof(mention_t))};

	table->pairs = calloc(total, sizeof(*table->pairs));
	if (!mentions.items || !table->pairs) {
		free(mentions.items);
		return -1;
	}
	for (; mentions.entry < entries->count; mentions.entry++) {
		const entry_t *entry = &entries->items[mentions.entry];

		if (count_entry(entry, array))
			mention_entry(&mentions, entry, array);
	}
	keep_latest(&mentions, entries, table);
	free(mentions.items);
	return 0;
}

int lb_hints_check_pairs(const lb_hints_t *hints, const uint32_t *indices,
			 uint32_t count, size_t max_pairs, lb_error_t *err)
{
	size_t total;

	return count_pairs(&hints->comm, (array_t){indices, count}, max_pairs,
			   &total, err);
}

int lb_hints_expand(const lb_hints_t *hints, const uint32_t *indices,
		    uint32_t count, size_t max_pairs, lb_hint_table_t *table,
		    lb_error_t *err)
{
	array_t array = {indices, count};
	lb_hint_table_t built = {0};
	size_t total;

	if (count_pairs(&hints->comm, array, max_pairs, &total, err))
		return -1;
	if ((count && hints->work.count &&
	     expand_work(&hints->work, array, &built)) ||
	    (total && expand_pairs(&hints->comm, array, total, &built))) {
		lb_hint_table_clear(&built);
		return lb_fail(err, "out of memory for hints");
	}
	*table = built;
	return 0;
}

void lb_hint_table_clear(lb_hint_table_t *table)
{
	if (!table)
		return;
	free(table->work);
	free(table->pairs);
	*table = (lb_hint_table_t){0};
}
