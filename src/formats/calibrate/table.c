/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table of slowdowns, as users type or save it. */

#include <stdio.h>
#include <string.h>

#include "formats/calibrate/readers.h"
#include "formats/calibrate/table_cells.h"

#define LOAD_NAMES "load loads cpu cpuload cpuuse utilisation utilization busy"
#define NONE SIZE_MAX

/* Spaces also split names, so a row's values are its last words. */
static int read_words(const lb_table_t *r, size_t row, lb_table_name_t *name,
		      size_t *first)
{
	size_t loads = lb_table_last_numbers(r, r->top),
	       second = next_row(r, r->top);

	if (width_of(r, row) < loads)
		return lb_table_fail(r, row,
				     "expected one slowdown for each load");
	/* The end of "IS B 1" could stand in for a missing value. */
	if (width_of(r, row) != width_of(r, second) &&
	    (lb_table_last_numbers(r, row) > loads ||
	     lb_table_last_numbers(r, second) > loads))
		return lb_table_fail(
			r, row,
			"names cannot be told from values; separate "
			"the cells with commas or tabs");
	*first = width_of(r, row) - loads;
	for (size_t column = 0; column < *first; column++)
		lb_table_append(name, cell(r, row, column));
	return 0;
}

/* Cells under no load make the name. Only the first may be a number. */
static int read_cells(const lb_table_t *r, size_t row, lb_table_name_t *name)
{
	for (size_t column = 0; column < width_of(r, row); column++) {
		if (is_number(r, r->top, column))
			continue;
		if (is_number(r, row, column) &&
		    column > lb_table_first_filled(r, row))
			return lb_sheet_fail(&r->sheet, r->top, column,
					     "is not a load, but has numbers "
					     "below it",
					     r->err);
		lb_table_append(name, cell(r, row, column));
	}
	return 0;
}

static int read_program(lb_table_t *r, size_t row,
			const lb_table_name_t *corner)
{
	bool spaced = r->sheet.separator == ' ';
	size_t width = width_of(r, r->top), first = 0;
	size_t first_load =
		spaced ? width - lb_table_last_numbers(r, r->top) : 0;
	lb_table_name_t name = {""};

	if (spaced ? read_words(r, row, &name, &first)
		   : read_cells(r, row, &name))
		return -1;
	if (!*name.text || !strcmp(name.text, corner->text))
		return lb_table_fail(
			r, row,
			"expected a program's name; a file holds one "
			"table");
	for (size_t column = first_load; column < width; column++) {
		double load;

		if (is_number(r, r->top, column) &&
		    (lb_table_number(r, r->top, column, &load) ||
		     lb_table_add(r, row, first + column - first_load, &name,
				  load)))
			return -1;
	}
	return 0;
}

static int read_loads_across(lb_table_t *r)
{
	lb_table_name_t corner = {""};

	if (r->sheet.separator == ' ' &&
	    lb_sheet_count_numbers(&r->sheet, r->top) >
		    lb_table_last_numbers(r, r->top))
		return lb_table_fail(
			r, r->top, "expected only loads after the first words");
	for (size_t column = 0; column < width_of(r, r->top); column++)
		if (!is_number(r, r->top, column))
			lb_table_append(&corner, cell(r, r->top, column));
	for (size_t row = next_row(r, r->top); row < r->sheet.row_count;
	     row = next_row(r, row))
		if (read_program(r, row, &corner))
			return -1;
	return 0;
}

/* The row that names each column of numbers, above any units. */
static size_t find_heading(const lb_table_t *r)
{
	size_t left = lb_table_first_filled(r, r->top);

	for (size_t row = r->top; row--;) {
		if (r->sheet.separator == ' ' &&
		    width_of(r, row) != width_of(r, r->top))
			return NONE;
		for (size_t c = left + 1; c < width_of(r, r->top); c++)
			if (is_number(r, r->top, c) && !*cell(r, row, c))
				return NONE;
		if (strcmp(cell(r, row, left), cell(r, row, left + 1)) != 0)
			return row;
	}
	return NONE;
}

static size_t find_load_column(const lb_table_t *r, size_t heading)
{
	for (size_t column = 0; column < width_of(r, heading); column++)
		if (lb_cell_is_named(cell(r, heading, column), LOAD_NAMES) &&
		    is_number(r, r->top, column))
			return column;
	return NONE;
}

static bool has_numbers(const lb_table_t *r, size_t column)
{
	for (size_t row = r->top; row < r->sheet.row_count; row++)
		if (is_number(r, row, column))
			return true;
	return false;
}

