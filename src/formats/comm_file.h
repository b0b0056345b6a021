/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pair costs as an edge list or a matrix: doc/command.md. */

#ifndef LBHOA_FORMATS_COMM_FILE_H
#define LBHOA_FORMATS_COMM_FILE_H

#include "core/problem.h"
#include "formats/tasks.h"

/*
 * Fills pairs with lb_pair_t that hold array indices of tasks: a < b,
 * ascending, each once, none of cost 0. The caller frees pairs->items.
 * There must be at least one task.
 */
int lb_comm_parse(const char *text, const lb_tasks_t *tasks, lb_vector_t *pairs,
		  lb_error_t *err);

#endif
