/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the readers put each job: to the visitor, or into a count. */

#ifndef LBHOA_FORMATS_TRACE_SINK_H
#define LBHOA_FORMATS_TRACE_SINK_H

#include <stdbool.h>

#include "formats/trace/trace.h"

typedef struct {
	lb_run_visitor_t visit;
	void *arg;
	lb_trace_summary_t *summary;
	uint64_t rows, damaged_rows; /* steps too */
} lb_sink_t;

int lb_sink_run(lb_sink_t *sink, const lb_run_t *run);

/* Count a row that could not be read. */
void lb_sink_damage(lb_sink_t *sink, uint64_t line, bool is_job,
		    const lb_error_t *cause);

/* Whether most rows are damaged, once enough are in to tell. */
bool lb_sink_is_hopeless(const lb_sink_t *sink, bool at_end);

#endif
