/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/row.h"

#include <math.h>
#include <string.h>

/* Bytes that one search may copy, for each byte of its row. */
#define EFFORT 256

/* Which columns may take more than one cell. Each allows those before. */
typedef enum {
	INNER_TEXT, /* free text, with the delimiter not at either end */
	ANY_TEXT,
	ANY_UNKNOWN
} licence_t;

typedef struct {
	lb_row_reader_t *reader;
	const lb_columns_t *columns;
	const lb_cells_t *cells;
	lb_row_t *row;
	licence_t licence;
	bool longest_first;
	long effort;
	size_t user_cell;
} search_t;

static void clear(lb_row_t *row)
{
	for (lb_field_t field = 0; field < LB_F_COUNT; field++) {
		row->text[field] = "";
		row->value[field] = NAN;
	}
}

static int set(lb_row_reader_t *reader, lb_row_t *row, lb_field_t field,
	       const char *text, lb_error_t *err)
{
	const char *expected =
		lb_field_read(field, text, &reader->zone, &row->value[field]);

	if (expected)
		return lb_fail(err, "%s '%.60s' is not %s",
			       lb_field_name(field), text, expected);
	row->text[field] = text;
	return 0;
}

static int read_keyed(lb_row_reader_t *reader, const lb_cells_t *cells,
		      lb_row_t *row, lb_error_t *err)
{
	char *pool = reader->pool;

	for (size_t i = 0; i < cells->count; i++) {
		const char *key = pool, *equals;
		lb_field_t field;

		pool = lb_cells_copy(cells, i, i, pool) + 1;
		if (!(equals = strchr(key, '=')))
			continue;
		field = lb_field_find(key, equals - key, false);
		if (field != LB_F_OTHER &&
		    set(reader, row, field, equals + 1, err))
			return -1;
	}
	return 0;
}

static int read_columns(lb_row_reader_t *reader, const lb_columns_t *columns,
			const lb_cells_t *cells, lb_row_t *row, lb_error_t *err)
{
	char *pool = reader->pool;

	for (size_t i = 0; i < columns->width && i < cells->count; i++) {
		const char *text = pool;

		if (columns->field[i] == LB_F_OTHER)
			continue;
		pool = lb_cells_copy(cells, i, i, pool) + 1;
		if (set(reader, row, columns->field[i], text, err))
			return -1;
	}
	return 0;
}

/* sacct sorts a TRES list by name, so one ends where the order breaks. */
static size_t end_of_tres(const lb_cells_t *cells, size_t cell, size_t limit)
{
	for (; cell < limit && !lb_cell_is_blank(cells->at[cell]); cell++) {
		lb_cell_t next = cells->at[cell + 1];
		const char *equals =
			memchr(next.start, '=', next.end - next.start);

		if (!equals || strncmp(cells->at[cell].start, next.start,
				       equals - next.start + 1) >= 0)
			break;
	}
	return cell;
}

static bool may_join(const search_t *s, lb_field_t field, size_t first,
		     size_t last)
{
	if (first == last || lb_field_is_tres(field))
		return true;
	if (field == LB_F_OTHER)
		return s->licence == ANY_UNKNOWN;
	return s->licence != INNER_TEXT ||
	       (!lb_cell_is_blank(s->cells->at[first]) &&
		!lb_cell_is_blank(s->cells->at[last]));
}

/* Share the cells from cell on among the columns from column on. */
static bool share(search_t *s, size_t column, size_t cell, char *pool)
{
	const lb_cells_t *cells = s->cells;
	size_t low = cell, high = cells->count - (s->columns->width - column);
	bool has_commas = !strcmp(s->columns->delimiter.text, ",");
	lb_field_t field;

	if (column == s->columns->width) {
		while (cell < cells->count && lb_cell_is_blank(cells->at[cell]))
			cell++;
		return cell == cells->count;
	}
	field = s->columns->field[column];
	if (has_commas && lb_field_is_tres(field))
		low = high = end_of_tres(cells, cell, high);
	else if (field != LB_F_OTHER && !lb_field_is_text(field) &&
		 !(has_commas && field == LB_F_NODE_LIST))
		high = cell;
	for (size_t i = low; i <= high && s->effort-- > 0; i++) {
		size_t last = s->longest_first ? high - (i - low) : i;
		char *end;

		if (!may_join(s, field, cell, last))
			continue;
		end = lb_cells_copy(cells, cell, last, pool);
		s->effort -= end - pool;
		if (field == LB_F_USER)
			s->user_cell = cell;
		if (!set(s->reader, s->row, field, pool, NULL) &&
		    share(s, column + 1, last + 1, end + 1))
			return true;
	}
	return false;
}

static bool search(search_t *s, bool longest_first)
{
	const lb_cells_t *cells = s->cells;

	s->longest_first = longest_first;
	s->effort =
		EFFORT * (cells->at[cells->count - 1].end - cells->at[0].start);
	return share(s, 0, 0, s->reader->pool);
}

/* There are more cells than columns: find the text that has delimiters. */
static int read_wide(search_t *s, lb_error_t *err)
{
	for (s->licence = INNER_TEXT; s->licence <= ANY_UNKNOWN; s->licence++) {
		size_t user_cell;

		if (!search(s, true))
			continue;
		user_cell = s->user_cell;
		if (search(s, false) && s->user_cell == user_cell)
			return 0;
		clear(s->row);
		return lb_fail(err,
			       "text holds the delimiter '%s', so the user "
			       "cannot be told; run sacct with another "
			       "--delimiter",
			       s->columns->delimiter.text);
	}
	clear(s->row);
	if (read_columns(s->reader, s->columns, s->cells, s->row, err))
		return -1;
	return lb_fail(err, "it has %zu cells for %zu columns", s->cells->count,
		       s->columns->width);
}

int lb_row_read(lb_row_reader_t *reader, const lb_columns_t *columns,
		const lb_cells_t *cells, lb_row_t *row, lb_error_t *err)
{
	search_t s = {.reader = reader,
		      .columns = columns,
		      .cells = cells,
		      .row = row};

	clear(row);
	if (columns->is_keyed)
		return read_keyed(reader, cells, row, err);
	if (cells->count > columns->width)
		return read_wide(&s, err);
	return read_columns(reader, columns, cells, row, err);
}
