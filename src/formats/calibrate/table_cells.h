/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cells of a table of slowdowns, for table.c, which finds its layout. */

#ifndef LBHOA_FORMATS_CALIBRATE_TABLE_CELLS_H
#define LBHOA_FORMATS_CALIBRATE_TABLE_CELLS_H

#include "core/calibrate/series.h"
#include "formats/cell.h"
#include "formats/sheet.h"

/* One byte longer than a series takes, so that no name is cut unnoticed. */
typedef struct {
	char text[LB_SERIES_NAME_BYTES + 1];
} lb_table_name_t;

typedef struct {
	lb_sheet_t sheet;
	lb_number_style_t style;
	lb_series_kind_t kind;
	lb_survey_t *survey;
	size_t top; /* the first row with numbers: loads, or the first load's */
	size_t values;
	double top_load;
	lb_error_t *err;
} lb_table_t;

static inline const char *cell(const lb_table_t *r, size_t row, size_t column)
{
	return lb_sheet_cell(&r->sheet, row, column);
}

static inline bool is_number(const lb_table_t *r, size_t row, size_t column)
{
	return lb_cell_is_number(cell(r, row, column));
}

static inline size_t width_of(const lb_table_t *r, size_t row)
{
	return lb_sheet_width(&r->sheet, row);
}

static inline size_t next_row(const lb_table_t *r, size_t row)
{
	return lb_sheet_find_numbers(&r->sheet, row + 1);
}

/* How many numbers the row ends with. */
size_t lb_table_last_numbers(const lb_table_t *r, size_t row);

size_t lb_table_first_filled(const lb_table_t *r, size_t row);

int lb_table_fail(const lb_table_t *r, size_t row, const char *cause);

/* By chance a run may be faster under load. */
int lb_table_number(const lb_table_t *r, size_t row, size_t column,
		    double *value);

int lb_table_add(lb_table_t *r, size_t row, size_t column,
		 const lb_table_name_t *name, double load);

void lb_table_append(lb_table_name_t *name, const char *word);

#endif
