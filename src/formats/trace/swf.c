/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Standard Workload Format of the Parallel Workloads Archive. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "formats/trace/readers.h"
#include "formats/trace/values.h"

enum {
	JOB,
	SUBMIT,
	WAIT,
	RUN_TIME,
	PROCESSORS,
	AVERAGE_CPU,
	USED_KB,
	ASKED_PROCESSORS,
	ASKED_TIME,
	ASKED_KB,
	STATUS,
	USER,
	GROUP,
	EXECUTABLE,
	COLUMNS = 18
};

enum {
	FAILED,
	COMPLETED,
	PART,
	LAST_PART,
	LAST_PART_FAILED,
	CANCELLED
};

/* For one processor: what few jobs have, and what none has. */
#define RARE_KB (256 * LB_MIB)
#define IMPOSSIBLE_KB (4096 * LB_MIB)

#define MAX_SEC 1e11
#define ROWS_FOR_FILLER 100

typedef struct {
	lb_sink_t *sink;
	const char *separators;
	bool in_table; /* past the titles */
	bool has_cpu, used_is_kb, asked_is_kb;
	double origin_sec;
	double whole_job;	       /* the last that was listed whole */
	double part_job, part_end_sec; /* the last part */
} reader_t;

/* Missing values, which are negative, become NAN. */
static int read_row(const char *line, const char *separators, double *row,
		    lb_error_t *err)
{
	for (int i = 0; i < COLUMNS; i++) {
		size_t len, minus;

		line += strspn(line, separators);
		if (!(len = strcspn(line, separators)))
			return lb_fail(err, "it has %d columns, not %d", i,
				       COLUMNS);
		minus = *line == '-';
		row[i] = lb_trace_number(line + minus, len - minus);
		if (isnan(row[i]))
			return lb_fail(err,
				       "column %d, '%.*s', is not a number",
				       i + 1, len < 60 ? (int) len : 60, line);
		if (minus)
			row[i] = NAN;
		line += len;
	}
	return 0;
}

/* The text of a comment, or NULL. */
static const char *comment(const char *line)
{
	line += strspn(line, " \t\"");
	return *line == ';' || *line == '#' ? line + strspn(line, ";# \t")
					    : NULL;
}

/* Those under which the first lines have a row, or NULL. */
static const char *find_separators(const lb_trace_lines_t *lines)
{
	static const char *const sets[] = {" \t\"", "; \t\"", ", \t\""};
	double row[COLUMNS] = {0};

	for (size_t i = 0; i < lines->head_count; i++)
		for (size_t k = 0; k < sizeof(sets) / sizeof(*sets); k++)
			if (!comment(lines->head[i]) &&
			    !read_row(lines->head[i], sets[k], row, NULL))
				return sets[k];
	return NULL;
}

bool lb_swf_detect(const lb_trace_lines_t *lines)
{
	for (size_t i = 0; i < lines->head_count; i++) {
		const char *text = comment(lines->head[i]);

		if (text && *lines->head[i] == ';' &&
		    (!strncasecmp(text, "Version:", 8) ||
		     !strncasecmp(text, "Computer:", 9)))
			return true;
	}
	return find_separators(lines);
}

/*
 * Some files have bytes, or the whole job's memory. Their small figures would
 * pass one by one, so the column is judged by its first rows.
 */
static bool is_in_kb(const lb_trace_lines_t *lines, const char *separators,
		     int column)
{
	size_t known = 0, rare = 0;
	double row[COLUMNS] = {0};

	for (size_t i = 0; i < lines->head_count; i++) {
		if (read_row(lines->head[i], separators, row, NULL))
			continue;
		known += row[column] > 0;
		rare += row[column] > RARE_KB;
	}
	return rare * 4 <= known;
}

/* Some converters fill a measured column with one figure, in place of -1. */
static bool is_filler(const lb_trace_lines_t *lines, const char *separators,
		      int column)
{
	double row[COLUMNS] = {0}, first = NAN, first_sec = NAN;
	bool jobs_differ = false;
	size_t count = 0;

	for (size_t i = 0; i < lines->head_count; i++) {
		if (read_row(lines->head[i], separators, row, NULL))
			continue;
		if (!count++) {
			first = row[column];
			first_sec = row[RUN_TIME];
		}
		if (row[column] != first)
			return false;
		jobs_differ |= row[RUN_TIME] > 2 * first_sec ||
			       row[RUN_TIME] < first_sec / 2;
	}
	return count >= ROWS_FOR_FILLER && jobs_differ;
}

static double memory_mb(double kb, bool is_kb)
{
	return is_kb && kb > 0 && kb < IMPOSSIBLE_KB ? kb / 1024 : NAN;
}

static lb_outcome_t outcome(double status)
{
	if (status == FAILED || status == LAST_PART_FAILED)
		return LB_RUN_FAILED;
	if (status == PART)
		return LB_RUN_INTERRUPTED;
	return status == CANCELLED ? LB_RUN_CANCELLED : LB_RUN_COMPLETED;
}

