/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The nodes as select/adaptive sees them, in the flat file that it writes and
 * `lbhoa nodes` reads: doc/command.md. Links only libc and libm.
 */

#ifndef LBHOA_FORMATS_STATUS_H
#define LBHOA_FORMATS_STATUS_H

#include <stddef.h>

#include "core/knowledge/load.h"
#include "core/policy/rules.h"

/* In StateSaveLocation. */
#define LB_STATUS_FILE "lbhoa.nodes"
/* It is written at least this often. */
#define LB_STATUS_HEARTBEAT_SEC 30
#define LB_STATUS_STALE_SEC (4 * LB_STATUS_HEARTBEAT_SEC)
#define LB_STATUS_NAME_BYTES 256

typedef struct {
	char name[LB_STATUS_NAME_BYTES];
	uint32_t cpus, allowed_cpus, held_cpus, job_count;
	bool asleep;
	bool offline; /* down, drained or failing: Slurm gives it no job */
	/* LB_AVAIL_MB is what type:mem ranks on: lb_node_merit(). */
	lb_figure_t figures[LB_QUANTITY_COUNT];
	double effective_speed;
	lb_class_t cpu_class, net_class;
	/* When its calendar next rises, and to what share; 0 and 0 if never. */
	double rise_sec, rise_busy;
	/* From accounting; at_sec is 0 without a reading. No life is stored. */
	lb_sample_t watts, file_bps;
} lb_node_status_t;

typedef struct {
	double written_sec;
	bool enforce;
	lb_node_status_t *nodes;
	size_t node_count;
} lb_status_t;

/* The file's content, to free(); NULL without memory. */
char *lb_status_format(const lb_status_t *status);

/* Returns 0, and the caller free()s status->nodes; or -1 with err set. */
int lb_status_parse(const char *text, size_t len, lb_status_t *status,
		    lb_error_t *err);

#endif
