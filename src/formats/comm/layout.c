/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/comm/layout.h"

#include <string.h>

#include "formats/cell.h"

#define NONE SIZE_MAX

#define COST_NAMES "cost comm weight value seconds secs sec time bytes"

/* The smallest box around the rows from top on. */
typedef struct {
	size_t top, left, rows, columns;
} box_t;

static size_t first_filled(const lb_sheet_t *sheet, size_t row)
{
	size_t column = 0;

	while (column < lb_sheet_width(sheet, row) &&
	       !*lb_sheet_cell(sheet, row, column))
		column++;
	return column;
}

static box_t box_from(const lb_sheet_t *sheet, size_t top)
{
	size_t left = NONE, right = 0;

	if (top >= sheet->row_count)
		return (box_t){.top = top};
	for (size_t row = top; row < sheet->row_count; row++) {
		if (first_filled(sheet, row) < left)
			left = first_filled(sheet, row);
		if (lb_sheet_width(sheet, row) > right)
			right = lb_sheet_width(sheet, row);
	}
	return (box_t){top, left, sheet->row_count - top, right - left};
}

/* A header with a cost column, or with both ends, makes an edge list. */
static bool read_edge_header(const lb_sheet_t *sheet, size_t row,
			     lb_comm_layout_t *layout)
{
	size_t from = NONE, to = NONE, cost = NONE, other[2] = {NONE, NONE};
	size_t others = 0;

	for (size_t c = 0; c < lb_sheet_width(sheet, row); c++) {
		const char *cell = lb_sheet_cell(sheet, row, c);

		if (from == NONE && lb_cell_is_named(cell, LB_COMM_FROM_NAMES))
			from = c;
		else if (to == NONE && lb_cell_is_named(cell, LB_COMM_TO_NAMES))
			to = c;
		else if (lb_cell_is_named(cell, "cost") ||
			 (cost == NONE && lb_cell_is_named(cell, COST_NAMES)))
			cost = c;
		else if (*cell && others++ < 2)
			other[others - 1] = c;
	}
	if (from != NONE && to != NONE && cost == NONE && others == 1)
		cost = other[0];
	if (from == NONE && to == NONE && others >= 2) {
		from = other[0];
		to = other[1];
	}
	*layout = (lb_comm_layout_t){
		.first_row = row + 1, .from = from, .to = to, .cost = cost};
	return from != NONE && to != NONE && cost != NONE &&
	       !lb_sheet_count_numbers(sheet, row);
}

/* A dash is an empty cell of a matrix. */
static bool may_be_label(const char *cell)
{
	return strcmp(cell, "-") != 0;
}

static bool starts_a_row(const lb_sheet_t *sheet, box_t box, const char *label)
{
	for (size_t row = box.top; row < sheet->row_count; row++)
		if (!strcmp(lb_sheet_cell(sheet, row, box.left), label))
			return may_be_label(label);
	return false;
}

static bool is_number_at(const lb_sheet_t *sheet, size_t row, size_t column)
{
	return lb_cell_is_number(lb_sheet_cell(sheet, row, column));
}

/* Whether cells list the tasks' indices; if those are unknown, from 0 or 1. */
static bool lists_indices(const lb_sheet_t *sheet, size_t row, size_t left,
			  size_t count, const lb_tasks_t *tasks)
{
	size_t first = !strcmp(lb_sheet_cell(sheet, row, left), "1");
	uint32_t index;

	for (size_t c = 0; c < count; c++)
		if (!lb_cell_index(lb_sheet_cell(sheet, row, left + c),
				   &index) ||
		    index != (tasks->count ? tasks->items[c].index : first + c))
			return false;
	return true;
}

static bool has_size(const lb_tasks_t *tasks, size_t size)
{
	return !tasks->count || size == tasks->count;
}

/*
 * Labels are names or indices. A lone one before a number is the end of an
 * edge: a,b,5 above b,c,7 is no matrix.
 */
