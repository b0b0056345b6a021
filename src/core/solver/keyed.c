/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * No budget can cut a sort short, and with qsort() alone sorts are a quarter
 * of a first plan. So a radix sort of the keys' first 32 bits does most of it.
 */

#include "core/solver/keyed.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MIN_RADIX_COUNT 64
#define DIGITS 4

static int compare(const void *left, const void *right)
{
	const lb_keyed_t *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

/* Equal work and idle nodes, the common case, arrive sorted. */
static bool is_sorted(const lb_keyed_t *items, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (compare(&items[i - 1], &items[i]) > 0)
			return false;
	return true;
}

/* Never falls as the key rises. Adding 0 turns -0 into 0. */
static uint32_t prefix(const lb_keyed_t *item)
{
	double key = item->key + 0.0;
	uint64_t bits;

	memcpy(&bits, &key, sizeof(bits));
	return (uint32_t) ((bits >> 63 ? ~bits : bits | 1ULL << 63) >> 32);
}

static void sort_prefixes(lb_keyed_t *items, lb_keyed_t *spare, size_t count)
{
	size_t places[DIGITS][256] = {{0}};

	for (size_t i = 0; i < count; i++)
		for (int d = 0; d < DIGITS; d++)
			places[d][prefix(&items[i]) >> 8 * d & 255]++;
	for (int d = 0; d < DIGITS; d++) {
		const lb_keyed_t *from = d % 2 ? spare : items;
		lb_keyed_t *to = d % 2 ? items : spare;

		for (size_t value = 0, end = 0; value < 256; value++) {
			end += places[d][value];
			places[d][value] = end - places[d][value];
		}
		for (size_t i = 0; i < count; i++)
			to[places[d][prefix(&from[i]) >> 8 * d & 255]++] =
				from[i];
	}
}

void lb_sort_keyed(lb_keyed_t *items, size_t count)
{
	lb_keyed_t *spare;

	if (is_sorted(items, count))
		return;
	spare = count < MIN_RADIX_COUNT ? NULL : calloc(count, sizeof(*spare));
	if (!spare) {
		qsort(items, count, sizeof(*items), compare);
		return;
	}
	sort_prefixes(items, spare, count);
	free(spare);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count &&
		       prefix(&items[end]) == prefix(&items[first]))
			end++;
		if (!is_sorted(items + first, end - first))
			qsort(items + first, end - first, sizeof(*items),
			      compare);
	}
}
