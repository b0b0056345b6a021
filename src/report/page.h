/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report: one HTML page, with no script and no outside assets. */

#ifndef LBHOA_REPORT_PAGE_H
#define LBHOA_REPORT_PAGE_H

#include <stdio.h>

#include "report/figures.h"

typedef struct {
	const lb_results_t *results;
	lb_figures_t *scenarios[LB_MAX_SCENARIOS];
} lb_report_t;

/* Start from {0}, and call lb_report_close() even if it fails. */
int lb_report_open(lb_report_t *report, const lb_results_t *results,
		   lb_error_t *err);
void lb_report_close(lb_report_t *report);

/* Fails only for lack of memory: the caller checks the stream. */
int lb_report_write(FILE *out, const lb_report_t *report, lb_error_t *err);

#endif
