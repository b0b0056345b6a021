/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JSON of `lbhoa plan`: its lists, in whatever order they come. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/instance/reader.h"
#include "formats/names.h"

static const char *const top_keys[] = {"nodes", "tasks", "comm", "anchors",
				       "links", "setup", NULL};
static const char *const node_keys[] = {"name",	 "speed", "slots",
					"ready", "group", NULL};
static const char *const task_keys[] = {"name",	 "work",    "only",
					"avoid", "planned", NULL};

static int read_ready(lb_reader_t *r, json_object *value, lb_node_t *node)
{
	bool is_list = json_object_is_type(value, json_type_array);
	double *ready_sec;

	if (!value)
		return 0;
	if (is_list && json_object_array_length(value) != node->slots)
		return lb_fail(r->err,
			       "nodes[%zu].ready: %zu times, but \"slots\" is "
			       "%u; give one number, or one for each slot",
			       r->index, json_object_array_length(value),
			       node->slots);
	node->ready_sec = ready_sec = calloc(node->slots, sizeof(*ready_sec));
	if (!ready_sec)
		return lb_fail(r->err, "out of memory");
	for (uint32_t i = 0; i < node->slots; i++)
		if (lb_reader_seconds(
			    r, ".ready",
			    is_list ? json_object_array_get_idx(value, i)
				    : value,
			    &ready_sec[i]))
			return -1;
	return 0;
}

static int read_node(void *context, size_t index, json_object *item)
{
	lb_reader_t *r = context;
	const char *name, *group;
	double speed, slot_count;
	json_object *slots;
	lb_error_t cause;
	lb_node_t *node;

	r->index = index;
	if (lb_reader_check_object(r, item, node_keys, "speed") ||
	    lb_reader_divisor(r, ".speed",
			      json_object_object_get(item, "speed"), &speed) ||
	    lb_reader_name(r, ".name", json_object_object_get(item, "name"),
			   &name) ||
	    lb_reader_name(r, ".group", json_object_object_get(item, "group"),
			   &group))
		return -1;
	if (group && !strcmp(group, "*"))
		return lb_fail(r->err,
			       "nodes[%zu].group: \"*\" stands for any group; "
			       "choose another name",
			       index);
	slots = json_object_object_get(item, "slots");
	slot_count = slots ? lb_reader_number(slots) : 1;
	if (!lb_reader_is_whole(slot_count, 1, INFINITY))
		return lb_reader_fail(r, ".slots", slots,
				      "a whole number of 1 or more");
	node = lb_instance_add_node(r->instance, speed, slot_count, name, group,
				    &cause);
	if (!node)
		return lb_fail(r->err, "nodes[%zu]: %s", index, cause.text);
	return read_ready(r, json_object_object_get(item, "ready"), node);
}

static int check_count(const lb_reader_t *r, size_t limit)
{
	if (r->index < limit)
		return 0;
	return lb_fail(r->err, "%s: more than the limit of %zu", r->list,
		       limit);
}

static int read_task(void *context, size_t index, json_object *item)
{
	lb_reader_t *r = context;
	lb_task_t task = {.index = index};
	const char *name;

	r->index = index;
	if (check_count(r, LB_MAX_TASKS) ||
	    lb_reader_check_object(r, item, task_keys, "work") ||
	    lb_reader_seconds(r, ".work", json_object_object_get(item, "work"),
			      &task.work) ||
	    lb_reader_name(r, ".name", json_object_object_get(item, "name"),
			   &name) ||
	    lb_reader_places(r, item))
		return -1;
	return lb_tasks_add(&r->instance->tasks, task, name, r->err);
}

/* The tasks may come later, so lb_instance_finish() checks the range. */
static int read_position(lb_reader_t *r, json_object *item, size_t side,
			 uint32_t *task)
{
	json_object *value = json_object_array_get_idx(item, side);
	double number = lb_reader_number(value);

	if (!lb_reader_is_whole(number, 0, UINT32_MAX))
		return lb_reader_fail(r, side ? "[1]" : "[0]", value,
				      "a task's position, counted from 0");
	*task = (uint32_t) number;
	return 0;
}

static int read_pair(void *context, size_t index, json_object *item)
{
	lb_reader_t *r = context;
	lb_pair_t *pair;

	r->index = index;
	if (check_count(r, LB_MAX_PAIRS) ||
	    lb_reader_check_triple(r, item, "[task, task, cost]"))
		return -1;
	pair = lb_vector_grow(&r->instance->pairs, 1, sizeof(*pair), r->err);
	if (!pair || read_position(r, item, 0, &pair->a) ||
	    read_position(r, item, 1, &pair->b))
		return -1;
	if (pair->a == pair->b)
		return lb_reader_fail(r, "", item, "two different tasks");
	return lb_reader_seconds(r, "[2]", json_object_array_get_idx(item, 2),
				 &pair->cost_sec);
}

