/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tasks of a table of pair costs, when nothing else lists them. */

#ifndef LBHOA_FORMATS_COMM_ROSTER_H
#define LBHOA_FORMATS_COMM_ROSTER_H

#include "formats/comm/layout.h"

/*
 * Adds a task of work 1 for each index or name that the table has, or for each
 * row of a matrix without labels. Names keep the order in which they appear.
 */
int lb_comm_list_tasks(const lb_sheet_t *sheet, const lb_comm_layout_t *layout,
		       lb_tasks_t *tasks, lb_error_t *err);

#endif
