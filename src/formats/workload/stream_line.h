/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One Job, Kind or Load line of a job stream. */

#ifndef LBHOA_FORMATS_WORKLOAD_STREAM_LINE_H
#define LBHOA_FORMATS_WORKLOAD_STREAM_LINE_H

#include "core/hints/hints.h"
#include "formats/workload/draw.h"

typedef enum {
	/* The first key of a line. */
	LB_STREAM_JOB,
	LB_STREAM_KIND,
	LB_STREAM_LOAD,
	/* Of jobs and of load. */
	LB_STREAM_AT,
	LB_STREAM_COUNT,
	LB_STREAM_GAP,
	/* Of load. */
	LB_STREAM_FOR,
	LB_STREAM_PERCENT,
	/* Of jobs. */
	LB_STREAM_AFTER,
	LB_STREAM_SEQUENTIAL,
	/* Of jobs and kinds. */
	LB_STREAM_WORK,
	LB_STREAM_CPUS,
	LB_STREAM_NODES,
	LB_STREAM_MEMORY,
	LB_STREAM_TIME_LIMIT,
	LB_STREAM_TYPE,
	LB_STREAM_USER,
	LB_STREAM_TASKS,
	LB_STREAM_THROTTLE,
	LB_STREAM_COMM,
	LB_STREAM_HINTS,
	LB_STREAM_THREADS,
	LB_STREAM_USES,
	LB_STREAM_TRANSFER,
	LB_STREAM_MOVE,
	LB_STREAM_HOME,
	LB_STREAM_KEY_COUNT
} lb_stream_key_t;

typedef struct {
	const char *text; /* NULL if the key is not given */
	/* A flag is 0 or 1, and a type its number. None for a list or a name.
	 */
	lb_draw_t draw;
} lb_stream_value_t;

typedef struct {
	lb_stream_key_t opens_with;
	lb_stream_value_t of[LB_STREAM_KEY_COUNT];
} lb_stream_line_t;

/* LB_STREAM_JOB, LB_STREAM_KIND or LB_STREAM_LOAD; or -1. */
int lb_stream_line_kind(const char *text);

/* Cuts text up, and points into it. */
int lb_stream_line_read(char *text, lb_stream_line_t *line, lb_error_t *err);

#endif
