/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef LBHOA_CLI_RESULTS_PAGE_H
#define LBHOA_CLI_RESULTS_PAGE_H

#include "report/page.h"

/* To standard output for "-". Returns an exit status, and reports a failure. */
int lb_cli_write_page(const char *path, const lb_report_t *report);

#endif
