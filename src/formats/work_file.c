/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/work_file.h"

#include <string.h>

#include "formats/cell.h"
#include "formats/sheet.h"

#define NONE SIZE_MAX
#define SAMPLE_ROWS 100
#define DIGITS "0123456789"

typedef struct {
	lb_sheet_t sheet;
	size_t header, first_row;		       /* header may be NONE */
	size_t index_column, work_column, name_column; /* or NONE */
	bool has_job_ids; /* the index column is sacct's: 77_2, 77_2.batch */
	lb_error_t *err;
} table_t;

/* How surely a header means work. */
static int work_rank(const char *cell)
{
	if (lb_cell_is_named(cell, "work"))
		return 4;
	if (lb_cell_is_named(cell, LB_WORK_NAMES))
		return 2;
	if (lb_cell_has_name(cell, "work"))
		return 3;
	return lb_cell_has_name(cell, LB_WORK_NAMES);
}

static int index_rank(const char *cell)
{
	if (lb_cell_is_named(cell, "index idx array arrayindex arrayid "
				   "arraytask arraytaskid slurmarraytaskid "
				   "taskindex"))
		return 3;
	if (lb_cell_is_named(cell, "task taskid taskno tasknumber"))
		return 2;
	return !strcmp(cell, "#") ||
	       lb_cell_is_named(cell, "id i nr no number job");
}

/* A title may have a column's name among its words, but is narrower. */
static int header_score(const lb_sheet_t *sheet, size_t row, size_t first_data)
{
	size_t data = lb_sheet_find_numbers(sheet, row);
	bool spans = row < first_data &&
		     lb_sheet_width(sheet, row) >= lb_sheet_width(sheet, data);
	int score = 0;

	if (data == row)
		return 0;
	for (size_t column = 0; column < lb_sheet_width(sheet, row); column++) {
		const char *cell = lb_sheet_cell(sheet, row, column);

		if (lb_cell_is_named(cell, LB_WORK_NAMES) || index_rank(cell))
			score += 2;
		else
			score += spans && work_rank(cell);
	}
	return score ? score + spans : 0;
}

static int find_rows(table_t *t)
{
	size_t data = lb_sheet_find_numbers(&t->sheet, 0);
	int best = 0;

	t->header = NONE;
	t->first_row = data;
	if (data == t->sheet.row_count)
		return lb_fail(t->err, "no numbers found; expected a row for "
				       "each task, such as 0,120");
	for (size_t row = 0;
	     row < t->sheet.row_count && row < LB_MAX_TITLE_ROWS; row++) {
		int score = header_score(&t->sheet, row, data);

		if (score > best && lb_sheet_find_numbers(&t->sheet, row) <
					    t->sheet.row_count) {
			best = score;
			t->header = row;
			t->first_row = row + 1;
		}
	}
	lb_sheet_drop_remarks(&t->sheet, t->first_row);
	return 0;
}

/* By most of its first cells, so that one bad value is reported as such. */
static bool is_numeric(const table_t *t, size_t column)
{
	size_t filled = 0, numbers = 0;

	for (size_t i = 0; i < SAMPLE_ROWS; i++) {
		const char *cell =
			lb_sheet_cell(&t->sheet, t->first_row + i, column);

		filled += *cell != '\0';
		numbers += lb_cell_is_number(cell);
	}
	return numbers && 2 * numbers >= filled;
}

static size_t data_width(const table_t *t)
{
	size_t width = 0;

	for (size_t i = 0; i < SAMPLE_ROWS; i++)
		if (lb_sheet_width(&t->sheet, t->first_row + i) > width)
			width = lb_sheet_width(&t->sheet, t->first_row + i);
	return width;
}

/* Whether the rows start 0, 1, 2... or 1, 2, 3..., in any order. */
static bool starts_with_a_count(const table_t *t)
{
	size_t rows = t->sheet.row_count - t->first_row;
	uint32_t index;

	for (size_t row = t->first_row; row < t->sheet.row_count; row++)
		if (lb_sheet_width(&t->sheet, row) < 2 ||
		    !lb_cell_index(lb_sheet_cell(&t->sheet, row, 0), &index) ||
		    index > rows)
			return false;
	return true;
}

