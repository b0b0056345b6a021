/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/calibrate/table_cells.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

size_t lb_table_last_numbers(const lb_table_t *r, size_t row)
{
	size_t width = width_of(r, row), count = 0;

	while (count < width && is_number(r, row, width - count - 1))
		count++;
	return count;
}

size_t lb_table_first_filled(const lb_table_t *r, size_t row)
{
	size_t column = 0;

	while (!*cell(r, row, column))
		column++;
	return column;
}

int lb_table_fail(const lb_table_t *r, size_t row, const char *cause)
{
	return lb_fail(r->err, "line %zu: %s", lb_sheet_line(&r->sheet, row),
		       cause);
}

int lb_table_number(const lb_table_t *r, size_t row, size_t column,
		    double *value)
{
	const char *text = cell(r, row, column);

	*value = lb_cell_number(text, r->style.decimal_comma ? ',' : '.');
	if (*value < 0)
		return 0;
	if (!lb_cell_is_number(text) || strchr(text, ':'))
		return lb_sheet_fail(&r->sheet, row, column,
				     "is not a percentage, such as 10 or 9.5%",
				     r->err);
	return lb_sheet_value(&r->sheet, row, column, r->style, value, r->err);
}

int lb_table_add(lb_table_t *r, size_t row, size_t column,
		 const lb_table_name_t *name, double load)
{
	lb_series_t *series;
	lb_error_t cause;
	double slowdown;

	if (lb_cell_is_named(name->text, "total totals grandtotal sum"))
		return lb_table_fail(
			r, row,
			"a total is no program; remove it, or rename "
			"the program");
	if (lb_table_number(r, row, column, &slowdown))
		return -1;
	r->values++;
	r->top_load = fmax(r->top_load, load);
	series = lb_survey_series(r->survey, r->kind, name->text, "", &cause);
	if (!series || lb_series_add(series, load, slowdown, &cause))
		return lb_table_fail(r, row, cause.text);
	return 0;
}

void lb_table_append(lb_table_name_t *name, const char *word)
{
	size_t len = strlen(name->text);

	if (*word)
		snprintf(name->text + len, sizeof(name->text) - len, "%s%s",
			 len ? " " : "", word);
}
