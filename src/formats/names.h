/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds things by name: a vector of lb_name_t. Add all, sort, then look up. */

#ifndef LBHOA_FORMATS_NAMES_H
#define LBHOA_FORMATS_NAMES_H

#include <stdint.h>

#include "formats/vector.h"

typedef struct {
	const char *text; /* not owned */
	uint32_t index;
} lb_name_t;

/* A NULL text is left out. */
int lb_names_add(lb_vector_t *names, const char *text, uint32_t index,
		 lb_error_t *err);

void lb_names_sort(lb_vector_t *names);

/* The first entry with this text, or NULL. */
const lb_name_t *lb_names_find(const lb_vector_t *names, const char *text);

/* The next entry with the same text, or NULL. */
const lb_name_t *lb_names_next(const lb_vector_t *names, const lb_name_t *name);

#endif
