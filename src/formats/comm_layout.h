/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells an edge list from a matrix, and finds where its parts lie. */

#ifndef LBHOA_FORMATS_COMM_LAYOUT_H
#define LBHOA_FORMATS_COMM_LAYOUT_H

#include "formats/sheet.h"
#include "formats/tasks.h"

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

/* Drops the remarks among the values from sheet. */
int lb_comm_find_layout(lb_sheet_t *sheet, const lb_tasks_t *tasks,
			lb_comm_layout_t *layout, lb_error_t *err);

#endif
