/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/names.h"

#include <stdlib.h>
#include <string.h>

int lb_names_add(lb_vector_t *names, const char *text, uint32_t index,
		 lb_error_t *err)
{
	lb_name_t *name;

	if (!text)
		return 0;
	name = lb_vector_grow(names, 1, sizeof(*name), err);
	if (name)
		*name = (lb_name_t){text, index};
	return name ? 0 : -1;
}

static int by_text(const void *a, const void *b)
{
	const lb_name_t *x = a, *y = b;
	int order = strcmp(x->text, y->text);

	return order ? order : (x->index > y->index) - (x->index < y->index);
}

void lb_names_sort(lb_vector_t *names)
{
	if (names->count)
		qsort(names->items, names->count, sizeof(lb_name_t), by_text);
}

static const lb_name_t *match(const lb_vector_t *names, size_t at,
			      const char *text)
{
	const lb_name_t *items = names->items;

	return at < names->count && !strcmp(items[at].text, text) ? &items[at]
								  : NULL;
}

const lb_name_t *lb_names_find(const lb_vector_t *names, const char *text)
{
	const lb_name_t *items = names->items;
	size_t low = 0, high = names->count;

	/* bsearch() would find any of several equal entries. */
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(items[middle].text, text) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return match(names, low, text);
}

const lb_name_t *lb_names_next(const lb_vector_t *names, const lb_name_t *name)
{
	return match(names, name - (const lb_name_t *) names->items + 1,
		     name->text);
}
