/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pair costs as an edge list or a matrix. */

#include <stdlib.h>
#include <string.h>

#include "formats/cell.h"
#include "formats/comm/edges.h"
#include "formats/comm/readers.h"
#include "formats/comm/roster.h"
#include "formats/names.h"

/* Every edge, and a heading. */
#define MAX_ROWS (LB_MAX_EDGES + 100)

typedef struct {
	lb_sheet_t sheet;
	lb_comm_layout_t layout;
	const lb_tasks_t *tasks;
	bool by_name_only; /* a name like "3" is then no position */
	lb_vector_t names;
	lb_vector_t edges; /* directed, until they are merged */
	lb_number_style_t style;
	lb_error_t *err;
} reader_t;

static int list_task_names(reader_t *r)
{
	for (size_t i = 0; i < r->tasks->count; i++) {
		const lb_task_t *task = &r->tasks->items[i];

		if (lb_names_add(&r->names, task->name, task->index, r->err))
			return -1;
	}
	lb_names_sort(&r->names);
	return 0;
}

static int fail_task(const reader_t *r, size_t row, size_t column)
{
	const lb_tasks_t *tasks = r->tasks;
	lb_error_t cause;

	lb_fail(&cause,
		"is not the index or name of a task; the %zu indices go from "
		"%u to %u",
		tasks->count, tasks->items[0].index,
		tasks->items[tasks->count - 1].index);
	return lb_sheet_fail(&r->sheet, row, column, cause.text, r->err);
}

static int read_task(const reader_t *r, size_t row, size_t column,
		     uint32_t *index)
{
	const char *cell = lb_sheet_cell(&r->sheet, row, column);
	const lb_name_t *name;

	if (!r->by_name_only && lb_cell_index(cell, index) &&
	    lb_tasks_find(r->tasks, *index))
		return 0;
	name = lb_names_find(&r->names, cell);
	if (!name)
		return fail_task(r, row, column);
	if (lb_names_next(&r->names, name))
		return lb_sheet_fail(&r->sheet, row, column,
				     "names several tasks; use indices",
				     r->err);
	*index = name->index;
	return 0;
}

static int add_edge(reader_t *r, lb_pair_t edge, size_t row, size_t column)
{
	if (edge.a == edge.b)
		return 0;
	if (lb_sheet_value(&r->sheet, row, column, r->style, &edge.cost_sec,
			   r->err))
		return -1;
	return edge.cost_sec > 0 ? lb_edges_add(&r->edges, edge, r->err) : 0;
}

/* With commas between cells, 0,1,2,5 would be read as a cost of 2. */
static int check_edge_row(const reader_t *r, size_t row)
{
	const lb_sheet_t *sheet = &r->sheet;
	size_t first = r->layout.first_row, next = r->layout.cost + 1;

	if (sheet->separator != ',' || next == r->layout.from ||
	    (first && lb_sheet_width(sheet, first - 1) > next) ||
	    !lb_cell_is_number(lb_sheet_cell(sheet, row, next)))
		return 0;
	return lb_sheet_fail(sheet, row, next,
			     "has no column; if its comma is part of a "
			     "number, write that like 1234.5",
			     r->err);
}

static int read_edges(reader_t *r)
{
	const lb_comm_layout_t *at = &r->layout;

	for (size_t row = at->first_row; row < r->sheet.row_count; row++)
		lb_sheet_learn(&r->sheet, row, at->cost, &r->style);
	for (size_t row = at->first_row; row < r->sheet.row_count; row++) {
		lb_pair_t edge = {0};

		if (check_edge_row(r, row) ||
		    read_task(r, row, at->from, &edge.a) ||
		    read_task(r, row, at->to, &edge.b) ||
		    add_edge(r, edge, row, at->cost))
			return -1;
	}
	return 0;
}

static size_t matrix_size(const reader_t *r)
{
	return r->sheet.row_count - r->layout.first_row;
}

/* Labels that name no task we know become the tasks' names, in order. */
static int adopt_labels(reader_t *r)
{
	const lb_comm_layout_t *at = &r->layout;
	size_t size = matrix_size(r);
	bool labelled = at->has_row_labels || at->has_column_labels;

	for (size_t i = 0; labelled && i < size; i++) {
		lb_place_t p = lb_comm_label_at(at, at->has_row_labels, i);
		const char *label = lb_sheet_cell(&r->sheet, p.row, p.column);

		if (lb_cell_is_number(label) || lb_names_find(&r->names, label))
			return 0;
	}
	if (size != r->tasks->count)
		return lb_fail(r->err,
			       "the matrix has %zu rows, but there are %zu "
			       "tasks; give it a row and a column for each",
			       size, r->tasks->count);
	r->names.count = 0;
	for (size_t i = 0; labelled && i < size; i++) {
		lb_place_t p = lb_comm_label_at(at, at->has_row_labels, i);

		if (lb_names_add(&r->names,
				 lb_sheet_cell(&r->sheet, p.row, p.column),
				 r->tasks->items[i].index, r->err))
			return -1;
	}
	lb_names_sort(&r->names);
	return 0;
}

