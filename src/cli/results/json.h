/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef LBHOA_CLI_RESULTS_JSON_H
#define LBHOA_CLI_RESULTS_JSON_H

#include "report/page.h"

/* The report's figures, on standard output. */
void lb_report_print_json(const lb_report_t *report);

#endif
