/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parsed hints. Ranges and patterns stay as written until an array is known. */

#ifndef LBHOA_CORE_HINTS_ENTRIES_H
#define LBHOA_CORE_HINTS_ENTRIES_H

#include "core/hints/words.h"

/* Work for indices a to b, the cost of the pair a+b, or a pattern of size a. */
typedef struct {
	shape_t shape;
	uint32_t a, b;
	double value;
} entry_t;

typedef struct {
	entry_t *items; /* in the order written */
	size_t count, capacity;
} entries_t;

struct lb_hints {
	lb_job_type_t type;
	bool movable;
	entries_t work, comm;
};

/* Append the entries of a work or comm token. Returns 0, or -1 with err set. */
int lb_entries_read(entries_t *entries, const token_t *token, lb_error_t *err);

#endif