/* The tasks along one side. A side without labels follows the other. */
static int read_side(const reader_t *r, bool of_row, uint32_t *indices)
{
	const lb_comm_layout_t *at = &r->layout;

	if (!(of_row ? at->has_row_labels : at->has_column_labels))
		of_row = !of_row;
	for (size_t i = 0; i < matrix_size(r); i++) {
		lb_place_t p = lb_comm_label_at(at, of_row, i);

		if (!at->has_row_labels && !at->has_column_labels)
			indices[i] = r->tasks->items[i].index;
		else if (read_task(r, p.row, p.column, &indices[i]))
			return -1;
	}
	return 0;
}

static int read_matrix_row(reader_t *r, size_t row, uint32_t from,
			   const uint32_t *to)
{
	size_t first = r->layout.first_column;

	for (size_t c = first; c < lb_sheet_width(&r->sheet, row); c++) {
		const char *cell = lb_sheet_cell(&r->sheet, row, c);
		bool is_beyond = c - first >= matrix_size(r);

		if (!*cell || !strcmp(cell, "-") ||
		    (is_beyond && !lb_cell_is_number(cell)))
			continue;
		if (is_beyond)
			return lb_sheet_fail(&r->sheet, row, c,
					     "lies beyond the matrix's last "
					     "column",
					     r->err);
		if (add_edge(r, (lb_pair_t){from, to[c - first], 0}, row, c))
			return -1;
	}
	return 0;
}

/* Cells may be left out, but hardly in the last row alone. */
static int check_last_row(const reader_t *r)
{
	const lb_sheet_t *sheet = &r->sheet;
	size_t last = sheet->row_count - 1, size = matrix_size(r);
	size_t full = r->layout.first_column + size;

	if (size < 3 || lb_sheet_written_width(sheet, last) + 1 >= full)
		return 0;
	for (size_t row = r->layout.first_row; row < last; row++)
		if (lb_sheet_written_width(sheet, row) < full)
			return 0;
	return lb_fail(r->err,
		       "line %zu: the last row stops short of its %zu values; "
		       "is the file cut off?",
		       lb_sheet_line(sheet, last), size);
}

static int read_matrix(reader_t *r)
{
	size_t size = matrix_size(r), top = r->layout.first_row;
	uint32_t *sides;
	int rc;

	if (check_last_row(r) || adopt_labels(r))
		return -1;
	sides = calloc(2 * size, sizeof(*sides));
	if (!sides)
		return lb_fail(r->err, "out of memory");
	for (size_t row = top; row < r->sheet.row_count; row++)
		for (size_t c = r->layout.first_column;
		     c < lb_sheet_width(&r->sheet, row); c++)
			lb_sheet_learn(&r->sheet, row, c, &r->style);
	rc = read_side(r, true, sides) || read_side(r, false, sides + size);
	for (size_t i = 0; i < size && !rc; i++)
		rc = read_matrix_row(r, top + i, sides[i], sides + size);
	free(sides);
	return rc ? -1 : 0;
}

static int read_file(reader_t *r, const char *text, lb_tasks_t *tasks)
{
	if (lb_sheet_parse(text, MAX_ROWS, &r->sheet, r->err) ||
	    lb_comm_find_layout(&r->sheet, tasks, &r->layout, r->err))
		return -1;
	if (!tasks->count) {
		if (lb_comm_list_tasks(&r->sheet, &r->layout, tasks, r->err))
			return -1;
		r->by_name_only = !tasks->has_indices;
	}
	if (list_task_names(r))
		return -1;
	return r->layout.is_matrix ? read_matrix(r) : read_edges(r);
}

int lb_comm_read_table(const char *text, lb_tasks_t *tasks, lb_comm_t *comm,
		       lb_error_t *err)
{
	reader_t r = {.tasks = tasks, .err = err};
	int rc = read_file(&r, text, tasks);

	lb_sheet_clear(&r.sheet);
	free(r.names.items);
	comm->pairs = r.edges;
	return rc ? rc : lb_edges_merge(&comm->pairs, err);
}
