/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A version line, a line of facts, a line for each node, and "end". Fields may
 * be added at the end of a line without a new version.
 */

#include "formats/status.h"

#include <stdlib.h>
#include <string.h>

#include "formats/phrase.h"

#define MAGIC "lbhoa nodes format "
#define FORMAT_VERSION 1
#define LAST_LINE "end\n"
#define DECIMALS 6
#define TIME_DECIMALS 3
/* Enough for most; no node's line is shorter than the least. */
#define USUAL_LINE_BYTES 256
#define LEAST_LINE_BYTES 64

static const char *const figure_keys[LB_QUANTITY_COUNT] = {
	[LB_BUSY] = " busy=",
	[LB_AVAIL_MB] = " mb=",
	[LB_NET_USED] = " net=",
	[LB_SPEED] = " speed=",
	[LB_BANDWIDTH_BPS] = " bps="};

static void _put_optional(lb_pen_t *pen, const char *key,
			  const lb_sample_t *sample)
{
	if (sample->at_sec > 0) {
		lb_put_field(pen, key, sample->value, 0);
		lb_put_field(pen, ",", sample->at_sec, TIME_DECIMALS);
	}
}

static void _put_node(lb_pen_t *pen, const lb_node_status_t *node)
{
	lb_put_clean(pen, *node->name ? node->name : "?",
		     sizeof(node->name) - 1, " ,");
	lb_put(pen, node->asleep ? " asleep" : " awake");
	lb_put_field(pen, " cpus=", node->cpus, 0);
	lb_put_field(pen, " allowed=", node->allowed_cpus, 0);
	lb_put_field(pen, " held=", node->held_cpus, 0);
	lb_put_field(pen, " jobs=", node->job_count, 0);
	for (size_t q = 0; q < LB_QUANTITY_COUNT; q++) {
		const lb_figure_t *figure = &node->figures[q];

		lb_put_field(pen, figure_keys[q], figure->value, DECIMALS);
		lb_put(pen, ",");
		lb_put(pen, lb_source_name(figure->source));
		lb_put_field(pen, ",", figure->at_sec, TIME_DECIMALS);
	}
	lb_put_field(pen, " effective=", node->effective_speed, DECIMALS);
	lb_put(pen, " classes=");
	lb_put(pen, lb_class_name(node->cpu_class));
	lb_put(pen, ",");
	lb_put(pen, lb_class_name(node->net_class));
	lb_put_field(pen, " rise=", node->rise_busy, DECIMALS);
	lb_put_field(pen, ",", node->rise_sec, TIME_DECIMALS);
	_put_optional(pen, " watts=", &node->watts);
	_put_optional(pen, " files=", &node->file_bps);
	lb_put(pen, node->offline ? " offline\n" : "\n");
}

static void _put_status(lb_pen_t *pen, const void *subject)
{
	const lb_status_t *status = subject;

	lb_put_field(pen, MAGIC, FORMAT_VERSION, 0);
	lb_put_field(pen, "\nwritten=", status->written_sec, TIME_DECIMALS);
	lb_put(pen, status->enforce ? " mode=enforce" : " mode=advise");
	lb_put_field(pen, " nodes=", (double) status->node_count, 0);
	lb_put(pen, "\n");
	for (size_t n = 0; n < status->node_count; n++)
		_put_node(pen, &status->nodes[n]);
	lb_put(pen, LAST_LINE);
}

char *lb_status_format(const lb_status_t *status)
{
	return lb_compose(_put_status, status,
			  (status->node_count + 1) * USUAL_LINE_BYTES);
}

static bool _number(lb_cursor_t *cursor, const char *lead, double *value)
{
	return lb_take(cursor, lead) && lb_take_number(cursor, value);
}

static bool _count(lb_cursor_t *cursor, const char *lead, uint32_t *count)
{
	return lb_take(cursor, lead) && lb_take_count(cursor, count);
}

static bool _either(lb_cursor_t *cursor, const char *yes, const char *no,
		    bool *value)
{
	*value = lb_take(cursor, yes);
	return *value || lb_take(cursor, no);
}

static bool _class(lb_cursor_t *cursor, const char *lead, lb_class_t *value)
{
	if (!lb_take(cursor, lead))
		return false;
	for (*value = LB_LIGHT; *value <= LB_HEAVY; ++*value)
		if (lb_take(cursor, lb_class_name(*value)))
			return true;
	return false;
}

