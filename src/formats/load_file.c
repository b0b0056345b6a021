/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A version line, a line for each node, and "end":
 *
 *   lbhoa load format 1 nodes=1
 *   n1 other=0.25,1800000000.5,35 speed=2,1799990000,604800 bench=412.5,1
 *   end
 *
 * A measure, and a "used_" figure of accounting, has its value, time and life.
 * Fields may be added to any line without a new version.
 */

#include "formats/load_file.h"

#include <stdlib.h>
#include <string.h>

#include "formats/frame.h"
#include "formats/measure_text.h"

#define KIND "load"
#define FORMAT_VERSION 1
#define TIME_DECIMALS 3
#define USAGE_DECIMALS 3
#define MAX_NAME_BYTES 256
#define MAX_NODES 500000
#define USUAL_LINE_BYTES 320
#define LEAST_LINE_BYTES 2

static const char *const usage_keys[LB_USAGE_COUNT] = {
	[LB_USED_CPUS] = " used_cpus=",
	[LB_USED_MB] = " used_mb=",
	[LB_USED_FILE_BPS] = " used_files=",
	[LB_USED_PACKETS] = " used_packets=",
	[LB_USED_NET_BPS] = " used_net="};

static void _put_times(lb_pen_t *pen, const lb_sample_t *sample)
{
	lb_put_field(pen, ",", sample->at_sec, TIME_DECIMALS);
	lb_put_field(pen, ",", sample->life_sec, TIME_DECIMALS);
}

static void _put_node(lb_pen_t *pen, const lb_measured_node_t *node)
{
	lb_put_clean(pen, node->name, MAX_NAME_BYTES - 1, " ,");
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++) {
		const lb_sample_t *sample = &node->of[m];

		if (sample->life_sec > 0 &&
		    lb_put_measure(pen, m, sample->value))
			_put_times(pen, sample);
	}
	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++) {
		const lb_sample_t *sample = &node->usage.of[u];

		if (sample->life_sec > 0 && sample->value >= 0) {
			lb_put_field(pen, usage_keys[u], sample->value,
				     USAGE_DECIMALS);
			_put_times(pen, sample);
		}
	}
	if (node->bench_speed > 0) {
		lb_put_field(pen, " bench=", node->bench_speed,
			     LB_MEASURE_DECIMALS);
		lb_put_field(pen, ",", node->bench_confidence,
			     LB_MEASURE_DECIMALS);
	}
	lb_put_field(pen, " sent=", node->sent_sec, LB_MEASURE_DECIMALS);
	lb_put(pen, "\n");
}

static void _put_file(lb_pen_t *pen, const void *subject)
{
	const lb_load_file_t *file = subject;

	lb_put_frame(pen, KIND, FORMAT_VERSION);
	lb_put_field(pen, " nodes=", (double) file->node_count, 0);
	lb_put(pen, "\n");
	for (size_t n = 0; n < file->node_count; n++)
		_put_node(pen, &file->nodes[n]);
	lb_put(pen, LB_LAST_LINE);
}

char *lb_load_file_format(const lb_load_file_t *file)
{
	return lb_compose(_put_file, file,
			  (file->node_count + 1) * USUAL_LINE_BYTES);
}

static bool _take_positive(lb_cursor_t *cursor, double *value)
{
	return lb_take_number(cursor, value) && *value >= 0;
}

static bool _take_next(lb_cursor_t *cursor, double *value)
{
	return lb_take(cursor, ",") && _take_positive(cursor, value);
}

static bool _take_field(lb_cursor_t *cursor, lb_measured_node_t *node)
{
	lb_measure_t m;

	if (lb_take_measure_key(cursor, &m))
		return lb_take_measure(cursor, m, &node->of[m].value) &&
		       _take_next(cursor, &node->of[m].at_sec) &&
		       _take_next(cursor, &node->of[m].life_sec);
	if (lb_take(cursor, " bench="))
		return _take_positive(cursor, &node->bench_speed) &&
		       _take_next(cursor, &node->bench_confidence) &&
		       node->bench_confidence <= 1;
	if (lb_take(cursor, " sent="))
		return _take_positive(cursor, &node->sent_sec);
	for (lb_usage_kind_t u = 0; u < LB_USAGE_COUNT; u++) {
		lb_sample_t *sample = &node->usage.of[u];

		if (lb_take(cursor, usage_keys[u]))
			return _take_positive(cursor, &sample->value) &&
			       _take_next(cursor, &sample->at_sec) &&
			       _take_next(cursor, &sample->life_sec);
	}
	return lb_skip_field(cursor);
}

/* name has room for the rest of the line. */
static bool _take_node(lb_cursor_t *cursor, lb_measured_node_t *node,
		       char *name)
{
	*node = (lb_measured_node_t){.name = name};
	if (!lb_take_word(cursor, name, MAX_NAME_BYTES))
		return false;
	while (!lb_take(cursor, "\n"))
		if (!_take_field(cursor, node))
			return false;
	return true;
}

/* cursor holds the nodes' lines and no more; the names go after the nodes. */
static int _parse_nodes(lb_cursor_t *cursor, lb_load_file_t *file,
			lb_error_t *err)
{
	const size_t first_line = 2;
	char *name = (char *) (file->nodes + file->node_count);

	for (size_t n = 0; n < file->node_count; n++) {
		if (!_take_node(cursor, &file->nodes[n], name))
			return lb_fail(err, "line %zu is damaged",
				       first_line + n);
		if (n && strcmp(file->nodes[n - 1].name, name) >= 0)
			return lb_fail(err, "line %zu is out of order",
				       first_line + n);
		name += strlen(name) + 1;
	}
	if (cursor->at != cursor->end)
		return lb_fail(err, "more nodes than the %zu of line 1",
			       file->node_count);
	return 0;
}

/* Leaves the nodes' lines in cursor. */
static int _parse_frame(lb_cursor_t *cursor, uint32_t *count, lb_error_t *err)
{
	if (lb_take_frame(cursor, KIND, FORMAT_VERSION, err))
		return -1;
	if (!lb_take(cursor, " nodes=") || !lb_take_count(cursor, count) ||
	    !lb_take_line_end(cursor))
		return lb_fail(err, "line 1 is damaged");
	if (*count > MAX_NODES ||
	    *count > (size_t) (cursor->end - cursor->at) / LEAST_LINE_BYTES)
		return lb_fail(err, "line 1 announces %u nodes: too many",
			       *count);
	return 0;
}

lb_load_file_t *lb_load_file_parse(const char *text, size_t len,
				   lb_error_t *err)
{
	lb_cursor_t cursor = {text, text + len};
	lb_load_file_t *file;
	uint32_t count = 0;

	if (_parse_frame(&cursor, &count, err))
		return NULL;
	/* The names take no more room than the text that they are in. */
	if (!(file = malloc(sizeof(*file) + count * sizeof(*file->nodes) +
			    len))) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	*file = (lb_load_file_t){(lb_measured_node_t *) (file + 1), count};
	if (!_parse_nodes(&cursor, file, err))
		return file;
	free(file);
	return NULL;
}

static int _compare_name(const void *name, const void *node)
{
	return strcmp(name, ((const lb_measured_node_t *) node)->name);
}

const lb_measured_node_t *lb_load_file_node(const lb_load_file_t *file,
					    const char *name)
{
	if (!file || !file->node_count)
		return NULL;
	return bsearch(name, file->nodes, file->node_count,
		       sizeof(*file->nodes), _compare_name);
}
