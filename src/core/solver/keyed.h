/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Orders tasks or lanes by a time. */

#ifndef LBHOA_CORE_SOLVER_KEYED_H
#define LBHOA_CORE_SOLVER_KEYED_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
	double key;
	uint32_t index;
} lb_keyed_t;

/* Sorts by rising key, then index. */
void lb_sort_keyed(lb_keyed_t *items, size_t count);

#endif
