/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the readers of workloads share. */

#ifndef LBHOA_FORMATS_WORKLOAD_READERS_H
#define LBHOA_FORMATS_WORKLOAD_READERS_H

#include "formats/workload/workload.h"

/* Where a file has no dates, time 0 is a Monday at 00:00. */
#define LB_FIRST_MONDAY_SEC (4 * 86400.0)

/* A job of one CPU with no task yet. Tasks go to the last job. */
lb_workload_job_t *lb_workload_add_job(lb_workload_t *workload,
				       lb_error_t *err);
int lb_workload_add_task(lb_workload_t *workload, uint32_t index,
			 double work_sec, lb_error_t *err);
int lb_workload_add_after(lb_workload_t *workload, uint32_t earlier,
			  lb_error_t *err);

/* The workload's one copy of the text; NULL without memory. */
const char *lb_workload_text(lb_workload_t *workload, const char *text);

void lb_workload_skip(lb_workload_t *workload, const char *name,
		      const char *reason, uint64_t count);

/* Sorts the jobs by submission. None may be submitted before one it follows. */
int lb_workload_sort(lb_workload_t *workload, lb_error_t *err);

/* Their errors do not name the file, except for a stream's. */
int lb_read_runs(lb_workload_t *workload, const char *path, const char *fields,
		 const lb_fleet_t *fleet, lb_error_t *err);
int lb_read_wfcommons(lb_workload_t *workload, const char *path,
		      lb_error_t *err);
int lb_read_stream(lb_workload_t *workload, const char *path, lb_fleet_t *fleet,
		   lb_error_t *err);

/* Whether a line is one that only a job stream has. */
bool lb_is_stream_line(const char *text);

#endif
