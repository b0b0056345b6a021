/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the job stream's reader share. */

#ifndef LBHOA_FORMATS_WORKLOAD_STREAM_H
#define LBHOA_FORMATS_WORKLOAD_STREAM_H

#include "formats/workload/readers.h"
#include "formats/workload/stream_line.h"

typedef struct {
	lb_workload_t *workload;
	const lb_fleet_t *fleet;
	void *kinds, *jobs; /* trees of what earlier lines have named */
	uint64_t random;    /* each line has its own sequence */
	lb_error_t *err;
} lb_stream_t;

/* The key's next value, or usual if the line does not give it. */
double lb_stream_draw(lb_stream_t *stream, const lb_stream_line_t *line,
		      lb_stream_key_t key, double usual);

/* Visits the positions of the nodes in a host list. */
typedef int (*lb_stream_node_fn)(lb_stream_t *stream, uint32_t node, void *arg);
int lb_stream_each_node(lb_stream_t *stream, const char *list,
			lb_stream_node_fn visit, void *arg);

/* Adds one job, with its tasks and pairs. number is 0 for a line's only one. */
int lb_stream_add_job(lb_stream_t *stream, const lb_stream_line_t *line,
		      uint32_t number, double submit_sec);

#endif
