/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The work and the pair costs of the array's tasks, from the user's files. */

#ifndef LBHOA_CLI_SBATCH_TABLES_H
#define LBHOA_CLI_SBATCH_TABLES_H

#include "cli/sbatch/request.h"
#include "formats/tasks.h"

typedef struct {
	lb_tasks_t tasks;  /* the array's */
	lb_vector_t pairs; /* lb_pair_t of array indices */
} lb_tables_t;

/*
 * array is the --array value, or NULL to take the tasks from the work. Start
 * from {0}, and clear the tables after a failure too.
 */
int lb_tables_load(const lb_request_t *request, const char *array,
		   lb_tables_t *tables, lb_error_t *err);

void lb_tables_clear(lb_tables_t *tables);

#endif
