/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the agents and Slurm's accounting have measured, in the flat file that
 * lbhoad replaces atomically and select/adaptive reads. Links only libc and
 * libm.
 */

#ifndef LBHOA_FORMATS_LOAD_FILE_H
#define LBHOA_FORMATS_LOAD_FILE_H

#include <stddef.h>

#include "core/error.h"
#include "core/knowledge/load.h"
#include "core/knowledge/measures.h"
#include "core/knowledge/usage.h"

/* In StateSaveLocation, where a backup controller finds it too. */
#define LB_LOAD_FILE "lbhoa.load"
#define LB_MAX_LOAD_FILE_BYTES ((size_t) 64 << 20)

typedef struct {
	const char *name;
	/* By the controller's clock. Each expires by itself if lbhoad dies. */
	lb_sample_t of[LB_MEASURE_COUNT];
	/* What lbhoad needs to resume; 0 if there is none. */
	double bench_speed, bench_confidence; /* behind of[LB_CORE_SPEED] */
	double sent_sec; /* of the last report, by the node's clock */
	lb_usage_t usage;
} lb_measured_node_t;

/* One block of memory when parsed: free() releases it. */
typedef struct {
	lb_measured_node_t *nodes; /* in strcmp() order, each once */
	size_t node_count;
} lb_load_file_t;

/* The file's content, to free(); NULL without memory. */
char *lb_load_file_format(const lb_load_file_t *file);

/*
 * Every value is finite and in its range, and speeds are above 0. Returns NULL
 * with err set for a truncated, foreign or newer file.
 */
lb_load_file_t *lb_load_file_parse(const char *text, size_t len,
				   lb_error_t *err);

/* NULL if the file, which may be NULL, has no such node. */
const lb_measured_node_t *lb_load_file_node(const lb_load_file_t *file,
					    const char *name);

#endif
