/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/comm/roster.h"

#include <linkhash.h>
#include <string.h>

#include "formats/cell.h"

#define FIRST_CAPACITY 64

typedef struct {
	const lb_sheet_t *sheet;
	lb_tasks_t *tasks;
	struct lh_table *seen; /* the labels, as the keys of json-c's table */
	lb_error_t *err;
} roster_t;

/* The first label decides between indices and names. */
static int add_label(roster_t *r, size_t row, size_t column)
{
	const char *label = lb_sheet_cell(r->sheet, row, column);
	lb_tasks_t *tasks = r->tasks;
	lb_task_t task = {.index = tasks->count, .work = 1};

	if (lh_table_lookup_entry(r->seen, label))
		return 0;
	if (!tasks->count)
		tasks->has_indices = lb_cell_is_number(label);
	if (tasks->has_indices && !lb_cell_index(label, &task.index))
		return lb_sheet_fail(
			r->sheet, row, column,
			"is not a task's index (a whole number of 0 or more)",
			r->err);
	if (!*label || !strcmp(label, "-"))
		return lb_sheet_fail(r->sheet, row, column, "names no task",
				     r->err);
	if (lh_table_insert(r->seen, label, NULL))
		return lb_fail(r->err, "out of memory");
	return lb_tasks_add(tasks, task, tasks->has_indices ? NULL : label,
			    r->err);
}

static int list_ends(roster_t *r, const lb_comm_layout_t *layout)
{
	for (size_t row = layout->first_row; row < r->sheet->row_count; row++)
		if (add_label(r, row, layout->from) ||
		    add_label(r, row, layout->to))
			return -1;
	if (!r->tasks->count)
		return lb_fail(r->err,
			       "the list has no edges, so it names no tasks");
	return 0;
}

static int list_rows(roster_t *r, const lb_comm_layout_t *layout)
{
	bool has_labels = layout->has_row_labels || layout->has_column_labels;

	for (size_t i = 0; layout->first_row + i < r->sheet->row_count; i++) {
		lb_place_t p =
			lb_comm_label_at(layout, layout->has_row_labels, i);

		if (has_labels
			    ? add_label(r, p.row, p.column)
			    : lb_tasks_add(r->tasks,
					   (lb_task_t){.index = i, .work = 1},
					   NULL, r->err))
			return -1;
		if (r->tasks->count == i)
			return lb_sheet_fail(r->sheet, p.row, p.column,
					     "is the label of two tasks",
					     r->err);
	}
	return 0;
}

/* 7 and 07 are one task. */
static void merge_spellings(lb_tasks_t *tasks)
{
	size_t kept = 0;

	lb_tasks_sort(tasks);
	for (size_t i = 0; i < tasks->count; i++)
		if (!kept ||
		    tasks->items[kept - 1].index != tasks->items[i].index)
			tasks->items[kept++] = tasks->items[i];
	tasks->count = kept;
}

int lb_comm_list_tasks(const lb_sheet_t *sheet, const lb_comm_layout_t *layout,
		       lb_tasks_t *tasks, lb_error_t *err)
{
	roster_t r = {sheet, tasks, lh_kchar_table_new(FIRST_CAPACITY, NULL),
		      err};
	int rc;

	if (!r.seen)
		return lb_fail(err, "out of memory");
	rc = layout->is_matrix ? list_rows(&r, layout) : list_ends(&r, layout);
	lh_table_free(r.seen);
	if (tasks->has_indices)
		merge_spellings(tasks);
	return rc;
}
