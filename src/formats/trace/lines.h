/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines of a plain or gzipped file, in constant memory. */

#ifndef LBHOA_FORMATS_TRACE_LINES_H
#define LBHOA_FORMATS_TRACE_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

#include "core/error.h"

#define LB_MAX_LINE_BYTES ((size_t) 1 << 20)
#define LB_HEAD_LINES 200

typedef struct {
	gzFile file;
	char *buffer, *at, *end;
	bool drained;
	uint64_t number;   /* of the last line given out */
	bool unterminated; /* that line, so it may have been cut short */

	/* The first lines that are not blank, to tell the format by. */
	char *head[LB_HEAD_LINES];
	size_t head_count;
	char *head_text;
} lb_trace_lines_t;

/* Close it even if this fails. */
int lb_trace_lines_open(lb_trace_lines_t *lines, const char *path,
			lb_error_t *err);
void lb_trace_lines_close(lb_trace_lines_t *lines);

/*
 * Returns 1 and a line without its BOM and line end, valid until the next call;
 * 0 at the file's end; or -1.
 */
int lb_trace_lines_next(lb_trace_lines_t *lines, const char **line,
			lb_error_t *err);

#endif
