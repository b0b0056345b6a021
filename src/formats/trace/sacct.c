/* SPDX-License-Identifier: GPL-2.0-or-later */
/* sacct's rows in order: titles, headers, and each job before its steps. */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "formats/trace/job.h"
#include "formats/trace/readers.h"
#include "formats/trace/row.h"

typedef struct {
	lb_sink_t *sink;
	bool has_list;
	lb_columns_t columns;
	lb_cells_t cells;
	lb_row_reader_t rows;
	bool in_table; /* past the titles */

	/* The last job, which waits for its steps if it is a run. */
	lb_job_id_t id;
	bool has_user, has_run;
	lb_run_t run;
	double step_cpu_sec;
	char texts[LB_MAX_LINE_BYTES + LB_F_COUNT];

	/* A short row, which a line break in its text may have cut. */
	char held[LB_MAX_LINE_BYTES + 1];
	size_t held_len, held_cells;
	uint64_t held_line;
} reader_t;

static int finish_job(reader_t *r)
{
	bool had_run = r->has_run;

	r->has_run = r->has_user = false;
	return had_run ? lb_sink_run(r->sink, &r->run) : 0;
}

static void keep_texts(reader_t *r)
{
	const char **texts[] = {&r->run.user, &r->run.name, &r->run.comment,
				&r->run.admin_comment, &r->run.nodes};
	char *pool = r->texts;

	for (size_t i = 0; i < sizeof(texts) / sizeof(*texts); i++) {
		const char *copy = pool;

		pool = stpcpy(pool, *texts[i]) + 1;
		*texts[i] = copy;
	}
}

static void start_job(reader_t *r, const lb_row_t *row, uint64_t line)
{
	lb_skip_t skip = LB_SKIP_NOT_STARTED;
	lb_error_t cause;

	r->has_user = *row->text[LB_F_USER];
	r->has_run =
		!r->id.is_range && lb_run_from_row(row, &r->run, &skip, &cause);
	if (r->has_run) {
		r->run.id = r->id.job;
		r->run.index = r->id.index;
		r->step_cpu_sec = 0;
		keep_texts(r);
	} else if (skip == LB_SKIP_DAMAGED) {
		lb_sink_damage(r->sink, line, true, &cause);
	} else {
		r->sink->summary->skipped[skip]++;
	}
}

static bool read_id(const lb_row_t *row, lb_job_id_t *id)
{
	return lb_job_id_read(*row->text[LB_F_JOB_ID]
				      ? row->text[LB_F_JOB_ID]
				      : row->text[LB_F_JOB_ID_RAW],
			      id);
}

/*
 * A spreadsheet may drop the empty cells at a row's end. It is cut short if it
 * lacks one that sacct always fills.
 */
static bool is_cut(const reader_t *r, bool unterminated)
{
	if (r->columns.is_keyed)
		return false;
	for (size_t i = r->cells.count; i < r->columns.width; i++) {
		lb_field_t field = r->columns.field[i];

		if (field == LB_F_STATE || field == LB_F_START ||
		    field == LB_F_END || field == LB_F_ELAPSED ||
		    field == LB_F_ELAPSED_RAW ||
		    (unterminated && field != LB_F_OTHER))
			return true;
	}
	return false;
}

/* A line with no job id may be something other than a damaged row. */
static int take_other(reader_t *r, const char *text, uint64_t line,
		      const lb_error_t *cause, lb_error_t *err)
{
	const lb_columns_t *columns = &r->columns;
	lb_columns_t header;
	lb_error_t lack;

	if (lb_columns_from_header(text, &header)) {
		if (!lb_columns_check(&header, &lack))
			r->columns = header;
		else if (r->in_table && !r->has_list)
			return lb_fail(err, "line %" PRIu64 ": %s", line,
				       lack.text);
		return 0;
	}
	/* An empty row, or a rule. */
	if (!text[strspn(text, " \t\"|;,-=+:")])
		return 0;
	/* A title, or the rest of a text in the last column. */
	if (r->in_table
		    ? !columns->is_keyed && r->cells.count < columns->width &&
			      lb_field_is_text(
				      columns->field[columns->width - 1])
		    : !strpbrk(text, LB_DIGITS) || r->cells.count < 3 ||
			      lb_cell_is_blank(r->cells.at[1]))
		return 0;
	r->sink->rows++;
	lb_sink_damage(r->sink, line, true, cause);
	return 0;
}

