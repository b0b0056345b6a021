/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/columns.h"

#include <ctype.h>

#include "core/number.h"

#define MAX_DELIMITERS 5

/* The usual ones, after the first run of marks in line. Returns how many. */
static size_t list_delimiters(const char *line, lb_delimiter_t *out)
{
	static const lb_delimiter_t usual[] = {{"|"}, {"\t"}, {";"}, {","}};
	static const char marks[] = "|\t;,!#$&*@^~:/\x1f";
	const char *run = line;
	size_t count = 0, len;

	/* Colons and slashes are in times too, but not in a header. */
	while (*(run += strcspn(run, marks)) && strchr(":/", *run) &&
	       isdigit((unsigned char) run[1]))
		run++;
	len = strspn(run, marks);
	for (size_t i = 0; i < sizeof(usual) / sizeof(*usual); i++)
		out[count++] = usual[i];
	if (len && len < sizeof(out->text)) {
		memmove(out + 1, out, count++ * sizeof(*out));
		*out = (lb_delimiter_t){""};
		memcpy(out->text, run, len);
	}
	return count;
}

static void put(lb_columns_t *columns, size_t column, lb_field_t field)
{
	columns->field[column] = field;
	columns->has[field] = true;
	if (column >= columns->width)
		columns->width = column + 1;
}

static bool has_id(const lb_columns_t *columns)
{
	return columns->has[LB_F_JOB_ID] || columns->has[LB_F_JOB_ID_RAW];
}

/* Returns how many cells name a field, alone or as keys. */
static size_t read_names(const char *line, lb_delimiter_t delimiter,
			 bool is_keyed, lb_columns_t *columns)
{
	size_t known = 0;
	lb_cells_t cells;

	*columns = (lb_columns_t){.delimiter = delimiter, .is_keyed = is_keyed};
	lb_cells_split(line, &delimiter, &cells);
	for (size_t i = 0; i < cells.count; i++) {
		const char *name = cells.at[i].start, *end = cells.at[i].end;

		if (is_keyed && !(end = memchr(name, '=', end - name)))
			end = name;
		put(columns, i, lb_field_find(name, end - name, false));
		known += columns->field[i] != LB_F_OTHER;
	}
	return known;
}

static bool find_names(const char *line, bool is_keyed, lb_columns_t *columns)
{
	lb_delimiter_t delimiters[MAX_DELIMITERS];
	size_t count = list_delimiters(line, delimiters), most = 1;
	lb_columns_t tried;

	for (size_t i = 0; i < count; i++) {
		size_t known =
			read_names(line, delimiters[i], is_keyed, &tried);

		if (known > most) {
			most = known;
			*columns = tried;
		}
	}
	return most > 1;
}

bool lb_columns_from_header(const char *line, lb_columns_t *columns)
{
	/* A job may be named Start, but no field's name has a digit first. */
	return !isdigit((unsigned char) line[strspn(line, " \"")]) &&
	       find_names(line, false, columns);
}

int lb_columns_check(const lb_columns_t *columns, lb_error_t *err)
{
	const bool *has = columns->has;
	bool elapsed = has[LB_F_ELAPSED] || has[LB_F_ELAPSED_RAW];
	const char *times = "";

	if (has[LB_F_START] + has[LB_F_END] + elapsed < 2)
		times = has[LB_F_START] ? "End or Elapsed"
			: has[LB_F_END] ? "Start or Elapsed"
			: elapsed	? "Start or End"
					: "two of Start, End and Elapsed";
	if (has_id(columns) && !*times)
		return 0;
	return lb_fail(err, "fields are missing: add %s%s%s",
		       has_id(columns) ? "" : "JobID",
		       !has_id(columns) && *times ? ", and " : "", times);
}

