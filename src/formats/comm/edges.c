/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/comm/edges.h"

#include <math.h>
#include <stdlib.h>

static int fail_count(lb_error_t *err)
{
	return lb_fail(err, "more than the limit of %d pairs", LB_MAX_PAIRS);
}

int lb_edges_add(lb_vector_t *list, lb_pair_t edge, lb_error_t *err)
{
	lb_pair_t *added;

	if (list->count == LB_MAX_EDGES)
		return fail_count(err);
	added = lb_vector_grow(list, 1, sizeof(edge), err);
	if (added)
		*added = edge;
	return added ? 0 : -1;
}

static uint64_t pair_key(const lb_pair_t *edge)
{
	return edge->a < edge->b ? (uint64_t) edge->a << 32 | edge->b
				 : (uint64_t) edge->b << 32 | edge->a;
}

static int by_pair(const void *a, const void *b)
{
	return (pair_key(a) > pair_key(b)) - (pair_key(a) < pair_key(b));
}

void lb_edges_sort(lb_vector_t *list, size_t first)
{
	if (first < list->count)
		qsort((lb_pair_t *) list->items + first, list->count - first,
		      sizeof(lb_pair_t), by_pair);
}

void lb_edges_drop_free(lb_vector_t *list)
{
	lb_pair_t *edges = list->items;
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++)
		if (edges[i].cost_sec > 0)
			edges[kept++] = edges[i];
	list->count = kept;
}

int lb_edges_merge(lb_vector_t *list, lb_error_t *err)
{
	lb_pair_t *edges = list->items;
	size_t kept = 0;

	lb_edges_sort(list, 0);
	for (size_t i = 0; i < list->count;) {
		uint64_t key = pair_key(&edges[i]);
		double sums[2] = {0, 0};

		for (; i < list->count && pair_key(&edges[i]) == key; i++)
			sums[edges[i].a < edges[i].b] += edges[i].cost_sec;
		edges[kept++] = (lb_pair_t){key >> 32, (uint32_t) key,
					    fmax(sums[0], sums[1])};
	}
	list->count = kept;
	return kept > LB_MAX_PAIRS ? fail_count(err) : 0;
}
