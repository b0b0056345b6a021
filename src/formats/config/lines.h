/* SPDX-License-Identifier: GPL-2.0-or-later */
/* slurm.conf's line syntax: comments, continuations and Include. */

#ifndef LBHOA_FORMATS_CONFIG_LINES_H
#define LBHOA_FORMATS_CONFIG_LINES_H

#include <stddef.h>

#include "core/error.h"

/* For a file and all that it includes. */
#define LB_MAX_CONFIG_BYTES ((size_t) 16 << 20)

typedef struct {
	const char *path;
	unsigned number; /* where the line starts */
	char *text;	 /* not blank; still has its quotes and escapes */
} lb_line_t;

typedef struct lb_line_file lb_line_file_t;

typedef struct {
	lb_line_t *items;
	size_t count;
	lb_line_file_t *files; /* owns the paths and the texts */
	size_t file_count, byte_count;
} lb_lines_t;

/* lines starts zeroed, and must be cleared whether this gives 0 or -1. */
int lb_lines_read(lb_lines_t *lines, const char *path, lb_error_t *err);

void lb_lines_clear(lb_lines_t *lines);

/*
 * Cut the next Key=Value from *text, in place. Returns 1, 0 at the end of the
 * line, or -1 with err set.
 */
int lb_line_next_pair(char **text, char **key, char **value, lb_error_t *err);

/* Set err to "FILE:LINE: " and the cause. Returns -1. */
int lb_line_fail(const lb_line_t *line, lb_error_t *err, const char *format,
		 ...) __attribute__((format(printf, 3, 4)));

#endif
