/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tasks of one job array, and what is known of them. */

#ifndef LBHOA_FORMATS_TASKS_H
#define LBHOA_FORMATS_TASKS_H

#include <stdbool.h>
#include <stdint.h>

#include "formats/vector.h"

typedef struct {
	uint32_t index;
	uint32_t line; /* of the work file, or 0 */
	double work;
	char *name; /* owned; may be NULL */
} lb_task_t;

/* Start from {0}. Indices ascend. */
typedef struct {
	lb_task_t *items;
	size_t count, capacity;
	bool has_indices; /* false while they are only positions */
} lb_tasks_t;

/* Copies name, which may be NULL. Refuses more than LB_MAX_TASKS. */
int lb_tasks_add(lb_tasks_t *tasks, lb_task_t task, const char *name,
		 lb_error_t *err);

void lb_tasks_sort(lb_tasks_t *tasks);

/* NULL if there is none. */
const lb_task_t *lb_tasks_find(const lb_tasks_t *tasks, uint32_t index);

void lb_tasks_clear(lb_tasks_t *tasks);

/* The tasks of an --array value, such as 1-9:2,15%4. */
int lb_tasks_parse_array(const char *spec, lb_tasks_t *tasks, lb_error_t *err);

/* A short --array value for tasks, to free; NULL if memory runs out. */
char *lb_tasks_format_array(const lb_tasks_t *tasks);

#endif
