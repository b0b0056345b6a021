/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef LBHOA_FORMATS_CONFIG_GROW_H
#define LBHOA_FORMATS_CONFIG_GROW_H

#include <stdlib.h>

/*
 * Make room for one more after count items, in an array that only this
 * function has sized. Returns NULL, and leaves items alone, without memory.
 */
static inline void *lb_grow(void *items, size_t count, size_t size)
{
	if (count & (count - 1))
		return items;
	return reallocarray(items, count ? 2 * count : 1, size);
}

#endif
