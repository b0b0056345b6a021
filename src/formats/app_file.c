/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A line for each node, then one for each key with its type and a hexadecimal
 * digit for each four nodes, of which the first is the lowest bit:
 *
 *   lbhoa apps format 1 nodes=2 apps=1
 *   n1
 *   n2
 *   hmmsearch/3.3.2 cpu 2
 *   end
 */

#include "formats/app_file.h"

#include <stdlib.h>
#include <string.h>

#include "formats/frame.h"

#define KIND "apps"
#define FORMAT_VERSION 1
#define MAX_NAME_BYTES 255
#define LEAST_LINE_BYTES 2

static const char digits[] = "0123456789abcdef";
static const char *const types[] = {[LB_TYPE_NONE] = " none ",
				    [LB_TYPE_CPU] = " cpu ",
				    [LB_TYPE_PARALLEL] = " parallel ",
				    [LB_TYPE_MEM] = " mem ",
				    [LB_TYPE_NET] = " net "};

static void _put_file(lb_pen_t *pen, const void *subject)
{
	const lb_app_file_t *file = subject;

	lb_put_frame(pen, KIND, FORMAT_VERSION);
	lb_put_field(pen, " nodes=", (double) file->node_count, 0);
	lb_put_field(pen, " apps=", (double) file->app_count, 0);
	lb_put(pen, "\n");
	for (size_t n = 0; n < file->node_count; n++) {
		lb_put_clean(pen, file->nodes[n], MAX_NAME_BYTES, " ,");
		lb_put(pen, "\n");
	}
	for (size_t a = 0; a < file->app_count; a++) {
		const lb_app_entry_t *app = &file->apps[a];

		lb_put_clean(pen, app->key, MAX_NAME_BYTES, " ,");
		lb_put(pen, types[app->type]);
		for (size_t n = 0; n < file->node_count; n += 4)
			lb_put_clean(pen,
				     &digits[app->healthy[n / 8] >> n % 8 & 15],
				     1, "");
		lb_put(pen, "\n");
	}
	lb_put(pen, LB_LAST_LINE);
}

char *lb_app_file_format(const lb_app_file_t *file)
{
	return lb_compose(_put_file, file, 0);
}

/* *store is all zero, and has as much room as the line. */
static bool _take_app(lb_cursor_t *cursor, lb_app_entry_t *app,
		      size_t node_count, char **store)
{
	uint8_t *healthy;

	if (!lb_take_stored(cursor, store, &app->key))
		return false;
	while (!lb_take(cursor, types[app->type]))
		if (++app->type > LB_TYPE_NET)
			return false;
	app->healthy = healthy = (uint8_t *) *store;
	for (size_t n = 0; n < node_count; n += 4) {
		const char *digit = cursor->at < cursor->end && *cursor->at
					    ? strchr(digits, *cursor->at++)
					    : NULL;

		if (!digit)
			return false;
		healthy[n / 8] |= (uint8_t) ((digit - digits) << n % 8);
	}
	*store += (node_count + 7) / 8;
	return lb_take_line_end(cursor);
}

static int _parse_lines(lb_cursor_t *cursor, lb_app_file_t *file,
			lb_error_t *err)
{
	char *store = (char *) (file->nodes + file->node_count);
	size_t line = 2;

	for (size_t n = 0; n < file->node_count; n++, line++)
		if (!lb_take_stored(cursor, &store, &file->nodes[n]) ||
		    !lb_take_line_end(cursor))
			return lb_fail(err, "line %zu is damaged", line);
	for (size_t a = 0; a < file->app_count; a++, line++) {
		if (!_take_app(cursor, &file->apps[a], file->node_count,
			       &store))
			return lb_fail(err, "line %zu is damaged", line);
		if (a && strcmp(file->apps[a - 1].key, file->apps[a].key) >= 0)
			return lb_fail(err, "line %zu is out of order", line);
	}
	if (cursor->at != cursor->end)
		return lb_fail(err, "more lines than line 1 announces");
	return 0;
}

lb_app_file_t *lb_app_file_parse(const char *text, size_t len, lb_error_t *err)
{
	lb_cursor_t cursor = {text, text + len};
	uint32_t node_count, app_count;
	lb_app_file_t *file;

	if (lb_take_frame(&cursor, KIND, FORMAT_VERSION, err))
		return NULL;
	if (!lb_take(&cursor, " nodes=") ||
	    !lb_take_count(&cursor, &node_count) ||
	    !lb_take(&cursor, " apps=") ||
	    !lb_take_count(&cursor, &app_count) || !lb_take_line_end(&cursor) ||
	    (uint64_t) node_count + app_count > len / LEAST_LINE_BYTES) {
		lb_fail(err, "line 1 is damaged");
		return NULL;
	}
	if (!(file = calloc(1, sizeof(*file) + app_count * sizeof(*file->apps) +
				       node_count * sizeof(char *) + len))) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	file->apps = (lb_app_entry_t *) (file + 1);
	file->app_count = app_count;
	file->nodes = (const char **) (file->apps + app_count);
	file->node_count = node_count;
	if (!_parse_lines(&cursor, file, err))
		return file;
	free(file);
	return NULL;
}

static int _compare_key(const void *key, const void *app)
{
	return strcmp(key, ((const lb_app_entry_t *) app)->key);
}

const lb_app_entry_t *lb_app_file_find(const lb_app_file_t *file,
				       const char *key)
{
	if (!file || !file->app_count)
		return NULL;
	return bsearch(key, file->apps, file->app_count, sizeof(*file->apps),
		       _compare_key);
}
