/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table with the work of each task: doc/command.md. */

#ifndef LBHOA_FORMATS_WORK_FILE_H
#define LBHOA_FORMATS_WORK_FILE_H

#include "formats/tasks.h"

/* Without an index column, the tasks are numbered from 0 in file order. */
int lb_work_parse(const char *text, lb_tasks_t *tasks, lb_error_t *err);

#endif