static int read_anchor(void *context, size_t index, json_object *item)
{
	lb_reader_t *r = context;
	lb_anchor_t *anchor;

	r->index = index;
	if (check_count(r, LB_MAX_PAIRS) ||
	    lb_reader_check_triple(r, item, "[task, node, cost]"))
		return -1;
	anchor = lb_vector_grow(&r->instance->anchors, 1, sizeof(*anchor),
				r->err);
	if (!anchor || read_position(r, item, 0, &anchor->task) ||
	    lb_reader_node(r, "[1]", json_object_array_get_idx(item, 1),
			   &anchor->node))
		return -1;
	return lb_reader_seconds(r, "[2]", json_object_array_get_idx(item, 2),
				 &anchor->cost_sec);
}

static int list_node_names(lb_reader_t *r)
{
	for (uint32_t i = 0; i < r->instance->nodes.count; i++)
		if (lb_names_add(&r->node_names,
				 lb_instance_node_name(r->instance, i), i,
				 r->err))
			return -1;
	lb_names_sort(&r->node_names);
	return 0;
}

static int read_nodes(lb_reader_t *r)
{
	if (lb_json_walk_list(&r->walk, r->list, read_node, r))
		return -1;
	if (!r->instance->nodes.count)
		return lb_fail(r->err, "nodes: expected at least one node");
	return list_node_names(r);
}

static int read_tasks(lb_reader_t *r)
{
	r->instance->has_json_tasks = true;
	return lb_json_walk_list(&r->walk, r->list, read_task, r);
}

static int read_pairs(lb_reader_t *r)
{
	return lb_json_walk_list(&r->walk, r->list, read_pair, r);
}

static int read_anchors(lb_reader_t *r)
{
	return lb_json_walk_list(&r->walk, r->list, read_anchor, r);
}

static int read_setup(lb_reader_t *r)
{
	double *setup_sec = &r->instance->problem.setup_sec;
	json_object *value;

	if (lb_json_walk_value(&r->walk, &value))
		return -1;
	*setup_sec = lb_reader_number(value);
	if (!(*setup_sec >= 0))
		lb_fail(r->err,
			"setup: expected a finite number of 0 or more, found "
			"%.60s",
			json_object_to_json_string(value));
	json_object_put(value);
	return *setup_sec >= 0 ? 0 : -1;
}

typedef struct {
	const char *key;
	bool *is_given;
	int (*read)(lb_reader_t *r);
	/* Of a list that may name nodes, and so must be read after them. */
	size_t max_items;
	const char *postponed; /* where its text starts */
} member_t;

typedef struct {
	lb_reader_t reader;
	member_t *members; /* the last has no key */
	const member_t *skipping;
} document_t;

static int skip_item(void *context, size_t index, json_object *item)
{
	document_t *d = context;

	(void) item;
	d->reader.index = index;
	return check_count(&d->reader, d->skipping->max_items);
}

static int read_known(document_t *d, member_t *member)
{
	lb_reader_t *r = &d->reader;

	if (*member->is_given)
		return lb_fail(r->err,
			       "\"%s\" is given twice; keep one, in the JSON "
			       "or as an option",
			       member->key);
	*member->is_given = true;
	r->list = member->key;
	if (!member->max_items || r->instance->has_nodes)
		return member->read(r);
	member->postponed = r->walk.at;
	d->skipping = member;
	return lb_json_walk_list(&r->walk, r->list, skip_item, d);
}

static int read_member(void *context, const char *key)
{
	document_t *d = context;
	lb_reader_t *r = &d->reader;
	json_object *ignored;

	for (member_t *member = d->members; member->key; member++)
		if (!strcmp(key, member->key) &&
		    !lb_json_walk_at_null(&r->walk))
			return read_known(d, member);
	lb_reader_check_key(r, key, top_keys);
	if (lb_json_walk_value(&r->walk, &ignored))
		return -1;
	json_object_put(ignored);
	return 0;
}

static int read_document(document_t *d)
{
	lb_reader_t *r = &d->reader;

	if (list_node_names(r) ||
	    lb_json_walk_document(&r->walk, read_member, d))
		return -1;
	/* Without nodes, the instance cannot be finished. */
	for (const member_t *member = d->members;
	     member->key && r->instance->has_nodes; member++) {
		r->list = member->key;
		r->walk.at = member->postponed;
		if (member->postponed && member->read(r))
			return -1;
	}
	return 0;
}

int lb_instance_read_json(lb_instance_t *instance, const char *json,
			  lb_error_t *err)
{
	member_t members[] = {
		{"nodes", &instance->has_nodes, read_nodes, 0, NULL},
		{"tasks", &instance->has_tasks, read_tasks, LB_MAX_TASKS, NULL},
		{"comm", &instance->has_pairs, read_pairs, 0, NULL},
		{"anchors", &instance->has_anchors, read_anchors, LB_MAX_PAIRS,
		 NULL},
		{"links", &instance->has_links, lb_reader_links, LB_MAX_PAIRS,
		 NULL},
		{"setup", &instance->has_setup, read_setup, 0, NULL},
		{0},
	};
	document_t d = {.reader = {.instance = instance, .err = err},
			.members = members};
	int rc;

	if (lb_json_walk_open(&d.reader.walk, json, err))
		return -1;
	rc = read_document(&d);
	lb_json_walk_close(&d.reader.walk);
	free(d.reader.node_names.items);
	return rc;
}