/* Under a lone header, the comma in 12,5 is a decimal one. */
static int join_single_column(table_t *t, const char *text)
{
	char separator = t->sheet.separator;

	if ((separator != ',' && separator != ' ') ||
	    lb_sheet_width(&t->sheet, t->header) != 1 || !is_numeric(t, 1))
		return 0;
	if (starts_with_a_count(t))
		return lb_sheet_fail(&t->sheet, t->header, 0,
				     "heads one column, but the rows seem to "
				     "have two; write the header as index,work "
				     "or the decimals with points",
				     t->err);
	lb_sheet_clear(&t->sheet);
	if (lb_sheet_split(text, LB_NO_SEPARATOR, LB_MAX_WORK_ROWS, &t->sheet,
			   t->err))
		return -1;
	return find_rows(t);
}

static int find_named_columns(table_t *t)
{
	int best_work = 0, best_index = 0;
	size_t rival = NONE;

	for (size_t c = 0; c < lb_sheet_width(&t->sheet, t->header); c++) {
		const char *cell = lb_sheet_cell(&t->sheet, t->header, c);
		bool numeric = is_numeric(t, c);
		/* Data frames are saved with their index first, unnamed. */
		int index = (c || *cell) ? index_rank(cell) : 1;
		int work = work_rank(cell);

		if (index > best_index && (numeric || index == 3)) {
			best_index = index;
			t->index_column = c;
		}
		if (!numeric && work < 2)
			continue;
		if (work && work == best_work)
			rival = c;
		if (work > best_work) {
			best_work = work;
			t->work_column = c;
			rival = NONE;
		}
	}
	if (rival == NONE)
		return 0;
	return lb_sheet_fail(&t->sheet, t->header, rival,
			     "is a second column that may be the work; name "
			     "the right one, and no other, \"work\"",
			     t->err);
}

/* The "2.batch" of 77_2.batch, or NULL if the cell is no task's job id. */
static const char *after_job(const char *cell)
{
	size_t digits = strspn(cell, DIGITS);

	return digits && cell[digits] == '_' ? cell + digits + 1 : NULL;
}

/* Whether every row names a task of one job; 2024_01 is rather a month. */
static bool lists_one_job(const table_t *t, size_t column)
{
	const char *first = lb_sheet_cell(&t->sheet, t->first_row, column);

	for (size_t row = t->first_row; row < t->sheet.row_count; row++) {
		const char *cell = lb_sheet_cell(&t->sheet, row, column);
		const char *index = after_job(cell);
		size_t digits = index ? strspn(index, DIGITS) : 0;

		if (!digits || (digits > 1 && *index == '0') ||
		    strncmp(cell, first, index - cell) != 0)
			return false;
	}
	return true;
}

/* sacct has rows for steps too, and indices may be sparse or start at 1. */
static void find_job_ids(table_t *t)
{
	for (size_t c = 0; c < data_width(t) && t->index_column == NONE; c++) {
		const char *title = lb_sheet_cell(&t->sheet, t->header, c);
		const char *first = lb_sheet_cell(&t->sheet, t->first_row, c);

		t->has_job_ids = t->header == NONE
					 ? !c && lists_one_job(t, c)
					 : lb_cell_is_named(title, "jobid") &&
						   after_job(first);
		if (t->has_job_ids)
			t->index_column = c;
	}
}

/* Without a name to go by: the only numbers, or the second of two. */
static int find_unnamed_columns(table_t *t)
{
	size_t found[2] = {NONE, NONE}, count = 0, width = data_width(t);

	for (size_t c = 0; c < width; c++) {
		if (c == t->index_column)
			continue;
		if (is_numeric(t, c)) {
			if (count++ < 2)
				found[count - 1] = c;
		} else if (t->name_column == NONE &&
			   *lb_sheet_cell(&t->sheet, t->first_row, c)) {
			t->name_column = c;
		}
	}
	if (t->work_column != NONE)
		return 0;
	/* In 0,2min above 1,5min the numbers are not the work. */
	if (count == 1 && found[0] == 0 && starts_with_a_count(t))
		found[count++] = width - 1;
	if (count == 2 && t->index_column == NONE)
		t->index_column = found[0];
	else if (count != 1)
		return lb_fail(t->err,
			       "line %zu: cannot tell which column is the "
			       "work; name it \"work\" in a header row",
			       lb_sheet_line(&t->sheet, t->first_row));
	t->work_column = found[count - 1];
	return 0;
}

