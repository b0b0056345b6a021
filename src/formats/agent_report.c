/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One line, on which what is not known is left out:
 *
 *   lbhoa report format 1 node=n1 sent=1800000000000000 next=10 other=0.25
 *   mb=900 speed=412.5 confidence=1 urgent=1
 *
 * Fields may be added after "next" without a new version.
 */

#include "formats/agent_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "formats/measure_text.h"

#define MAGIC "lbhoa report format "
#define FORMAT_VERSION 1
#define LEAST_NEXT_SEC 0.001
#define MOST_NEXT_SEC 86400.0

size_t lb_agent_report_format(const lb_agent_report_t *report,
			      char text[LB_MAX_REPORT_BYTES])
{
	/* The longest name with the longest numbers fits. */
	lb_pen_t pen = {text, LB_MAX_REPORT_BYTES - 1, 0};
	char sent[32];

	snprintf(sent, sizeof(sent), " sent=%" PRIu64, report->sent_usec);
	lb_put(&pen, MAGIC);
	lb_put_number(&pen, FORMAT_VERSION, 0);
	lb_put(&pen, " node=");
	lb_put_clean(&pen, *report->node ? report->node : "?",
		     sizeof(report->node) - 1, " ,");
	lb_put(&pen, sent);
	lb_put(&pen, " next=");
	lb_put_number(
		&pen,
		fmin(fmax(report->next_sec, LEAST_NEXT_SEC), MOST_NEXT_SEC), 3);
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
		lb_put_measure(&pen, m, report->values[m]);
	lb_put(&pen, " confidence=");
	lb_put_number(&pen, fmin(fmax(report->speed_confidence, 0), 1),
		      LB_MEASURE_DECIMALS);
	lb_put(&pen, report->urgent ? " urgent=1\n" : "\n");
	text[pen.len] = '\0';
	return pen.len;
}

static bool _take_usec(lb_cursor_t *cursor, uint64_t *usec)
{
	const char *start = cursor->at;

	for (*usec = 0; cursor->at != cursor->end && *cursor->at >= '0' &&
			*cursor->at <= '9';
	     cursor->at++)
		if (__builtin_mul_overflow(*usec, 10, usec) ||
		    __builtin_add_overflow(*usec, *cursor->at - '0', usec))
			return false;
	return cursor->at != start;
}

static bool _take_within(lb_cursor_t *cursor, double least, double most,
			 double *value)
{
	return lb_take_number(cursor, value) && *value >= least &&
	       *value <= most;
}

static bool _take_field(lb_cursor_t *cursor, lb_agent_report_t *report)
{
	lb_measure_t m;

	if (lb_take_measure_key(cursor, &m))
		return lb_take_measure(cursor, m, &report->values[m]);
	if (lb_take(cursor, " confidence="))
		return _take_within(cursor, 0, 1, &report->speed_confidence);
	if (lb_take(cursor, " urgent=")) {
		report->urgent = lb_take(cursor, "1");
		return report->urgent || lb_take(cursor, "0");
	}
	return lb_skip_field(cursor);
}

static bool _take_report(lb_cursor_t *cursor, lb_agent_report_t *report)
{
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
		report->values[m] = NAN;
	if (!lb_take(cursor, " node=") ||
	    !lb_take_word(cursor, report->node, sizeof(report->node)) ||
	    !lb_take(cursor, " sent=") ||
	    !_take_usec(cursor, &report->sent_usec) ||
	    !lb_take(cursor, " next=") ||
	    !_take_within(cursor, LEAST_NEXT_SEC, MOST_NEXT_SEC,
			  &report->next_sec))
		return false;
	while (!lb_take(cursor, "\n"))
		if (!_take_field(cursor, report))
			return false;
	return cursor->at == cursor->end;
}

int lb_agent_report_parse(const char *text, size_t len,
			  lb_agent_report_t *report, lb_error_t *err)
{
	lb_cursor_t cursor = {text, text + len};
	lb_agent_report_t read = {0};
	uint32_t version;

	if (len > LB_MAX_REPORT_BYTES)
		return lb_fail(err, "%zu bytes, and a report has at most %d",
			       len, LB_MAX_REPORT_BYTES);
	if (!lb_take(&cursor, MAGIC) || !lb_take_count(&cursor, &version))
		return lb_fail(err,
			       "not a report: it does not start with \"" MAGIC
			       "%d\"",
			       FORMAT_VERSION);
	if (version != FORMAT_VERSION)
		return lb_fail(err,
			       "it has format %u, and this version of lbhoad "
			       "reads format %d",
			       version, FORMAT_VERSION);
	if (!_take_report(&cursor, &read))
		return lb_fail(err, "damaged or out of range near byte %td",
			       cursor.at - text);
	*report = read;
	return 0;
}
