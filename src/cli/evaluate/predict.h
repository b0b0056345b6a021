/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Predicts each job at its submission, from the jobs that had ended by then. */

#ifndef LBHOA_CLI_EVALUATE_PREDICT_H
#define LBHOA_CLI_EVALUATE_PREDICT_H

#include "cli/evaluate/cases.h"
#include "core/learn/usage.h"

/* The cases must be settled. Returns 0, or -1 without memory. */
int lb_cases_predict(lb_cases_t *cases, const lb_typical_t *typical);

#endif
