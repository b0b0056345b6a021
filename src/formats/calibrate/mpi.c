/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The output of MPI benchmarks, among whatever else a job printed. A rate is
 * worked out from the time where there is one: IMB's and NetPIPE's "M" is 2^20
 * in some versions and 10^6 in others.
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/number.h"
#include "formats/calibrate/readers.h"
#include "formats/text.h"

#define MAX_WORDS 12
#define USEC 1e-6

typedef struct {
	const char *words[MAX_WORDS];
	double values[MAX_WORDS]; /* NAN for a word */
	size_t count, numbers;
} line_t;

/* The table that the lines above have announced. */
typedef struct {
	char name[64];
	lb_series_kind_t kind;
	size_t column; /* 0 while there is none, or it is of no use */
	bool timed;    /* the column has microseconds, not MB/s */
	bool for_two;  /* IMB repeats its tables for more processes */
	bool announced;
} table_t;

typedef struct {
	table_t table;
	const char *nodes;
	lb_survey_t *survey;
	size_t points;
	lb_error_t *err;
} reader_t;

static void split(char *text, line_t *line)
{
	char *rest, *word = strtok_r(text, " \t\r", &rest);

	*line = (line_t){0};
	/* The rank that `srun --label` adds, or NetPIPE's count of lines. */
	if (word && !strcmp(word + strspn(word, "0123456789"), ":"))
		word = strtok_r(NULL, " \t\r", &rest);
	for (size_t w = 0; w < MAX_WORDS; w++) {
		line->words[w] = word ? word : "";
		line->values[w] = NAN;
		if (!word)
			continue;
		line->count++;
		line->numbers += lb_read_decimal(
			word, strlen(word), LB_MAX_VALUE, &line->values[w]);
		word = strtok_r(NULL, " \t\r", &rest);
	}
}

/* Its place, or 0. */
static size_t find(const line_t *line, const char *word)
{
	for (size_t w = 1; w < line->count; w++)
		if (!strcmp(line->words[w], word))
			return w;
	return 0;
}

static bool says(const line_t *line, size_t w, const char *word)
{
	return !strcmp(line->words[w], word);
}

/* Such as "# OSU MPI Bandwidth Test v7.1". Other tests have more words. */
static void announce_osu(const line_t *line, table_t *table)
{
	bool plain = says(line, 4, "Test");

	if (plain && says(line, 3, "Bandwidth"))
		*table = (table_t){"osu_bw", LB_SERIES_STREAM, .column = 1};
	else if (plain && says(line, 3, "Latency"))
		*table = (table_t){"osu_latency", LB_SERIES_PING_PONG,
				   .column = 1, .timed = true};
	else
		*table = (table_t){0};
}

static void announce_imb(const char *benchmark, table_t *table)
{
	*table = (table_t){.kind = strcmp(benchmark, "PingPong")
					   ? LB_SERIES_PRIMITIVE
					   : LB_SERIES_PING_PONG,
			   .timed = true,
			   .for_two = true};
	snprintf(table->name, sizeof(table->name), "IMB %.50s", benchmark);
}

static void read_heading(const line_t *line, table_t *table)
{
	if (says(line, 1, "OSU")) {
		announce_osu(line, table);
	} else if (says(line, 1, "Benchmarking")) {
		announce_imb(line->words[2], table);
	} else if (says(line, 1, "#processes")) {
		table->for_two = line->values[3] == 2;
	} else if (says(line, 0, "#bytes")) {
		/* A table copied without its title. */
		if (!table->announced)
			announce_imb("PingPong", table);
		table->column =
			find(line, "t[usec]") + find(line, "t_max[usec]");
		if (!table->for_two)
			table->column = 0;
	} else {
		return;
	}
	table->announced = true;
}

static int add(reader_t *r, lb_series_kind_t kind, const char *name,
	       double bytes, double bps)
{
	lb_series_t *series;

	if (bytes == 0)
		return 0;
	series = lb_survey_series(r->survey, kind, name, r->nodes, r->err);
	r->points++;
	return series ? lb_series_add(series, bytes, bps, r->err) : -1;
}

/* np.out has no heading, so its rate and time must bear each other out. */
static int read_netpipe(reader_t *r, const line_t *line)
{
	const double *v = line->values;
	double bits = 8 * v[0], bps, stated_bps, rounding_bps;

	if (says(line, 1, "bytes") && says(line, 6, "Mbps") &&
	    says(line, 9, "usec")) {
		/* Version 3 on the screen. */
		bps = bits / (v[8] * USEC);
		stated_bps = v[5] * 1e6;
		rounding_bps = 1e4;
	} else if (line->count == 3 && line->numbers == 3) {
		/* Versions 3 and 4: bytes, Mbps, seconds. */
		bps = bits / v[2];
		stated_bps = v[1] * 1e6;
		rounding_bps = 1;
	} else if (line->count == 5 && line->numbers == 5) {
		/* Version 5: bytes, mean, least and most Gbps, microseconds. */
		bps = bits / (v[4] * USEC);
		stated_bps = v[1] * 1e9;
		rounding_bps = 1e6;
	} else {
		return 0;
	}
	if (!isfinite(bps) ||
	    !(fabs(bps - stated_bps) <= bps / 10 + rounding_bps))
		return 0;
	return add(r, LB_SERIES_PING_PONG, "NetPIPE", v[0], bps);
}

static int read_line(reader_t *r, const line_t *line)
{
	const table_t *table = &r->table;
	double bytes = line->values[0], value = line->values[table->column];

	if (line->words[0][0] == '#')
		read_heading(line, &r->table);
	if (isnan(bytes))
		return 0;
	if (!table->announced)
		return read_netpipe(r, line);
	/* Such as IMB's "time-out" in place of the figures. */
	if (!table->column || isnan(value) || isnan(line->values[1]))
		return 0;
	if (find(line, "Fail"))
		return lb_fail(r->err, "the benchmark's validation failed");
	return add(r, table->kind, table->name, bytes,
		   table->timed ? 8 * bytes / (value * USEC) : 8e6 * value);
}

int lb_mpi_output_parse(char *text, const char *nodes, lb_survey_t *survey,
			lb_error_t *err)
{
	lb_error_t cause;
	reader_t r = {.nodes = nodes, .survey = survey, .err = &cause};

	text += lb_text_skip_bom(text) - text;
	for (size_t number = 1; text; number++) {
		line_t line;

		split(strsep(&text, "\n"), &line);
		if (read_line(&r, &line))
			return lb_fail(err, "line %zu: %s", number, cause.text);
	}
	if (r.points)
		return 0;
	return lb_fail(err, "no rates found: expected the output of osu_bw, "
			    "osu_latency or IMB-MPI1 with its headings, or "
			    "NetPIPE's np.out");
}