static bool _optional(lb_cursor_t *cursor, const char *key, lb_sample_t *sample)
{
	return !lb_take(cursor, key) ||
	       (lb_take_number(cursor, &sample->value) &&
		_number(cursor, ",", &sample->at_sec));
}

static bool _end_line(lb_cursor_t *cursor)
{
	if (lb_take(cursor, " "))
		while (cursor->at < cursor->end && *cursor->at != '\n')
			cursor->at++;
	return lb_take(cursor, "\n");
}

static bool _take_node(lb_cursor_t *cursor, lb_node_status_t *node)
{
	if (!lb_take_word(cursor, node->name, sizeof(node->name)) ||
	    !_either(cursor, " asleep", " awake", &node->asleep) ||
	    !_count(cursor, " cpus=", &node->cpus) ||
	    !_count(cursor, " allowed=", &node->allowed_cpus) ||
	    !_count(cursor, " held=", &node->held_cpus) ||
	    !_count(cursor, " jobs=", &node->job_count))
		return false;
	for (size_t q = 0; q < LB_QUANTITY_COUNT; q++) {
		lb_figure_t *figure = &node->figures[q];

		if (!_number(cursor, figure_keys[q], &figure->value) ||
		    !lb_take(cursor, ",") ||
		    !lb_take_source(cursor, &figure->source) ||
		    !_number(cursor, ",", &figure->at_sec))
			return false;
	}
	if (!_number(cursor, " effective=", &node->effective_speed) ||
	    !_class(cursor, " classes=", &node->cpu_class) ||
	    !_class(cursor, ",", &node->net_class) ||
	    !_number(cursor, " rise=", &node->rise_busy) ||
	    !_number(cursor, ",", &node->rise_sec) ||
	    !_optional(cursor, " watts=", &node->watts) ||
	    !_optional(cursor, " files=", &node->file_bps))
		return false;
	node->offline = lb_take(cursor, " offline");
	return _end_line(cursor);
}

static int _fail_line(lb_error_t *err, size_t line)
{
	return lb_fail(err, "line %zu is damaged", line);
}

/* cursor holds the nodes' lines and no more. */
static int _parse_nodes(lb_cursor_t *cursor, lb_status_t *status,
			lb_error_t *err)
{
	const size_t first_line = 3;

	for (size_t n = 0; n < status->node_count; n++)
		if (!_take_node(cursor, &status->nodes[n]))
			return _fail_line(err, first_line + n);
	if (cursor->at != cursor->end)
		return _fail_line(err, first_line + status->node_count);
	return 0;
}

int lb_status_parse(const char *text, size_t len, lb_status_t *status,
		    lb_error_t *err)
{
	const size_t tail = strlen("\n" LAST_LINE);
	lb_cursor_t cursor = {text, text + len};
	lb_status_t read = {0};
	uint32_t version, count;

	if (!_count(&cursor, MAGIC, &version))
		return lb_fail(err,
			       "not a table of nodes: it does not start "
			       "with \"" MAGIC "%d\"",
			       FORMAT_VERSION);
	if (version != FORMAT_VERSION)
		return lb_fail(err,
			       "it has format %u, and this version of lbhoa "
			       "reads format %d",
			       version, FORMAT_VERSION);
	if (memcmp(cursor.end - tail, "\n" LAST_LINE, tail) != 0)
		return lb_fail(err, "cut short: its last line is not \"end\"");
	cursor.end -= strlen(LAST_LINE);
	if (!_end_line(&cursor))
		return _fail_line(err, 1);
	if (!_number(&cursor, "written=", &read.written_sec) ||
	    !_either(&cursor, " mode=enforce", " mode=advise", &read.enforce) ||
	    !_count(&cursor, " nodes=", &count) || !_end_line(&cursor))
		return _fail_line(err, 2);
	if (count > len / LEAST_LINE_BYTES)
		return lb_fail(err,
			       "too short for the %u nodes that line 2 "
			       "announces",
			       count);
	read.node_count = count;
	if (!(read.nodes = calloc(read.node_count + 1, sizeof(*read.nodes))))
		return lb_fail(err, "out of memory");
	if (_parse_nodes(&cursor, &read, err)) {
		free(read.nodes);
		return -1;
	}
	*status = read;
	return 0;
}