/* Text before the load, as in "IS,10,5.1", is part of the name. */
static int read_column(lb_table_t *r, size_t heading, size_t loads,
		       size_t column)
{
	for (size_t row = r->top; row < r->sheet.row_count;
	     row = next_row(r, row)) {
		lb_table_name_t name = {""};
		char number[32];
		double load;

		for (size_t before = 0; before < loads; before++)
			if (!is_number(r, row, before))
				lb_table_append(&name, cell(r, row, before));
		snprintf(number, sizeof(number), "column %zu", column + 1);
		lb_table_append(&name, *cell(r, heading, column)
					       ? cell(r, heading, column)
					       : number);
		if (lb_table_number(r, row, loads, &load) ||
		    lb_table_add(r, row, column, &name, load))
			return -1;
	}
	return 0;
}

static bool rises(const lb_table_t *r, size_t row, size_t column, bool down)
{
	double before = 0, value;

	for (; row < r->sheet.row_count &&
	       !lb_table_number(r, row, column, &value);
	     before = value) {
		if (value < before)
			return false;
		row = down ? next_row(r, row) : row;
		column += !down;
	}
	return true;
}

static int read_loads_down(lb_table_t *r, size_t heading, size_t loads)
{
	size_t width = 0;

	/* Without names, only the order shows which way the loads run. */
	if (heading == NONE && (!rises(r, r->top, loads, true) ||
				(lb_table_last_numbers(r, r->top) > 2 &&
				 rises(r, r->top, loads, false))))
		return lb_table_fail(
			r, r->top,
			"the loads may run across or down; name the "
			"programs");
	for (size_t row = r->top; row < r->sheet.row_count; row++)
		if (width_of(r, row) > width)
			width = width_of(r, row);
	for (size_t column = 0; column < width; column++)
		if (column != loads && has_numbers(r, column) &&
		    read_column(r, heading, loads, column))
			return -1;
	return 0;
}

static bool starts_with_number(const lb_table_t *r, size_t row)
{
	return row == r->sheet.row_count ||
	       is_number(r, row, lb_table_first_filled(r, row));
}

/* A title such as "Table 1 from 2004" has numbers too. */
static bool opens_table(const lb_table_t *r, size_t row)
{
	if (r->sheet.separator == ' ')
		return lb_table_last_numbers(r, row) > 1;
	return lb_sheet_count_numbers(&r->sheet, row) > 1;
}

static int read_either_way(lb_table_t *r)
{
	size_t heading, loads;
	bool down = starts_with_number(r, r->top) &&
		    starts_with_number(r, next_row(r, r->top));

	/* A first row with a gap or a slip is no title. */
	while (r->top && width_of(r, r->top - 1) > 1 &&
	       (r->sheet.separator == ' '
			? down && starts_with_number(r, r->top - 1)
			: width_of(r, r->top - 1) + 1 >= width_of(r, r->top) &&
				  lb_sheet_count_numbers(&r->sheet,
							 r->top - 1)))
		r->top--;
	heading = find_heading(r);
	loads = find_load_column(r, heading);
	if (loads != NONE)
		return read_loads_down(r, heading, loads);
	/* Names may stand last. */
	if (down && (heading != NONE || lb_table_last_numbers(r, r->top)))
		return read_loads_down(r, heading,
				       lb_table_first_filled(r, r->top));
	return read_loads_across(r);
}

static int read_table(lb_table_t *r)
{
	lb_sheet_drop_remarks(&r->sheet, 0);
	while (r->top < r->sheet.row_count && !opens_table(r, r->top))
		r->top++;
	for (size_t row = r->top; row < r->sheet.row_count; row++) {
		if (width_of(r, row) > LB_MAX_SERIES)
			return lb_fail(
				r->err,
				"line %zu: more than the limit of %d cells",
				lb_sheet_line(&r->sheet, row), LB_MAX_SERIES);
		for (size_t column = 0; column < width_of(r, row); column++)
			lb_sheet_learn(&r->sheet, row, column, &r->style);
	}
	if (r->top < r->sheet.row_count && read_either_way(r))
		return -1;
	if (!r->values)
		return lb_fail(r->err,
			       "no table found: expected a row of two or more "
			       "loads, then each program's slowdowns");
	if (r->top_load <= 1)
		return lb_fail(r->err, "no load is above 1; write loads and "
				       "slowdowns as percent, such as 10 for "
				       "a tenth");
	return 0;
}

int lb_slowdown_table_parse(char *text, lb_series_kind_t kind,
			    lb_survey_t *survey, lb_error_t *err)
{
	lb_table_t r = {.kind = kind, .survey = survey, .err = err};
	char *kept = text;
	int rc;

	/* Every value is a percentage, with its sign or without. */
	for (const char *c = text; *c; c++)
		if (*c != '%')
			*kept++ = *c;
	*kept = '\0';
	if (lb_sheet_parse(text, LB_MAX_POINTS, &r.sheet, err))
		return -1;
	rc = read_table(&r);
	lb_sheet_clear(&r.sheet);
	return rc;
}
