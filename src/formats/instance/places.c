/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a task may run and was planned, in memory that follows the input. */

#include <stdio.h>
#include <stdlib.h>

#include "formats/instance/reader.h"
#include "formats/names.h"

int lb_reader_node(lb_reader_t *r, const char *field, json_object *value,
		   uint32_t *node)
{
	size_t last = r->instance->nodes.count - 1;
	double position = lb_reader_number(value);
	const lb_name_t *name = NULL;
	char wanted[64];

	if (json_object_is_type(value, json_type_string))
		name = lb_names_find(&r->node_names,
				     json_object_get_string(value));
	if (name && lb_names_next(&r->node_names, name))
		return lb_reader_fail(
			r, field, value,
			"a position, since several nodes have this name");
	if (name || lb_reader_is_whole(position, 0, (double) last)) {
		*node = name ? name->index : (uint32_t) position;
		return 0;
	}
	snprintf(wanted, sizeof(wanted),
		 "a node's name, or its position from 0 to %zu", last);
	return lb_reader_fail(r, field, value, wanted);
}

static int by_node(const void *a, const void *b)
{
	uint32_t x = *(const uint32_t *) a, y = *(const uint32_t *) b;

	return (x > y) - (x < y);
}

/* Sorted. One node stands for a list of it. */
static int read_nodes(lb_reader_t *r, const char *field, json_object *value,
		      lb_vector_t *list)
{
	bool is_list = json_object_is_type(value, json_type_array);
	size_t count =
		is_list ? json_object_array_length(value) : value != NULL;
	uint32_t *nodes;

	if (!count)
		return 0;
	nodes = lb_vector_grow(list, count, sizeof(*nodes), r->err);
	if (!nodes)
		return -1;
	for (size_t i = 0; i < count; i++)
		if (lb_reader_node(r, field,
				   is_list ? json_object_array_get_idx(value, i)
					   : value,
				   &nodes[i]))
			return -1;
	qsort(nodes, count, sizeof(*nodes), by_node);
	return 0;
}

/* Adds the nodes from first to before end, which are not below earlier ones. */
static int allow(lb_reader_t *r, lb_allowed_t *allowed, uint32_t first,
		 uint32_t end)
{
	lb_vector_t *spans = &r->instance->spans;
	lb_node_span_t *span;

	if (first >= end)
		return 0;
	if (allowed->count) {
		span = (lb_node_span_t *) spans->items + spans->count - 1;
		if (first <= span->last + 1) {
			span->last = end - 1;
			return 0;
		}
	}
	span = lb_vector_grow(spans, 1, sizeof(*span), r->err);
	if (!span)
		return -1;
	*span = (lb_node_span_t){first, end - 1};
	allowed->count++;
	return 0;
}

static int allow_listed(lb_reader_t *r, lb_allowed_t *allowed,
			const lb_vector_t *only, const lb_vector_t *avoid)
{
	const uint32_t *nodes = only->items;

	for (size_t i = 0; i < only->count; i++)
		if (!(avoid->count &&
		      bsearch(&nodes[i], avoid->items, avoid->count,
			      sizeof(*nodes), by_node)) &&
		    allow(r, allowed, nodes[i], nodes[i] + 1))
			return -1;
	return 0;
}

static int allow_others(lb_reader_t *r, lb_allowed_t *allowed,
			const lb_vector_t *avoid)
{
	const uint32_t *nodes = avoid->items;
	uint32_t first = 0;

	for (size_t i = 0; i < avoid->count; first = nodes[i++] + 1)
		if (allow(r, allowed, first, nodes[i]))
			return -1;
	return allow(r, allowed, first, r->instance->nodes.count);
}

static int read_allowed(lb_reader_t *r, json_object *only, json_object *avoid)
{
	lb_vector_t *table = &r->instance->allowed, listed = {0}, avoided = {0};
	lb_allowed_t allowed = {0};
	bool failed;

	if (!only && !avoid && !table->count)
		return 0;
	failed =
		read_nodes(r, ".only", only, &listed) ||
		read_nodes(r, ".avoid", avoid, &avoided) ||
		(only && allow_listed(r, &allowed, &listed, &avoided)) ||
		(!only && avoided.count && allow_others(r, &allowed, &avoided));
	free(listed.items);
	free(avoided.items);
	if (failed || !lb_vector_grow(table, r->index + 1 - table->count,
				      sizeof(allowed), r->err))
		return -1;
	if ((only || avoided.count) && !allowed.count)
		return lb_fail(
			r->err,
			"tasks[%zu].%s: leaves the task no node to run on",
			r->index, listed.count || !only ? "avoid" : "only");
	((lb_allowed_t *) table->items)[r->index] = allowed;
	return 0;
}

static int read_planned(lb_reader_t *r, json_object *value)
{
	lb_vector_t *table = &r->instance->planned;
	size_t count = r->index + 1 - table->count;
	uint32_t *added;

	if (!value && !table->count)
		return 0;
	added = lb_vector_grow(table, count, sizeof(*added), r->err);
	if (!added)
		return -1;
	for (size_t i = 0; i < count; i++)
		added[i] = LB_NO_NODE;
	return value ? lb_reader_node(r, ".planned", value, &added[count - 1])
		     : 0;
}

int lb_reader_places(lb_reader_t *r, json_object *task)
{
	if (read_allowed(r, json_object_object_get(task, "only"),
			 json_object_object_get(task, "avoid")))
		return -1;
	return read_planned(r, json_object_object_get(task, "planned"));
}
