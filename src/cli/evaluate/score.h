/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each method's errors, on the same jobs. */

#ifndef LBHOA_CLI_EVALUATE_SCORE_H
#define LBHOA_CLI_EVALUATE_SCORE_H

#include "cli/evaluate/cases.h"

/* Errors are NAN where there is nothing to score. */
typedef struct {
	size_t timed_jobs;
	double error_sec[LB_TIME_METHODS], log_error[LB_TIME_METHODS];

	size_t typed_jobs, repeats;
	/* The share of jobs that got another type or none. */
	double type_error[LB_TYPE_METHODS], repeat_error[LB_TYPE_METHODS];
	size_t untyped[LB_TYPE_METHODS];
} lb_score_t;

lb_score_t lb_cases_score(const lb_cases_t *cases);

void lb_score_print_text(const lb_cases_t *cases, const lb_score_t *score);
void lb_score_print_json(const lb_cases_t *cases, const lb_score_t *score);

#endif
