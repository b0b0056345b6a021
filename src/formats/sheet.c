/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/sheet.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/cell.h"
#include "formats/text.h"

/* What is read to find the separator. */
#define SAMPLE_LINES 100

/* Offsets fit, as a file has at most LB_MAX_FILE_MIB. */
typedef struct {
	uint32_t first_cell, width, written_width, line;
} row_t;

typedef struct {
	lb_sheet_t *sheet;
	row_t row; /* the one being filled */
	uint32_t line;
	size_t max_rows;
	bool failed;
	lb_error_t *err;
} builder_t;

static const row_t *row_at(const lb_sheet_t *sheet, size_t row)
{
	return (const row_t *) sheet->rows.items + row;
}

static void add_cell(void *data, size_t len, void *context)
{
	builder_t *b = context;
	lb_sheet_t *sheet = b->sheet;
	const char *text = lb_cell_trim(data, &len);
	uint32_t *offset;
	char *copy;

	if (b->failed || (!len && sheet->separator == ' '))
		return;
	offset = lb_vector_grow(&sheet->cells, 1, sizeof(*offset), b->err);
	copy = lb_vector_grow(&sheet->pool, len + 1, 1, b->err);
	if (!offset || !copy) {
		b->failed = true;
		return;
	}
	*offset = copy - (char *) sheet->pool.items;
	if (len) {
		memcpy(copy, text, len);
		b->row.width = sheet->cells.count - b->row.first_cell;
	}
}

static void end_row(int terminator, void *context)
{
	builder_t *b = context;
	lb_sheet_t *sheet = b->sheet;

	(void) terminator;
	b->row.written_width = sheet->cells.count - b->row.first_cell;
	sheet->cells.count = b->row.first_cell + b->row.width;
	if (b->row.width && !b->failed) {
		row_t *row =
			lb_vector_grow(&sheet->rows, 1, sizeof(*row), b->err);

		if (row)
			*row = b->row;
		b->failed = !row;
		sheet->row_count = sheet->rows.count;
	}
	b->row = (row_t){.first_cell = sheet->cells.count, .line = b->line + 1};
}

/* Line by line, since libcsv does not count lines. */
static int feed(struct csv_parser *parser, builder_t *b, const char *text,
		size_t max_lines)
{
	for (b->line = 1; *text && b->line <= max_lines; b->line++) {
		size_t len = strcspn(text, "\r\n");

		if (csv_parse(parser, text, len, add_cell, end_row, b) != len ||
		    !csv_parse(parser, "\n", 1, add_cell, end_row, b))
			return lb_fail(b->err, "out of memory");
		if (b->failed)
			return -1;
		if (b->sheet->row_count > b->max_rows)
			return lb_fail(
				b->err,
				"line %u: more than the limit of %zu rows",
				b->line, b->max_rows);
		text += len;
		text += strncmp(text, "\r\n", 2) ? *text != '\0' : 2;
	}
	/* A stray quote in a cell is text, but an open one has eaten rows. */
	csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
	if (!*text && csv_fini(parser, add_cell, end_row, b))
		return lb_fail(b->err, "line %u: a quote is never closed",
			       b->row.line);
	return b->failed ? -1 : 0;
}

static int split(const char *text, char separator, size_t max_lines,
		 size_t max_rows, lb_sheet_t *sheet, lb_error_t *err)
{
	builder_t b = {.sheet = sheet,
		       .row.line = 1,
		       .max_rows = max_rows,
		       .err = err};
	struct csv_parser parser;
	int rc;

	*sheet = (lb_sheet_t){.separator = separator};
	csv_init(&parser, CSV_REPALL_NL);
	csv_set_delim(&parser, separator);
	/* libcsv grows a cell by this much at a time. */
	csv_set_blk_size(&parser, (size_t) 1 << 20);
	rc = feed(&parser, &b, lb_text_skip_bom(text), max_lines);
	csv_free(&parser);
	return rc;
}

/* The dashes under a header, as sacct and Markdown draw them. */
static bool is_rule(const lb_sheet_t *sheet, size_t row)
{
	for (size_t column = 0; column < lb_sheet_width(sheet, row); column++) {
		const char *cell = lb_sheet_cell(sheet, row, column);

		if (*cell &&
		    (cell[strspn(cell, "-:+ ")] || !strstr(cell, "--")))
			return false;
	}
	return true;
}

/* Among the values, dashes may stand for ones that are missing. */
static void drop_rules(lb_sheet_t *sheet)
{
	size_t first_value = lb_sheet_find_numbers(sheet, 0), kept = 0;
	row_t *rows = sheet->rows.items;

	for (size_t row = 0; row < sheet->row_count; row++)
		if (row >= first_value || !is_rule(sheet, row))
			rows[kept++] = rows[row];
	sheet->row_count = sheet->rows.count = kept;
}

int lb_sheet_split(const char *text, char separator, size_t max_rows,
		   lb_sheet_t *sheet, lb_error_t *err)
{
	if (split(text, separator, SIZE_MAX, max_rows, sheet, err)) {
		lb_sheet_clear(sheet);
		return -1;
	}
	drop_rules(sheet);
	return 0;
}

/* How many of the first rows look like data under this separator. */
static size_t score(const char *text, char separator)
{
	size_t rows = 0;
	lb_sheet_t sample;

	/* An error comes up again when the whole file is read. */
	split(text, separator, SAMPLE_LINES, SIZE_MAX, &sample, NULL);
	for (size_t row = 0; row < sample.row_count; row++)
		rows += lb_sheet_count_numbers(&sample, row) &&
			(!separator || row_at(&sample, row)->written_width > 1);
	lb_sheet_clear(&sample);
	return rows;
}