static int visit(reader_t *r, const double *row, double submit_sec)
{
	double cpus =
		row[PROCESSORS] >= 1 ? row[PROCESSORS] : row[ASKED_PROCESSORS];
	char user[32] = "", name[32] = "";
	lb_run_t run = {
		.id = (uint64_t) row[JOB],
		.index = LB_NO_TASK,
		.user = user,
		.name = name,
		.comment = "",
		.admin_comment = "",
		.nodes = "",
		.outcome = outcome(row[STATUS]),
		.submit_sec = submit_sec,
		.start_sec = submit_sec + fmax(row[WAIT], 0),
		.elapsed_sec = row[RUN_TIME],
		.limit_sec = row[ASKED_TIME] > 0 ? row[ASKED_TIME] : NAN,
		.cpu_sec = NAN,
		.peak_mb = memory_mb(row[USED_KB], r->used_is_kb),
		.net_bytes = NAN,
		.file_bytes = NAN,
		.disk_bytes = NAN,
	};

	if (cpus >= 1 && cpus <= UINT32_MAX)
		run.cpus = (uint32_t) cpus;
	else
		cpus = NAN;
	run.end_sec = r->part_end_sec = run.start_sec + run.elapsed_sec;
	r->part_job = row[JOB];
	run.memory_mb = cpus * memory_mb(row[ASKED_KB], r->asked_is_kb);
	/* No processor works for longer than the job runs, rounding aside. */
	if (r->has_cpu && row[AVERAGE_CPU] > 0 &&
	    row[AVERAGE_CPU] <= 1.1 * row[RUN_TIME] + 2)
		run.cpu_sec = cpus * row[AVERAGE_CPU];
	if (!isnan(row[USER]))
		snprintf(user, sizeof(user), "%.0f", row[USER]);
	if (!isnan(row[EXECUTABLE]))
		snprintf(name, sizeof(name), "%.0f", row[EXECUTABLE]);
	return lb_sink_run(r->sink, &run);
}

static double find_submit_sec(const reader_t *r, const double *row)
{
	/* A job's later parts wait from the end of the one before. */
	if (isnan(row[SUBMIT]))
		return row[JOB] == r->part_job ? r->part_end_sec : NAN;
	/* Some files have an origin, and yet count from the epoch. */
	return row[SUBMIT] + (row[SUBMIT] < r->origin_sec ? r->origin_sec : 0);
}

static int take_row(reader_t *r, const double *row, uint64_t line)
{
	bool is_part = row[STATUS] >= PART && row[STATUS] <= LAST_PART_FAILED;
	double submit_sec = find_submit_sec(r, row);
	uint64_t *skipped = r->sink->summary->skipped;
	lb_error_t cause;

	if (!is_part)
		r->whole_job = row[JOB];
	if (is_part && row[JOB] == r->whole_job) {
		skipped[LB_SKIP_PARTIAL]++;
	} else if (row[STATUS] == CANCELLED && !(row[RUN_TIME] > 0)) {
		skipped[LB_SKIP_NOT_STARTED]++;
	} else if (isnan(row[RUN_TIME])) {
		skipped[LB_SKIP_NO_RUN_TIME]++;
	} else if (row[JOB] < 0x1p53 &&
		   submit_sec + fmax(row[WAIT], 0) + row[RUN_TIME] < MAX_SEC) {
		return visit(r, row, submit_sec);
	} else {
		lb_fail(&cause, "its job number or times are missing or too "
				"large");
		lb_sink_damage(r->sink, line, true, &cause);
	}
	return 0;
}

static void read_origin(reader_t *r, const char *text)
{
	static const char key[] = "UnixStartTime";

	if (strncasecmp(text, key, strlen(key)) != 0)
		return;
	text += strlen(key);
	text += strspn(text, ":;, \t\"");
	r->origin_sec = fmax(lb_trace_number(text, strspn(text, LB_DIGITS)), 0);
}

static int take_line(reader_t *r, const char *text, uint64_t line)
{
	const char *first = text + strspn(text, r->separators);
	double row[COLUMNS] = {0};
	lb_error_t cause;

	if (comment(text)) {
		read_origin(r, comment(text));
		return 0;
	}
	if (!*first || (!r->in_table && !strchr(LB_DIGITS, *first)))
		return 0;
	r->in_table = true;
	r->sink->rows++;
	if (!read_row(text, r->separators, row, &cause))
		return take_row(r, row, line);
	lb_sink_damage(r->sink, line, true, &cause);
	return 0;
}

int lb_swf_read(lb_trace_lines_t *lines, lb_sink_t *sink, lb_error_t *err)
{
	reader_t r = {.sink = sink,
		      .separators = find_separators(lines),
		      .whole_job = NAN,
		      .part_job = NAN};
	const char *text;
	int rc = 0;

	if (!r.separators)
		r.separators = " \t";
	r.has_cpu = !is_filler(lines, r.separators, AVERAGE_CPU);
	r.used_is_kb = is_in_kb(lines, r.separators, USED_KB) &&
		       !is_filler(lines, r.separators, USED_KB);
	r.asked_is_kb = is_in_kb(lines, r.separators, ASKED_KB);
	while (!lb_sink_is_hopeless(sink, false) &&
	       (rc = lb_trace_lines_next(lines, &text, err)) > 0)
		if (take_line(&r, text, lines->number))
			return -1;
	return rc < 0 ? -1 : 0;
}
