/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table with the work of each task: doc/command.md. */

#ifndef LBHOA_FORMATS_WORK_FILE_H
#define LBHOA_FORMATS_WORK_FILE_H

#include "formats/tasks.h"

/* Every task with a job step, and a heading. */
#define LB_MAX_WORK_ROWS 2000100

/* The headers that mean work. */
#define LB_WORK_NAMES                                                          \
	"work time runtime walltime elapsed elapsedraw duration seconds secs " \
	"sec minutes hours estimate cost weight size bytes"

/* Without an index column, the tasks are numbered from 0 in file order. */
int lb_work_parse(const char *text, lb_tasks_t *tasks, lb_error_t *err);

#endif
