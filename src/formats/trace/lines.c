/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The longest line and its CRLF. */
#define BUFFER_BYTES (LB_MAX_LINE_BYTES + 2)

static char *skip_bom(char *line)
{
	return strncmp(line, "\xef\xbb\xbf", 3) ? line : line + 3;
}

static int refill(lb_trace_lines_t *lines, lb_error_t *err)
{
	size_t kept = lines->end - lines->at, room = BUFFER_BYTES - kept;
	int got, code;

	memmove(lines->buffer, lines->at, kept);
	got = gzread(lines->file, lines->buffer + kept, room);
	gzerror(lines->file, &code);
	if (code == Z_ERRNO)
		return lb_fail(err, "%s", strerror(errno));
	if (code == Z_BUF_ERROR)
		return lb_fail(err, "the gzip data is cut short");
	if (got < 0 || code != Z_OK)
		return lb_fail(err, "the gzip data is damaged");
	if (memchr(lines->buffer + kept, '\0', got))
		return lb_fail(err, "it has NUL bytes; give UTF-8 text, plain "
				    "or gzipped");
	lines->at = lines->buffer;
	lines->end = lines->buffer + kept + got;
	*lines->end = '\0';
	lines->drained = (size_t) got < room;
	return 0;
}

static int copy_head(lb_trace_lines_t *lines, lb_error_t *err)
{
	char *rest = lines->head_text = strdup(lines->buffer), *line;

	if (!rest)
		return lb_fail(err, "out of memory");
	while (lines->head_count < LB_HEAD_LINES &&
	       (line = strsep(&rest, "\r\n"))) {
		line = skip_bom(line);
		if (line[strspn(line, " \t")])
			lines->head[lines->head_count++] = line;
	}
	return 0;
}

int lb_trace_lines_open(lb_trace_lines_t *lines, const char *path,
			lb_error_t *err)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
				   : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

	*lines = (lb_trace_lines_t){0};
	if (fd < 0)
		return lb_fail(err, "%s", strerror(errno));
	if (!(lines->file = gzdopen(fd, "rb")))
		close(fd);
	if (!lines->file || !(lines->buffer = malloc(BUFFER_BYTES + 1)))
		return lb_fail(err, "out of memory");
	lines->at = lines->end = lines->buffer;
	return refill(lines, err) ? -1 : copy_head(lines, err);
}

void lb_trace_lines_close(lb_trace_lines_t *lines)
{
	if (lines->file)
		gzclose(lines->file);
	free(lines->buffer);
	free(lines->head_text);
}

int lb_trace_lines_next(lb_trace_lines_t *lines, const char **line,
			lb_error_t *err)
{
	size_t len = strcspn(lines->at, "\r\n");
	char *stop;

	/* The LF of a CRLF must be in sight too. */
	if (!lines->drained && lines->at + len + 1 >= lines->end) {
		if (refill(lines, err))
			return -1;
		len = strcspn(lines->at, "\r\n");
	}
	if (lines->at == lines->end)
		return 0;
	lines->number++;
	if (len > LB_MAX_LINE_BYTES)
		return lb_fail(err, "line %" PRIu64 " is longer than 1 MiB",
			       lines->number);
	*line = skip_bom(lines->at);
	stop = lines->at + len;
	lines->unterminated = !*stop;
	lines->at = stop + (*stop != '\0') + !strncmp(stop, "\r\n", 2);
	*stop = '\0';
	return 1;
}
