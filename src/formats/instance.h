/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JSON that `lbhoa plan` reads: a problem, with names. */

#ifndef LBHOA_FORMATS_INSTANCE_H
#define LBHOA_FORMATS_INSTANCE_H

#include "core/error.h"
#include "core/problem.h"
#include "formats/vector.h"

#define LB_MAX_INSTANCE_SLOTS 1000000

/* Owns all that it points to. */
typedef struct {
	lb_problem_t problem;
	lb_vector_t node_names, task_names;
	lb_error_t warning; /* empty, or a likely misspelling */
} lb_instance_t;

lb_instance_t *lb_instance_parse(const char *json, lb_error_t *err);

/* NULL if the file gives no name. */
const char *lb_instance_node_name(const lb_instance_t *instance, uint32_t node);
const char *lb_instance_task_name(const lb_instance_t *instance, uint32_t task);

void lb_instance_free(lb_instance_t *instance);

#endif
