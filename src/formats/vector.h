/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An array that grows at its end. Start from {0}; free items when done. */

#ifndef LBHOA_FORMATS_VECTOR_H
#define LBHOA_FORMATS_VECTOR_H

#include <stddef.h>

#include "core/error.h"

typedef struct {
	void *items;
	size_t count, capacity;
} lb_vector_t;

/* Append count zeroed items, at least one. Returns the first, or NULL. */
void *lb_vector_grow(lb_vector_t *vector, size_t count, size_t item_bytes,
		     lb_error_t *err);

#endif
