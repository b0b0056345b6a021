/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A reader for each format. They stop early if the sink is hopeless. */

#ifndef LBHOA_FORMATS_TRACE_READERS_H
#define LBHOA_FORMATS_TRACE_READERS_H

#include "formats/trace/lines.h"
#include "formats/trace/sink.h"

bool lb_swf_detect(const lb_trace_lines_t *lines);
int lb_swf_read(lb_trace_lines_t *lines, lb_sink_t *sink, lb_error_t *err);

int lb_sacct_read(lb_trace_lines_t *lines, const char *fields, lb_sink_t *sink,
		  lb_error_t *err);

#endif