static int read_list(const char *list, lb_columns_t *columns, lb_error_t *err)
{
	uint32_t position = 1;

	*columns = (lb_columns_t){0};
	for (const char *end;; list = end + 1, position++) {
		const char *equals;

		list += strspn(list, " ");
		end = list + strcspn(list, ",|");
		if ((equals = memchr(list, '=', end - list)) &&
		    !lb_read_uint32(list, strcspn(list, " ="), &position))
			position = 0;
		if (position < 1 || position > LB_MAX_CELLS)
			return lb_fail(err,
				       "--fields: '%.*s' needs a position from "
				       "1 to %d, as in 5=State",
				       (int) (end - list), list, LB_MAX_CELLS);
		if (columns->field[position - 1] != LB_F_OTHER)
			return lb_fail(err, "--fields names column %u twice",
				       position);
		if (equals)
			list = equals + 1;
		if (list < end)
			put(columns, position - 1,
			    lb_field_find(list, end - list, true));
		if (!*end)
			return lb_columns_check(columns, err);
	}
}

/* The commonest width above 1 of the first lines, and how many have it. */
static size_t usual_width(const lb_trace_lines_t *lines,
			  const lb_delimiter_t *delimiter, size_t *votes)
{
	size_t counts[LB_MAX_CELLS + 1] = {0}, width = 0;
	lb_cells_t cells;

	for (size_t i = 0; i < lines->head_count; i++) {
		lb_cells_split(lines->head[i], delimiter, &cells);
		counts[cells.count]++;
	}
	for (size_t i = 2; i <= LB_MAX_CELLS; i++)
		if (counts[i] > counts[width])
			width = i;
	*votes = counts[width];
	return width;
}

static int fail_fixed_width(lb_error_t *err)
{
	return lb_fail(err, "the columns are not delimited; run sacct with -P, "
			    "since its fixed widths cut values short");
}

/* Find the delimiter and the width of rows that have no header. */
static int measure(const lb_trace_lines_t *lines, lb_columns_t *columns,
		   lb_error_t *err)
{
	lb_delimiter_t delimiters[MAX_DELIMITERS];
	size_t count, widest = 0;

	if (!lines->head_count) {
		columns->delimiter = (lb_delimiter_t){"|"};
		return 0;
	}
	count = list_delimiters(lines->head[lines->head_count / 2], delimiters);
	for (size_t i = 0; i < count; i++) {
		size_t votes,
			width = usual_width(lines, &delimiters[i], &votes);

		if (votes * 4 < lines->head_count)
			continue;
		if (width >= columns->width) {
			columns->delimiter = delimiters[i];
			columns->width = width;
			return 0;
		}
		if (width > widest)
			widest = width;
	}
	if (!widest)
		return fail_fixed_width(err);
	return lb_fail(err, "--fields names %zu columns, but the rows have %zu",
		       columns->width, widest);
}

static bool is_fixed_width_header(const char *line)
{
	size_t words = 0, known = 0;

	for (size_t len; *(line += strspn(line, " ")); line += len, words++) {
		len = strcspn(line, " ");
		known += lb_field_find(line, len, false) != LB_F_OTHER;
	}
	return known > 1 && 2 * known >= words;
}

int lb_columns_find(const lb_trace_lines_t *lines, const char *list,
		    lb_columns_t *columns, lb_error_t *err)
{
	bool has_header = false, is_fixed = false;
	lb_columns_t listed;
	lb_error_t lack;

	if (list && read_list(list, &listed, err))
		return -1;
	for (size_t i = 0; i < lines->head_count; i++) {
		const char *line = lines->head[i];

		if (lb_columns_from_header(line, columns)) {
			if (!lb_columns_check(columns, &lack))
				return 0;
			has_header = true;
		} else if (find_names(line, true, columns) && has_id(columns)) {
			return 0;
		} else if (is_fixed_width_header(line)) {
			is_fixed = true;
		}
	}
	if (is_fixed && !has_header)
		return fail_fixed_width(err);
	if (list) {
		*columns = listed;
		return measure(lines, columns, err);
	}
	if (has_header)
		return lb_fail(err, "%s", lack.text);
	if (!lines->head_count)
		return lb_fail(err, "it is empty");
	return lb_fail(err,
		       "it has neither a header from sacct -P nor the 18 "
		       "numbers of an SWF row; name the columns of sacct -P -n "
		       "with --fields, such as JobID,User,State,Start,End or "
		       "1=JobID,6=Start,7=End");
}
