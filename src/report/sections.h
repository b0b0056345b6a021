/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of the page. Those that return int give -1 without memory. */

#ifndef LBHOA_REPORT_SECTIONS_H
#define LBHOA_REPORT_SECTIONS_H

#include "report/page.h"

void lb_write_style(FILE *out);
void lb_write_summary(FILE *out, const lb_report_t *report);
void lb_write_spread(FILE *out, const lb_figures_t *figures);
int lb_write_timelines(FILE *out, const lb_figures_t *figures);
void lb_write_utilisation(FILE *out, const lb_figures_t *figures);
void lb_write_responses(FILE *out, const lb_figures_t *figures);
void lb_write_slower(FILE *out, const lb_figures_t *figures);

/* The most CPUs, on all nodes, that a Gantt chart has lanes for. */
#define LB_GANTT_MAX_CPUS 128

/* The rows of one run's chart, from 0 to span_sec: job by job, or in sum. */
int lb_write_gantt(FILE *out, const lb_scenario_t *scenario,
		   const lb_run_t *run, double span_sec);
int lb_write_density(FILE *out, const lb_scenario_t *scenario,
		     const lb_run_t *run, double span_sec);

#endif