static bool could_be_labels(const lb_sheet_t *sheet, size_t row, size_t first,
			    size_t count)
{
	uint32_t index;

	for (size_t c = first; c < lb_sheet_width(sheet, row); c++) {
		const char *cell = lb_sheet_cell(sheet, row, c);

		if (lb_cell_is_number(cell) &&
		    (c < first + count ? !lb_cell_index(cell, &index)
				       : count == 1))
			return false;
	}
	return true;
}

/* Whether row holds the labels that the rows below it start with. */
static bool read_labelled_matrix(const lb_sheet_t *sheet, size_t row,
				 const lb_tasks_t *tasks,
				 lb_comm_layout_t *layout)
{
	box_t below = box_from(sheet, row + 1);
	size_t width = lb_sheet_width(sheet, row);
	/* R leaves out the corner. */
	bool has_corner = width > below.left + below.rows;
	size_t first = below.left + has_corner;

	if (!below.rows || width < first + below.rows ||
	    (has_corner ? is_number_at(sheet, row, below.left)
			: below.columns <= below.rows))
		return false;
	if (!could_be_labels(sheet, row, first, below.rows))
		return false;
	/* A symmetric matrix with a blank diagonal only looks labelled. */
	if ((tasks->count
		     ? below.rows + 1 == tasks->count
		     : !lists_indices(sheet, row, first, below.rows, tasks)) &&
	    is_number_at(sheet, row, first) &&
	    !is_number_at(sheet, row + 1, below.left + 1))
		return false;
	*layout = (lb_comm_layout_t){.is_matrix = true,
				     .first_row = row + 1,
				     .first_column = below.left + 1,
				     .has_row_labels = true,
				     .has_column_labels = true,
				     .label_row = row,
				     .first_label = first};
	return starts_a_row(sheet, below, lb_sheet_cell(sheet, row, first)) &&
	       starts_a_row(sheet, below,
			    lb_sheet_cell(sheet, row, first + below.rows - 1));
}

static bool is_task(const lb_sheet_t *sheet, size_t row, size_t column,
		    const lb_tasks_t *tasks, uint32_t *index)
{
	return lb_cell_index(lb_sheet_cell(sheet, row, column), index) &&
	       (!tasks->count || lb_tasks_find(tasks, *index));
}

static bool could_be_edges(const lb_sheet_t *sheet, box_t box,
			   const lb_tasks_t *tasks)
{
	uint32_t a, b;

	for (size_t row = box.top; row < sheet->row_count; row++)
		if (!is_task(sheet, row, box.left, tasks, &a) ||
		    !is_task(sheet, row, box.left + 1, tasks, &b) || a == b)
			return false;
	return true;
}

/* A square of numbers, with labels on one side at most. */
static bool read_plain_matrix(const lb_sheet_t *sheet, box_t box,
			      const lb_tasks_t *tasks, lb_comm_layout_t *layout)
{
	const char *corner = lb_sheet_cell(sheet, box.top, box.left);
	const char *next = lb_sheet_cell(sheet, box.top, box.left + 1);
	bool named = *corner && may_be_label(corner) &&
		     !lb_cell_is_number(corner) &&
		     !is_number_at(sheet, box.top + 1, box.left);

	*layout = (lb_comm_layout_t){.is_matrix = true,
				     .first_row = box.top,
				     .first_column = box.left,
				     .first_label = box.left};
	if (named) {
		layout->has_row_labels = true;
		layout->first_column++;
		return box.columns == box.rows + 1 &&
		       (!*next || lb_cell_is_number(next));
	}
	if (has_size(tasks, box.columns) && box.rows == box.columns + 1 &&
	    lists_indices(sheet, box.top, box.left, box.columns, tasks)) {
		layout->has_column_labels = true;
		layout->label_row = box.top;
		layout->first_row++;
		return true;
	}
	if (box.top &&
	    lb_sheet_width(sheet, box.top - 1) == box.left + box.columns) {
		layout->has_column_labels = true;
		layout->label_row = box.top - 1;
	}
	return box.rows == box.columns;
}

