/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/lines.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "formats/config/file.h"
#include "formats/config/grow.h"

#define MAX_FILES 10000
#define MAX_INCLUDE_DEPTH 16
#define BLANKS " \t\v\f"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define INCLUDE "include"

struct lb_line_file {
	lb_line_file_t *next;
	lb_line_file_t *includer;
	unsigned depth;
	char *text;
	char *unread;
	unsigned lines_read;
	char path[];
};

int lb_line_fail(const lb_line_t *line, lb_error_t *err, const char *format,
		 ...)
{
	lb_error_t cause;
	va_list args;

	va_start(args, format);
	vsnprintf(cause.text, sizeof(cause.text), format, args);
	va_end(args);
	/* Show a zero-width space or control code, which looks like nothing. */
	for (char *c = cause.text; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	return lb_fail(err, "%s:%u: %s", line->path, line->number, cause.text);
}

/* A relative name starts from the includer's folder. */
static lb_line_file_t *add_file(lb_lines_t *lines, lb_line_file_t *includer,
				const char *name)
{
	const char *base = includer && *name != '/' ? includer->path : "";
	const char *slash = strrchr(base, '/');
	int folder_len = slash ? (int) (slash - base) + 1 : 0;
	size_t size = (size_t) folder_len + strlen(name) + 1;
	lb_line_file_t *file = calloc(1, sizeof(*file) + size);

	if (!file)
		return NULL;
	snprintf(file->path, size, "%.*s%s", folder_len, base, name);
	file->includer = includer;
	file->depth = includer ? includer->depth + 1 : 0;
	file->next = lines->files;
	lines->files = file;
	lines->file_count++;
	return file;
}

static lb_line_file_t *open_file(lb_lines_t *lines, lb_line_file_t *includer,
				 const char *name, lb_error_t *err)
{
	lb_line_file_t *file = add_file(lines, includer, name);
	size_t len = 0;

	if (!file) {
		lb_fail(err, "%s: out of memory", name);
		return NULL;
	}
	file->text = lb_file_read(
		file->path, LB_MAX_CONFIG_BYTES - lines->byte_count, &len);
	if (!file->text) {
		lb_fail(err, "%s: cannot read it: %m", file->path);
		return NULL;
	}
	if (strlen(file->text) != len) {
		lb_fail(err, "%s: holds NUL bytes: save it as UTF-8 text",
			file->path);
		return NULL;
	}
	lines->byte_count += len;
	/* Lines pasted from a web page have these. */
	for (char *c = file->text; (c = strstr(c, NO_BREAK_SPACE));)
		c[0] = c[1] = ' ';
	file->unread = file->text;
	if (!strncmp(file->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		file->unread += strlen(BYTE_ORDER_MARK);
	return file;
}

/* Append one line of the file, less its comment, at *end. Is it continued? */
static bool copy_line(lb_line_file_t *file, char **end)
{
	char *text = file->unread;
	size_t len = strcspn(text, "\r\n"), kept = 0;
	bool continued = false;

	file->unread += len + (text[len] != '\0');
	if (text[len] == '\r' && *file->unread == '\n')
		file->unread++;
	file->lines_read++;

	while (kept < len && text[kept] != '#' && !continued) {
		if (text[kept] == '\\') {
			size_t after =
				kept + 1 + strspn(text + kept + 1, BLANKS);

			continued = after == len ||
				    (after > kept + 1 && text[after] == '#');
		}
		if (!continued)
			kept += text[kept] == '\\' ? 2 : 1;
	}
	memmove(*end, text, kept);
	*end += kept;
	return continued;
}

static lb_line_t next_line(lb_line_file_t *file)
{
	lb_line_t line = {file->path, file->lines_read + 1, file->unread};
	char *end = line.text;

	while (copy_line(file, &end))
		;
	*end = '\0';
	line.text += strspn(line.text, BLANKS);
	return line;
}

/* Cut a word or a "quoted text" from *text, in place. NULL if it is open. */
static char *cut_value(char **text)
{
	bool quoted = **text == '"';
	const char *stops = quoted ? "\"" : BLANKS;
	char *value = *text + quoted, *from = value, *to = value;

	while (*from && !strchr(stops, *from)) {
		if (*from == '\\' && from[1])
			from++;
		*to++ = *from++;
	}
	if (quoted && !*from)
		return NULL;
	*text = from + (*from != '\0');
	*to = '\0';
	return value;
}

int lb_line_next_pair(char **text, char **key, char **value, lb_error_t *err)
{
	char *key_end;

	*key = *text + strspn(*text, BLANKS);
	if (!**key)
		return 0;
	key_end = *key + strcspn(*key, "=" BLANKS);
	*text = key_end + strspn(key_end, BLANKS);
	if (**text != '=')
		return lb_fail(err, "expected Key=Value at \"%.60s\"", *key);
	*key_end = '\0';
	*text += 1 + strspn(*text + 1, BLANKS);
	if (!(*value = cut_value(text)))
		return lb_fail(err,
			       "the value of %.60s lacks its closing quote",
			       *key);
	return 1;
}

static bool is_include(const char *text)
{
	return !strncasecmp(text, INCLUDE, strlen(INCLUDE)) &&
	       strchr("=" BLANKS, text[strlen(INCLUDE)]);
}

static lb_line_file_t *open_include(lb_lines_t *lines, lb_line_file_t *includer,
				    const lb_line_t *line, lb_error_t *err)
{
	char *rest = line->text + strlen(INCLUDE), *name;
	lb_line_file_t *file = NULL;
	lb_error_t cause;

	rest += strspn(rest, BLANKS);
	name = cut_value(&rest);
	if (!name || !*name || *name == '=' || rest[strspn(rest, BLANKS)])
		lb_fail(&cause, "write Include FILE, with one file and no =");
	else if (includer->depth == MAX_INCLUDE_DEPTH)
		lb_fail(&cause,
			"Include is more than %d deep: does a file include "
			"itself?",
			MAX_INCLUDE_DEPTH);
	else if (lines->file_count == MAX_FILES)
		lb_fail(&cause, "more than %d files are included", MAX_FILES);
	else
		file = open_file(lines, includer, name, &cause);
	if (!file)
		lb_line_fail(line, err, "%s", cause.text);
	return file;
}

static int append(lb_lines_t *lines, const lb_line_t *line, lb_error_t *err)
{
	lb_line_t *items = lb_grow(lines->items, lines->count, sizeof(*items));

	if (!items)
		return lb_line_fail(line, err, "out of memory");
	lines->items = items;
	items[lines->count++] = *line;
	return 0;
}

int lb_lines_read(lb_lines_t *lines, const char *path, lb_error_t *err)
{
	lb_line_file_t *file = open_file(lines, NULL, path, err);

	if (!file)
		return -1;
	while (file) {
		lb_line_t line;

		if (!*file->unread) {
			file = file->includer;
			continue;
		}
		line = next_line(file);
		if (is_include(line.text)) {
			if (!(file = open_include(lines, file, &line, err)))
				return -1;
		} else if (*line.text && append(lines, &line, err)) {
			return -1;
		}
	}
	return 0;
}

void lb_lines_clear(lb_lines_t *lines)
{
	while (lines->files) {
		lb_line_file_t *file = lines->files;

		lines->files = file->next;
		free(file->text);
		free(file);
	}
	free(lines->items);
	*lines = (lb_lines_t){0};
}
