/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs in sacct's output or in the Standard Workload Format. */

#ifndef LBHOA_FORMATS_TRACE_TRACE_H
#define LBHOA_FORMATS_TRACE_TRACE_H

#include <stdint.h>

#include "core/error.h"
#include "core/run.h"

typedef enum {
	LB_SKIP_NOT_STARTED,
	LB_SKIP_NOT_ENDED,
	LB_SKIP_NO_RUN_TIME,
	LB_SKIP_DAMAGED,
	LB_SKIP_PARTIAL, /* a part of a job that is also listed whole */
	LB_SKIP_COUNT
} lb_skip_t;

typedef struct {
	/*
	 * The columns of sacct output with no header: "JobID,,Start,End" or
	 * "1=JobID,3=Start,4=End". Or NULL. Messages call it --fields.
	 */
	const char *fields;
} lb_trace_options_t;

typedef struct {
	const char *format; /* "sacct" or "swf" */
	uint64_t runs, skipped[LB_SKIP_COUNT];
	/* Line and cause, or empty. A damaged step skips no job. */
	lb_error_t first_damage;
} lb_trace_summary_t;

/*
 * Visit the runs in path, or in standard input for "-", in the file's order.
 * It may be gzipped. options may be NULL. The error does not repeat the path.
 *
 * Runs may have been visited before a failure. A visitor that stops makes the
 * call fail, and may put its own cause in err.
 */
int lb_trace_read(const char *path, const lb_trace_options_t *options,
		  lb_run_visitor_t visit, void *arg,
		  lb_trace_summary_t *summary, lb_error_t *err);

/* A snake_case word, for JSON. */
const char *lb_skip_name(lb_skip_t skip);

/* A phrase for people, to follow a count: "3 never started". */
const char *lb_skip_reason(lb_skip_t skip);

#endif