/* r->cells are those of text. */
static int take_row(reader_t *r, const char *text, uint64_t line,
		    bool unterminated, lb_error_t *err)
{
	lb_error_t cause;
	lb_job_id_t id;
	lb_row_t row;
	bool same_job;
	int bad = lb_row_read(&r->rows, &r->columns, &r->cells, &row, &cause);

	if (!read_id(&row, &id)) {
		if (!bad)
			lb_fail(&cause, "it has no JobID");
		return take_other(r, text, line, &cause, err);
	}
	if (!bad && is_cut(r, unterminated))
		bad = lb_fail(&cause, "it has %zu cells for %zu columns",
			      r->cells.count, r->columns.width);
	r->in_table = true;
	r->sink->rows++;
	same_job = id.job == r->id.job && id.index == r->id.index;
	/* A spreadsheet saves step 12.0 as 12, but steps have no user. */
	if (!bad && same_job && r->has_user && !*row.text[LB_F_USER])
		id.is_step = true;
	if (!id.is_step) {
		if (finish_job(r))
			return -1;
		r->id = id;
	}
	if (bad)
		lb_sink_damage(r->sink, line, !id.is_step, &cause);
	else if (!id.is_step)
		start_job(r, &row, line);
	else if (same_job && r->has_run)
		lb_run_add_step(&r->run, &row, &r->step_cpu_sec);
	return 0;
}

static int take_held(reader_t *r, bool unterminated, lb_error_t *err)
{
	if (!r->held_len)
		return 0;
	r->held_len = 0;
	lb_cells_split(r->held, &r->columns.delimiter, &r->cells);
	return take_row(r, r->held, r->held_line, unterminated, err);
}

/* Whether the line in r->cells goes on where the held row broke off. */
static bool continues(reader_t *r, size_t len)
{
	lb_job_id_t id;
	lb_row_t row;

	if (r->held_len + 1 + len > LB_MAX_LINE_BYTES ||
	    r->held_cells + r->cells.count - 1 > r->columns.width ||
	    !lb_field_is_text(r->columns.field[r->held_cells - 1]))
		return false;
	return lb_row_read(&r->rows, &r->columns, &r->cells, &row, NULL) ||
	       !read_id(&row, &id);
}

static int take_line(reader_t *r, const char *text, uint64_t line,
		     lb_error_t *err)
{
	lb_cells_split(text, &r->columns.delimiter, &r->cells);
	if (r->held_len && continues(r, strlen(text))) {
		r->held[r->held_len++] = '\n';
		r->held_len = stpcpy(r->held + r->held_len, text) - r->held;
		r->held_cells += r->cells.count - 1;
		return r->held_cells < r->columns.width
			       ? 0
			       : take_held(r, false, err);
	}
	if (r->held_len) {
		if (take_held(r, false, err))
			return -1;
		lb_cells_split(text, &r->columns.delimiter, &r->cells);
	}
	if (r->columns.is_keyed || r->cells.count >= r->columns.width)
		return take_row(r, text, line, false, err);
	r->held_len = stpcpy(r->held, text) - r->held;
	r->held_cells = r->cells.count;
	r->held_line = line;
	return 0;
}

static int read_rows(reader_t *r, lb_trace_lines_t *lines, lb_error_t *err)
{
	const char *text;
	int rc;

	while ((rc = lb_trace_lines_next(lines, &text, err)) > 0) {
		if (take_line(r, text, lines->number, err))
			return -1;
		if (lb_sink_is_hopeless(r->sink, false))
			return 0;
	}
	if (rc || take_held(r, lines->unterminated, err))
		return -1;
	return finish_job(r);
}

int lb_sacct_read(lb_trace_lines_t *lines, const char *fields, lb_sink_t *sink,
		  lb_error_t *err)
{
	reader_t *r = calloc(1, sizeof(*r));
	int rc;

	if (!r)
		return lb_fail(err, "out of memory");
	r->sink = sink;
	r->has_list = fields;
	tzset();
	rc = lb_columns_find(lines, fields, &r->columns, err);
	if (!rc)
		rc = read_rows(r, lines, err);
	free(r);
	return rc;
}
