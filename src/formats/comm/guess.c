/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells a table of pair costs from one of work, for a file that may be either.
 */

#include "formats/cell.h"
#include "formats/comm/comm.h"
#include "formats/comm/layout.h"
#include "formats/work_file.h"

static bool has_header(const lb_sheet_t *sheet, size_t row, const char *names)
{
	for (size_t column = 0; column < lb_sheet_width(sheet, row); column++)
		if (lb_cell_is_named(lb_sheet_cell(sheet, row, column), names))
			return true;
	return false;
}

static bool heads_edges(const lb_sheet_t *sheet, size_t row)
{
	return has_header(sheet, row,
			  LB_COMM_FROM_NAMES " i u a row node1 rank1") &&
	       has_header(sheet, row,
			  LB_COMM_TO_NAMES " j v b col column node2 rank2") &&
	       !has_header(sheet, row, "work");
}

/* Work has two columns of numbers at most, unless a header picks one. */
static bool is_matrix(const char *text, bool has_many_numbers)
{
	const lb_tasks_t unknown = {0};
	lb_comm_layout_t layout;
	lb_sheet_t sheet;
	bool found;

	if (lb_sheet_parse(text, LB_MAX_WORK_ROWS, &sheet, NULL))
		return false;
	/* A matrix that is cut short should be reported as one. */
	if (lb_comm_find_layout(&sheet, &unknown, &layout, NULL))
		found = has_many_numbers;
	else
		found = layout.is_matrix &&
			(has_many_numbers ||
			 (layout.has_row_labels && layout.has_column_labels));
	lb_sheet_clear(&sheet);
	return found;
}

bool lb_comm_is_in_table(const char *text)
{
	bool has_edges = false, has_work = false, has_many_numbers = false,
	     is_wide = false;
	lb_sheet_t head;

	lb_sheet_sample(text, &head);
	for (size_t row = 0; row < head.row_count; row++) {
		size_t numbers = lb_sheet_count_numbers(&head, row);

		if (!numbers && row < LB_MAX_TITLE_ROWS) {
			has_edges |= heads_edges(&head, row);
			has_work |= lb_sheet_width(&head, row) > 1 &&
				    has_header(&head, row, LB_WORK_NAMES) &&
				    lb_sheet_count_numbers(&head, row + 1);
		}
		has_many_numbers |= numbers > 2;
		is_wide |= lb_sheet_width(&head, row) + LB_MAX_TITLE_ROWS >=
			   head.row_count;
	}
	lb_sheet_clear(&head);
	return has_edges ||
	       (is_wide && !has_work && is_matrix(text, has_many_numbers));
}
