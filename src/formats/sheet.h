/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rows of cells, from text as spreadsheets save it. */

#ifndef LBHOA_FORMATS_SHEET_H
#define LBHOA_FORMATS_SHEET_H

#include <stdbool.h>

#include "formats/vector.h"

/* How far down a header may be, below titles. */
#define LB_MAX_TITLE_ROWS 20

/* The separator of a file with one column. */
#define LB_NO_SEPARATOR '\0'

/*
 * Empty rows, rules of dashes above the values, and empty cells at a row's end
 * are left out.
 */
typedef struct {
	char separator;
	size_t row_count;
	lb_vector_t rows, cells, pool;
} lb_sheet_t;

/* Finds the separator: tab, semicolon, '|', comma or spaces. */
int lb_sheet_parse(const char *text, size_t max_rows, lb_sheet_t *sheet,
		   lb_error_t *err);

int lb_sheet_split(const char *text, char separator, size_t max_rows,
		   lb_sheet_t *sheet, lb_error_t *err);

/* As much of the first lines as can be read. */
void lb_sheet_sample(const char *text, lb_sheet_t *sheet);

void lb_sheet_clear(lb_sheet_t *sheet);

/* Trimmed; "" past the row's end. */
const char *lb_sheet_cell(const lb_sheet_t *sheet, size_t row, size_t column);
size_t lb_sheet_width(const lb_sheet_t *sheet, size_t row);
/* With the empty cells at its end. */
size_t lb_sheet_written_width(const lb_sheet_t *sheet, size_t row);
size_t lb_sheet_line(const lb_sheet_t *sheet, size_t row);
size_t lb_sheet_count_numbers(const lb_sheet_t *sheet, size_t row);

/* The first row from row on that has a number, or row_count. */
size_t lb_sheet_find_numbers(const lb_sheet_t *sheet, size_t row);

/* Drop the rows from row on that start with "# ". */
void lb_sheet_drop_remarks(lb_sheet_t *sheet, size_t row);

/* Report a cell, by its place and text, followed by cause. Returns -1. */
int lb_sheet_fail(const lb_sheet_t *sheet, size_t row, size_t column,
		  const char *cause, lb_error_t *err);

/*
 * How one file writes its values. Start from {0} and let it learn from every
 * value before reading any: 1,5 in one row settles 1,234 in another.
 */
typedef struct {
	bool decimal_point, decimal_comma;
} lb_number_style_t;

void lb_sheet_learn(const lb_sheet_t *sheet, size_t row, size_t column,
		    lb_number_style_t *style);

/* A number of 0 or more. */
int lb_sheet_value(const lb_sheet_t *sheet, size_t row, size_t column,
		   lb_number_style_t style, double *value, lb_error_t *err);

#endif