static int check_row(const table_t *t, size_t row)
{
	const lb_sheet_t *sheet = &t->sheet;
	size_t width = lb_sheet_width(sheet, t->header == NONE ? t->first_row
							       : t->header);

	/* Under index,work the row 0,12,5 would lose its half. */
	if (sheet->separator == ',' && t->work_column + 1 == width &&
	    lb_cell_is_number(lb_sheet_cell(sheet, row, width)))
		return lb_sheet_fail(sheet, row, width,
				     "has no column; if its comma is part of a "
				     "number, write that like 1234.5",
				     t->err);
	if (row + 1 < sheet->row_count)
		return 0;
	/* wc and du put the word after the number, and have no header. */
	for (size_t c = 0; c < t->work_column + (t->header == NONE ? 2 : 0);
	     c++)
		if (lb_cell_is_named(lb_sheet_cell(sheet, row, c),
				     "total totals grandtotal sum average"))
			return lb_sheet_fail(sheet, row, c,
					     "looks like a total; remove the "
					     "row, or rename the task",
					     t->err);
	return 0;
}

static bool is_job_step(const table_t *t, size_t row)
{
	return t->has_job_ids &&
	       strchr(lb_sheet_cell(&t->sheet, row, t->index_column), '.');
}

static int read_index(const table_t *t, size_t row, uint32_t *index)
{
	const char *cell = lb_sheet_cell(&t->sheet, row, t->index_column);

	if (t->has_job_ids)
		cell = after_job(cell);
	if (cell && lb_cell_index(cell, index))
		return 0;
	return lb_sheet_fail(&t->sheet, row, t->index_column,
			     t->has_job_ids
				     ? "is not the job id of one array task, "
				       "such as 77_2"
				     : "is not an array index (a whole number "
				       "of 0 or more)",
			     t->err);
}

static int read_rows(const table_t *t, lb_tasks_t *tasks)
{
	const lb_sheet_t *sheet = &t->sheet;
	lb_number_style_t style = {0};

	for (size_t row = t->first_row; row < sheet->row_count; row++)
		lb_sheet_learn(sheet, row, t->work_column, &style);
	for (size_t row = t->first_row; row < sheet->row_count; row++) {
		const char *name = lb_sheet_cell(sheet, row, t->name_column);
		lb_task_t task = {.index = tasks->count,
				  .line = lb_sheet_line(sheet, row)};

		if (is_job_step(t, row))
			continue;
		if (check_row(t, row) ||
		    (tasks->has_indices && read_index(t, row, &task.index)) ||
		    lb_sheet_value(sheet, row, t->work_column, style,
				   &task.work, t->err) ||
		    lb_tasks_add(tasks, task, *name ? name : NULL, t->err))
			return -1;
	}
	return tasks->count ? 0
			    : lb_fail(t->err, "only job steps are listed; give "
					      "sacct the option -X");
}

/* 12,5 above 7,25 is either two columns or one with decimal commas. */
static int check_bare_pairs(const table_t *t, const lb_tasks_t *tasks)
{
	if (t->first_row || t->has_job_ids || t->sheet.separator != ',' ||
	    t->work_column != 1 || lb_sheet_width(&t->sheet, 0) != 2 ||
	    starts_with_a_count(t))
		return 0;
	for (size_t i = 1; i < tasks->count; i++)
		if (tasks->items[i].index <= tasks->items[i - 1].index)
			return lb_fail(
				t->err,
				"line %u: indices out of order, or decimal "
				"commas? Add the header \"index,work\" for "
				"two columns, or \"work\" for one",
				tasks->items[i].line);
	return 0;
}

static int sort_rows(const table_t *t, lb_tasks_t *tasks)
{
	lb_tasks_sort(tasks);
	for (size_t i = 1; i < tasks->count; i++) {
		const lb_task_t *a = &tasks->items[i - 1], *b = a + 1;

		if (a->index == b->index)
			return lb_fail(t->err,
				       "lines %u and %u both have the index "
				       "%u; give each task one row",
				       a->line, b->line, a->index);
	}
	return 0;
}

static int read_table(table_t *t, const char *text, lb_tasks_t *tasks)
{
	if (lb_sheet_parse(text, LB_MAX_WORK_ROWS, &t->sheet, t->err) ||
	    find_rows(t) || join_single_column(t, text) ||
	    find_named_columns(t))
		return -1;
	find_job_ids(t);
	if (find_unnamed_columns(t))
		return -1;
	tasks->has_indices = t->index_column != NONE;
	if (read_rows(t, tasks) || check_bare_pairs(t, tasks))
		return -1;
	return sort_rows(t, tasks);
}

int lb_work_parse(const char *text, lb_tasks_t *tasks, lb_error_t *err)
{
	table_t table = {.index_column = NONE,
			 .work_column = NONE,
			 .name_column = NONE,
			 .err = err};
	lb_tasks_t found = {0};
	int rc = read_table(&table, text, &found);

	lb_sheet_clear(&table.sheet);
	if (rc)
		lb_tasks_clear(&found);
	else
		*tasks = found;
	return rc;
}