static bool is_triangle(const lb_sheet_t *sheet, box_t box)
{
	return !*lb_sheet_cell(sheet, box.top + box.rows - 1, box.left) ||
	       !*lb_sheet_cell(sheet, box.top, box.left + box.columns - 1);
}

static bool lacks_diagonal(const lb_sheet_t *sheet, box_t box,
			   const lb_tasks_t *tasks)
{
	if (!is_triangle(sheet, box))
		return false;
	if (tasks->count)
		return box.rows + 1 == tasks->count;
	for (size_t i = 0; box.rows == box.columns && i < box.rows; i++) {
		const char *cell =
			lb_sheet_cell(sheet, box.top + i, box.left + i);

		if (lb_cell_number(cell, '.') > 0 ||
		    lb_cell_number(cell, ',') > 0)
			return true;
	}
	return false;
}

static int fail_shape(const lb_sheet_t *sheet, box_t box, lb_error_t *err)
{
	return lb_fail(err,
		       "line %zu on: %zu row%s of up to %zu column%s; expected "
		       "an edge list (from,to,cost) or a square matrix",
		       lb_sheet_line(sheet, box.top), box.rows,
		       box.rows == 1 ? "" : "s", box.columns,
		       box.columns == 1 ? "" : "s");
}

static int read_unheaded(const lb_sheet_t *sheet, box_t box,
			 const lb_tasks_t *tasks, lb_comm_layout_t *layout,
			 lb_error_t *err)
{
	bool matrix = read_plain_matrix(sheet, box, tasks, layout);
	bool fits = has_size(tasks, sheet->row_count - layout->first_row);
	/* Notes may follow an edge, but no more numbers. */
	bool edges = box.columns >= 3 &&
		     lb_sheet_count_numbers(sheet, box.top) <= 3 &&
		     *lb_sheet_cell(sheet, box.top, box.left) &&
		     !is_number_at(sheet, box.top, box.left + 3);

	if (matrix && fits && edges && could_be_edges(sheet, box, tasks))
		return lb_fail(err,
			       "this may be an edge list or a matrix; add the "
			       "header \"from,to,cost\" to a list, or the "
			       "indices above and beside a matrix");
	if (matrix && lacks_diagonal(sheet, box, tasks))
		return lb_fail(err, "the matrix is a triangle without its "
				    "diagonal; put 0 in each cell of that");
	if (matrix && (fits || !edges))
		return 0;
	if (!edges)
		return fail_shape(sheet, box, err);
	*layout = (lb_comm_layout_t){.first_row = box.top,
				     .from = box.left,
				     .to = box.left + 1,
				     .cost = box.left + 2};
	return 0;
}

lb_place_t lb_comm_label_at(const lb_comm_layout_t *layout, bool of_row,
			    size_t i)
{
	if (of_row)
		return (lb_place_t){layout->first_row + i,
				    layout->first_column - 1};
	return (lb_place_t){layout->label_row, layout->first_label + i};
}

int lb_comm_find_layout(lb_sheet_t *sheet, const lb_tasks_t *tasks,
			lb_comm_layout_t *layout, lb_error_t *err)
{
	size_t top = lb_sheet_find_numbers(sheet, 0);

	lb_sheet_drop_remarks(sheet, top);
	for (size_t row = 0; row < sheet->row_count && row < LB_MAX_TITLE_ROWS;
	     row++)
		if (row + 1 + lb_sheet_width(sheet, row) >= sheet->row_count &&
		    read_labelled_matrix(sheet, row, tasks, layout))
			return 0;
	for (size_t row = 0; row < sheet->row_count && row < LB_MAX_TITLE_ROWS;
	     row++)
		if (read_edge_header(sheet, row, layout))
			return 0;
	if (top == sheet->row_count)
		return lb_fail(err, "no numbers found; expected an edge list "
				    "(from,to,cost) or a square matrix");
	return read_unheaded(sheet, box_from(sheet, top), tasks, layout, err);
}