/*
 * The rarer a mark is inside cells, the earlier it comes: commas also split
 * "0;1,5", and spaces split names. So the first that does well wins.
 */
static char find_separator(const char *text)
{
	static const char marks[] = {'\t', ';', '|', ',', ' ', LB_NO_SEPARATOR};
	size_t scores[sizeof(marks)], best = 1;

	for (size_t i = 0; i < sizeof(marks); i++) {
		scores[i] = score(text, marks[i]);
		if (scores[i] > best)
			best = scores[i];
	}
	for (size_t i = 0; i < sizeof(marks); i++)
		if (2 * scores[i] >= best)
			return marks[i];
	return ',';
}

int lb_sheet_parse(const char *text, size_t max_rows, lb_sheet_t *sheet,
		   lb_error_t *err)
{
	return lb_sheet_split(text, find_separator(text), max_rows, sheet, err);
}

void lb_sheet_sample(const char *text, lb_sheet_t *sheet)
{
	split(text, find_separator(text), SAMPLE_LINES, SIZE_MAX, sheet, NULL);
}

void lb_sheet_clear(lb_sheet_t *sheet)
{
	free(sheet->rows.items);
	free(sheet->cells.items);
	free(sheet->pool.items);
	*sheet = (lb_sheet_t){0};
}

const char *lb_sheet_cell(const lb_sheet_t *sheet, size_t row, size_t column)
{
	const uint32_t *offsets = sheet->cells.items;

	if (column >= lb_sheet_width(sheet, row))
		return "";
	return (const char *) sheet->pool.items +
	       offsets[row_at(sheet, row)->first_cell + column];
}

size_t lb_sheet_width(const lb_sheet_t *sheet, size_t row)
{
	return row < sheet->row_count ? row_at(sheet, row)->width : 0;
}

size_t lb_sheet_written_width(const lb_sheet_t *sheet, size_t row)
{
	return row_at(sheet, row)->written_width;
}

size_t lb_sheet_line(const lb_sheet_t *sheet, size_t row)
{
	return row_at(sheet, row)->line;
}

static bool is_remark(const lb_sheet_t *sheet, size_t row)
{
	const char *cell = lb_sheet_cell(sheet, row, 0);

	return cell[0] == '#' && (!cell[1] || cell[1] == ' ');
}

size_t lb_sheet_count_numbers(const lb_sheet_t *sheet, size_t row)
{
	size_t count = 0;

	if (is_remark(sheet, row))
		return 0;
	for (size_t column = 0; column < lb_sheet_width(sheet, row); column++)
		count += lb_cell_is_number(lb_sheet_cell(sheet, row, column));
	return count;
}

size_t lb_sheet_find_numbers(const lb_sheet_t *sheet, size_t row)
{
	while (row < sheet->row_count && !lb_sheet_count_numbers(sheet, row))
		row++;
	return row;
}

void lb_sheet_drop_remarks(lb_sheet_t *sheet, size_t row)
{
	row_t *rows = sheet->rows.items;
	size_t kept = row;

	for (; row < sheet->row_count; row++)
		if (!is_remark(sheet, row))
			rows[kept++] = rows[row];
	sheet->row_count = sheet->rows.count = kept;
}

int lb_sheet_fail(const lb_sheet_t *sheet, size_t row, size_t column,
		  const char *cause, lb_error_t *err)
{
	const char *cell = lb_sheet_cell(sheet, row, column);

	if (!*cell)
		return lb_fail(err, "line %zu, column %zu: an empty cell %s",
			       lb_sheet_line(sheet, row), column + 1, cause);
	return lb_fail(err, "line %zu, column %zu: \"%.60s\" %s",
		       lb_sheet_line(sheet, row), column + 1, cell, cause);
}

void lb_sheet_learn(const lb_sheet_t *sheet, size_t row, size_t column,
		    lb_number_style_t *style)
{
	const char *cell = lb_sheet_cell(sheet, row, column);
	bool point = !isnan(lb_cell_number(cell, '.'));
	bool comma = !isnan(lb_cell_number(cell, ','));

	style->decimal_point |= point && !comma;
	style->decimal_comma |= comma && !point;
}

/* For 1,234 and 1.234, which read either way. NAN if nothing settles it. */
static double settle(const lb_sheet_t *sheet, const char *cell,
		     lb_number_style_t style)
{
	if (style.decimal_point != style.decimal_comma)
		return lb_cell_number(cell, style.decimal_point ? '.' : ',');
	/* Spreadsheets that group by points separate cells by semicolons. */
	if (!style.decimal_comma && !strchr(cell, ',') &&
	    sheet->separator != ';')
		return lb_cell_number(cell, '.');
	return NAN;
}

int lb_sheet_value(const lb_sheet_t *sheet, size_t row, size_t column,
		   lb_number_style_t style, double *value, lb_error_t *err)
{
	const char *cell = lb_sheet_cell(sheet, row, column);
	double point = lb_cell_number(cell, '.');
	double comma = lb_cell_number(cell, ',');
	double number = isnan(point) ? comma : point;
	const char *cause = NULL;

	if (isnan(number))
		cause = "is not a number, such as 120, 1.5 or 00:02:00";
	else if (!isnan(comma) && comma != number &&
		 isnan(number = settle(sheet, cell, style)))
		cause = "may have decimals or a thousands separator; save "
			"the file without thousands separators, or with "
			"other than three decimals";
	else if (number < 0 || number > LB_MAX_VALUE)
		cause = "is out of range: values go from 0 to 1e30";
	if (cause)
		return lb_sheet_fail(sheet, row, column, cause, err);
	*value = fabs(number); /* -0 */
	return 0;
}
