/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pair costs as a table, a METIS graph or a Matrix Market file: doc/command.md.
 */

#ifndef LBHOA_FORMATS_COMM_H
#define LBHOA_FORMATS_COMM_H

#include "core/problem.h"
#include "formats/tasks.h"

typedef enum {
	LB_COMM_TABLE, /* an edge list or a matrix; or anything else */
	LB_COMM_METIS,
	LB_COMM_MARKET
} lb_comm_form_t;

typedef struct {
	/*
	 * lb_pair_t that hold array indices of tasks: a < b, ascending, each
	 * once, none of cost 0. The caller frees pairs.items.
	 */
	lb_vector_t pairs;
	bool has_weights; /* of vertices */
} lb_comm_t;

/* By the text, and by the extension of path. */
lb_comm_form_t lb_comm_form(const char *path, const char *text);

/* Whether a table that could be either holds pair costs rather than work. */
bool lb_comm_is_in_table(const char *text);

/*
 * If there are no tasks yet, adds those of the file, whose work is their
 * vertex weight or else 1. The caller clears them after a failure too.
 */
int lb_comm_parse(const char *text, lb_comm_form_t form, lb_tasks_t *tasks,
		  lb_comm_t *comm, lb_error_t *err);

/* Multiplies the costs, and drops the pairs that then cost nothing. */
int lb_comm_scale(lb_vector_t *pairs, double factor, lb_error_t *err);

#endif
