/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells an edge list from a matrix, and finds where its parts lie. */

#ifndef LBHOA_FORMATS_COMM_LAYOUT_H
#define LBHOA_FORMATS_COMM_LAYOUT_H

#include "formats/sheet.h"
#include "formats/tasks.h"

#define LB_COMM_FROM_NAMES "from source src sender task1 taska index1 fromtask"
#define LB_COMM_TO_NAMES                                                       \
	"to target dst dest destination receiver task2 taskb index2 totask"

typedef struct {
	bool is_matrix;
	size_t first_row; /* of the values, which go on to the sheet's end */

	/* The columns of an edge list. */
	size_t from, to, cost;

	/* A matrix has a column for each task, from first_column on. */
	size_t first_column;
	bool has_row_labels; /* just before first_column */
	bool has_column_labels;
	size_t label_row, first_label;
} lb_comm_layout_t;

typedef struct {
	size_t row, column;
} lb_place_t;

/* Where a matrix has the label of its row or column i. */
lb_place_t lb_comm_label_at(const lb_comm_layout_t *layout, bool of_row,
			    size_t i);

/*
 * Drops the remarks among the values from sheet. tasks is empty if only the
 * table can tell them.
 */
int lb_comm_find_layout(lb_sheet_t *sheet, const lb_tasks_t *tasks,
			lb_comm_layout_t *layout, lb_error_t *err);

#endif
