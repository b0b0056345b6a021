/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What sacct's rows for a job and its steps say about its run. */

#ifndef LBHOA_FORMATS_TRACE_JOB_H
#define LBHOA_FORMATS_TRACE_JOB_H

#include "formats/trace/fields.h"
#include "formats/trace/trace.h"

/*
 * Fill in all but the id; texts point into row. Returns false and the reason if
 * it is no run, with the cause in err if it is damaged.
 */
bool lb_run_from_row(const lb_row_t *row, lb_run_t *run, lb_skip_t *skip,
		     lb_error_t *err);

/* step_cpu_sec is the sum over the steps so far, from 0. */
void lb_run_add_step(lb_run_t *run, const lb_row_t *step, double *step_cpu_sec);

#endif
