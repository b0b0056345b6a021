/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/comm_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/cell.h"
#include "formats/comm_layout.h"

typedef struct {
	const char *name;
	uint32_t index;
} name_t;

typedef struct {
	lb_sheet_t sheet;
	lb_comm_layout_t layout;
	const lb_tasks_t *tasks;
	lb_vector_t names; /* sorted */
	lb_vector_t edges; /* directed, until they are merged */
	lb_number_style_t style;
	lb_error_t *err;
} reader_t;

static int by_name(const void *a, const void *b)
{
	return strcmp(((const name_t *) a)->name, ((const name_t *) b)->name);
}

static int add_name(reader_t *r, const char *text, uint32_t index)
{
	name_t *name = lb_vector_grow(&r->names, 1, sizeof(*name), r->err);

	if (name)
		*name = (name_t){text, index};
	return name ? 0 : -1;
}

static void sort_names(reader_t *r)
{
	if (r->names.count)
		qsort(r->names.items, r->names.count, sizeof(name_t), by_name);
}

static const name_t *find_name(const reader_t *r, const char *text)
{
	name_t key = {.name = text};

	if (!r->names.count)
		return NULL;
	return bsearch(&key, r->names.items, r->names.count, sizeof(key),
		       by_name);
}

static int list_task_names(reader_t *r)
{
	for (size_t i = 0; i < r->tasks->count; i++) {
		const lb_task_t *task = &r->tasks->items[i];

		if (task->name && add_name(r, task->name, task->index))
			return -1;
	}
	sort_names(r);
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
	const name_t *first = r->names.items, *name;

	if (lb_cell_index(cell, index) && lb_tasks_find(r->tasks, *index))
		return 0;
	name = find_name(r, cell);
	if (!name)
		return fail_task(r, row, column);
	if ((name > first && !by_name(name - 1, name)) ||
	    (name + 1 < first + r->names.count && !by_name(name + 1, name)))
		return lb_sheet_fail(&r->sheet, row, column,
				     "names several tasks; use indices",
				     r->err);
	*index = name->index;
	return 0;
}

static int add_edge(reader_t *r, lb_pair_t edge, size_t row, size_t column)
{
	lb_pair_t *added;

	if (edge.a == edge.b)
		return 0;
	if (lb_sheet_value(&r->sheet, row, column, r->style, &edge.cost_sec,
			   r->err))
		return -1;
	if (edge.cost_sec == 0)
		return 0;
	if (r->edges.count == LB_MAX_PAIRS)
		return lb_fail(r->err, "more than the limit of %d costs",
			       LB_MAX_PAIRS);
	added = lb_vector_grow(&r->edges, 1, sizeof(edge), r->err);
	if (added)
		*added = edge;
	return added ? 0 : -1;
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

typedef struct {
	size_t row, column;
} place_t;

static place_t label_at(const reader_t *r, bool of_row, size_t i)
{
	const lb_comm_layout_t *at = &r->layout;

	if (of_row)
		return (place_t){at->first_row + i, at->first_column - 1};
	return (place_t){at->label_row, at->first_label + i};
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
		place_t p = label_at(r, at->has_row_labels, i);
		const char *label = lb_sheet_cell(&r->sheet, p.row, p.column);

		if (lb_cell_is_number(label) || find_name(r, label))
			return 0;
	}
	if (size != r->tasks->count)
		return lb_fail(r->err,
			       "the matrix has %zu rows, but there are %zu "
			       "tasks; give it a row and a column for each",
			       size, r->tasks->count);
	r->names.count = 0;
	for (size_t i = 0; labelled && i < size; i++) {
		place_t p = label_at(r, at->has_row_labels, i);

		if (add_name(r, lb_sheet_cell(&r->sheet, p.row, p.column),
			     r->tasks->items[i].index))
			return -1;
	}
	sort_names(r);
	return 0;
}

/* The tasks along one side. A side without labels follows the other. */
static int read_side(const reader_t *r, bool of_row, uint32_t *indices)
{
	const lb_comm_layout_t *at = &r->layout;

	if (!(of_row ? at->has_row_labels : at->has_column_labels))
		of_row = !of_row;
	for (size_t i = 0; i < matrix_size(r); i++) {
		place_t p = label_at(r, of_row, i);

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

static int read_matrix(reader_t *r)
{
	size_t size = matrix_size(r), top = r->layout.first_row;
	uint32_t *sides;
	int rc;

	if (adopt_labels(r))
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

static uint64_t pair_key(const lb_pair_t *edge)
{
	return edge->a < edge->b ? (uint64_t) edge->a << 32 | edge->b
				 : (uint64_t) edge->b << 32 | edge->a;
}

static int by_pair(const void *a, const void *b)
{
	return (pair_key(a) > pair_key(b)) - (pair_key(a) < pair_key(b));
}

/*
 * A pair costs its larger direction, so that a symmetric matrix, one triangle
 * of it and a list in one or both directions all mean the same.
 */
static void merge_edges(lb_vector_t *list)
{
	lb_pair_t *edges = list->items;
	size_t kept = 0;

	if (list->count)
		qsort(edges, list->count, sizeof(*edges), by_pair);
	for (size_t i = 0; i < list->count;) {
		uint64_t key = pair_key(&edges[i]);
		double sums[2] = {0, 0};

		for (; i < list->count && pair_key(&edges[i]) == key; i++)
			sums[edges[i].a < edges[i].b] += edges[i].cost_sec;
		edges[kept++] = (lb_pair_t){key >> 32, (uint32_t) key,
					    fmax(sums[0], sums[1])};
	}
	list->count = kept;
}

static int read_file(reader_t *r, const char *text)
{
	if (lb_sheet_parse(text, &r->sheet, r->err) || list_task_names(r) ||
	    lb_comm_find_layout(&r->sheet, r->tasks, &r->layout, r->err))
		return -1;
	return r->layout.is_matrix ? read_matrix(r) : read_edges(r);
}

int lb_comm_parse(const char *text, const lb_tasks_t *tasks, lb_vector_t *pairs,
		  lb_error_t *err)
{
	reader_t r = {.tasks = tasks, .err = err};
	int rc = read_file(&r, text);

	lb_sheet_clear(&r.sheet);
	free(r.names.items);
	if (rc) {
		free(r.edges.items);
		return -1;
	}
	merge_edges(&r.edges);
	*pairs = r.edges;
	return 0;
}
