/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hints in a job's comment and on its script's #LBHOA lines: doc/hints.md. */

#ifndef LBHOA_CORE_HINTS_H
#define LBHOA_CORE_HINTS_H

#include <stdbool.h>

#include "core/error.h"
#include "core/problem.h"

typedef enum {
	LB_TYPE_NONE,
	LB_TYPE_CPU,
	LB_TYPE_PARALLEL,
	LB_TYPE_MEM,
	LB_TYPE_NET
} lb_job_type_t;

typedef struct lb_hints lb_hints_t;

/* The hints as they apply to one array. Tasks count in index order. */
typedef struct {
	double *work; /* one for each task; NULL if no work hint names one */
	lb_pair_t *pairs; /* a < b, ascending, each once, none of cost 0 */
	size_t pair_count;
} lb_hint_table_t;

/*
 * comment and script may each be NULL; script need not end in a NUL. Returns
 * NULL with err set for a malformed hint. The error is one line of printable
 * ASCII without '|', short enough for SystemComment.
 */
lb_hints_t *lb_hints_parse(const char *comment, const char *script,
			   size_t script_len, lb_error_t *err);

void lb_hints_free(lb_hints_t *hints);

/*
 * indices are the array's, ascending. More than max_pairs pairs are refused
 * before any is built. Returns 0, or -1 with err set.
 */
int lb_hints_expand(const lb_hints_t *hints, const uint32_t *indices,
		    uint32_t count, size_t max_pairs, lb_hint_table_t *table,
		    lb_error_t *err);

void lb_hint_table_clear(lb_hint_table_t *table);

/* Refuses just what lb_hints_expand() would, but builds nothing. */
int lb_hints_check_pairs(const lb_hints_t *hints, const uint32_t *indices,
			 uint32_t count, size_t max_pairs, lb_error_t *err);

lb_job_type_t lb_hints_type(const lb_hints_t *hints);
bool lb_hints_has_work(const lb_hints_t *hints);
bool lb_hints_has_comm(const lb_hints_t *hints);
bool lb_hints_movable(const lb_hints_t *hints);

/*
 * The type in a comment, which may be NULL. Allocates nothing and checks no
 * other key. For a misspelt type: -1, with err set and *type LB_TYPE_NONE.
 */
int lb_hints_comment_type(const char *comment, lb_job_type_t *type,
			  lb_error_t *err);

/*
 * No more of a script is read. A caller that cuts a script must pass at least
 * this much, so that a cut hint is reported and not misread.
 */
#define LB_MAX_HINT_SCRIPT_BYTES ((size_t) 4 << 20)

/* The most pairs that the controller takes for one array. */
#define LB_MAX_HINT_PAIRS 1000000

#endif
