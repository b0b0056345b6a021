/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/vector.h"

#include <stdlib.h>
#include <string.h>

void *lb_vector_grow(lb_vector_t *vector, size_t count, size_t item_bytes,
		     lb_error_t *err)
{
	size_t needed = vector->count + count;
	char *first;

	if (needed > vector->capacity) {
		size_t capacity = needed + needed / 2;
		void *items = reallocarray(vector->items, capacity, item_bytes);

		if (!items) {
			lb_fail(err, "out of memory");
			return NULL;
		}
		vector->items = items;
		vector->capacity = capacity;
	}
	first = (char *) vector->items + vector->count * item_bytes;
	vector->count = needed;
	return memset(first, 0, count * item_bytes);
}
