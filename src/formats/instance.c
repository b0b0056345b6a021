/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/instance.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json_walk.h"
#include "formats/vector.h"

typedef struct {
	lb_json_walk_t walk;
	lb_vector_t nodes, node_names, work, task_names, pairs;
	size_t slot_count;
	bool has_nodes, has_tasks, has_comm;
	/* The item being read, for messages. */
	const char *list;
	size_t index;
	lb_error_t *warning, *err;
} reader_t;

static const char *const top_keys[] = {"nodes", "tasks", "comm", NULL};
static const char *const node_keys[] = {"name", "speed", "slots", "ready",
					NULL};
static const char *const task_keys[] = {"name", "work", NULL};

/* Equal but for letter case and at most one wrong, extra or lost letter. */
static bool resembles(const char *a, const char *b)
{
	while (*a && tolower((unsigned char) *a) == *b) {
		a++;
		b++;
	}
	return (!*a && !*b) || (*a && !strcasecmp(a + 1, b)) ||
	       (*b && !strcasecmp(a, b + 1)) ||
	       (*a && *b && !strcasecmp(a + 1, b + 1));
}

/* Unknown keys are allowed, but "slot" for "slots" would change the plan. */
static void check_key(reader_t *r, const char *key, const char *const *known)
{
	for (; *known && !r->warning->text[0]; known++)
		if (strcmp(key, *known) != 0 && resembles(key, *known))
			lb_fail(r->warning,
				"the key \"%s\" is ignored; is it \"%s\"?", key,
				*known);
}

static const char *spell(json_object *value)
{
	return json_object_to_json_string_ext(value,
					      JSON_C_TO_STRING_NOSLASHESCAPE);
}

static int fail_value(reader_t *r, const char *field, json_object *value,
		      const char *wanted)
{
	return lb_fail(r->err, "%s[%zu]%s: expected %s, found %.60s", r->list,
		       r->index, field, wanted, spell(value));
}

static int check_object(reader_t *r, json_object *item,
			const char *const *known, const char *required)
{
	if (!json_object_is_type(item, json_type_object)) {
		char wanted[64];

		snprintf(wanted, sizeof(wanted), "an object like {\"%s\": 1.5}",
			 required);
		return fail_value(r, "", item, wanted);
	}
	if (!json_object_object_get_ex(item, required, NULL))
		return lb_fail(r->err, "%s[%zu].%s: missing from %.80s",
			       r->list, r->index, required, spell(item));
	json_object_object_foreach(item, key, value)
	{
		(void) value;
		check_key(r, key, known);
	}
	return 0;
}

/* NAN unless value is a finite number that json-c did not clip. */
static double number_of(json_object *value)
{
	double number = json_object_get_double(value);

	if (json_object_is_type(value, json_type_int))
		return json_object_get_uint64(value) < UINT64_MAX ? number
								  : NAN;
	if (json_object_is_type(value, json_type_double) && isfinite(number))
		return number;
	return NAN;
}

static int read_seconds(reader_t *r, const char *field, json_object *value,
			double *seconds)
{
	*seconds = number_of(value);
	if (*seconds >= 0)
		return 0;
	return fail_value(r, field, value, "a finite number of 0 or more");
}

static bool is_whole(double number, double least, double most)
{
	return number >= least && number <= most && number == floor(number);
}

static int read_name(reader_t *r, json_object *item, lb_vector_t *names)
{
	json_object *value = json_object_object_get(item, "name");
	char **name = lb_vector_grow(names, 1, sizeof(*name), r->err);

	if (!name)
		return -1;
	if (!value)
		return 0;
	if (!json_object_is_type(value, json_type_string) &&
	    isnan(number_of(value)))
		return fail_value(r, ".name", value, "a string");
	*name = strdup(json_object_get_string(value));
	return *name ? 0 : lb_fail(r->err, "out of memory");
}

static int read_slots(reader_t *r, json_object *value, lb_node_t *node)
{
	double slots = value ? number_of(value) : 1;

	if (!is_whole(slots, 1, INFINITY))
		return fail_value(r, ".slots", value,
				  "a whole number of 1 or more");
	if (slots > (double) (LB_MAX_INSTANCE_SLOTS - r->slot_count))
		return lb_fail(r->err,
			       "nodes[%zu]: more than the limit of %d slots "
			       "on all nodes together",
			       r->index, LB_MAX_INSTANCE_SLOTS);
	node->slots = (uint32_t) slots;
	r->slot_count += node->slots;
	return 0;
}

static int read_ready(reader_t *r, json_object *value, lb_node_t *node)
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
		if (read_seconds(r, ".ready",
				 is_list ? json_object_array_get_idx(value, i)
					 : value,
				 &ready_sec[i]))
			return -1;
	return 0;
}

static int read_node(void *context, size_t index, json_object *item)
{
	reader_t *r = context;
	json_object *speed;
	lb_node_t *node;

	r->index = index;
	if (check_object(r, item, node_keys, "speed"))
		return -1;
	node = lb_vector_grow(&r->nodes, 1, sizeof(*node), r->err);
	if (!node)
		return -1;
	speed = json_object_object_get(item, "speed");
	node->speed = number_of(speed);
	if (!(node->speed > 0))
		return fail_value(r, ".speed", speed,
				  "a finite number above 0");
	if (read_slots(r, json_object_object_get(item, "slots"), node) ||
	    read_ready(r, json_object_object_get(item, "ready"), node))
		return -1;
	return read_name(r, item, &r->node_names);
}

static int read_task(void *context, size_t index, json_object *item)
{
	reader_t *r = context;
	double *work;

	r->index = index;
	if (index >= LB_MAX_TASKS)
		return lb_fail(r->err, "tasks: more than the limit of %d",
			       LB_MAX_TASKS);
	if (check_object(r, item, task_keys, "work"))
		return -1;
	work = lb_vector_grow(&r->work, 1, sizeof(*work), r->err);
	if (!work || read_seconds(r, ".work",
				  json_object_object_get(item, "work"), work))
		return -1;
	return read_name(r, item, &r->task_names);
}

static int read_pair_task(reader_t *r, json_object *item, size_t side,
			  uint32_t *task)
{
	json_object *value = json_object_array_get_idx(item, side);
	double number = number_of(value);

	if (!is_whole(number, 0, UINT32_MAX))
		return fail_value(r, side ? "[1]" : "[0]", value,
				  "a task's position, counted from 0");
	*task = (uint32_t) number;
	return 0;
}

static int read_pair(void *context, size_t index, json_object *item)
{
	reader_t *r = context;
	lb_pair_t *pair;

	r->index = index;
	if (index >= LB_MAX_PAIRS)
		return lb_fail(r->err, "comm: more than the limit of %d pairs",
			       LB_MAX_PAIRS);
	if (!json_object_is_type(item, json_type_array) ||
	    json_object_array_length(item) != 3)
		return fail_value(r, "", item, "[task, task, cost]");
	pair = lb_vector_grow(&r->pairs, 1, sizeof(*pair), r->err);
	if (!pair || read_pair_task(r, item, 0, &pair->a) ||
	    read_pair_task(r, item, 1, &pair->b))
		return -1;
	if (pair->a == pair->b)
		return fail_value(r, "", item, "two different tasks");
	return read_seconds(r, "[2]", json_object_array_get_idx(item, 2),
			    &pair->cost_sec);
}

static int read_list(reader_t *r, const char *key, bool *seen,
		     lb_json_item_fn on_item)
{
	if (*seen)
		return lb_fail(r->err, "\"%s\" is given twice", key);
	*seen = true;
	r->list = key;
	return lb_json_walk_list(&r->walk, key, on_item, r);
}

static int read_member(void *context, const char *key)
{
	reader_t *r = context;
	json_object *ignored;

	if (!strcmp(key, "nodes"))
		return read_list(r, "nodes", &r->has_nodes, read_node);
	if (!strcmp(key, "tasks"))
		return read_list(r, "tasks", &r->has_tasks, read_task);
	if (!strcmp(key, "comm") && !lb_json_walk_at_null(&r->walk))
		return read_list(r, "comm", &r->has_comm, read_pair);
	check_key(r, key, top_keys);
	if (lb_json_walk_value(&r->walk, &ignored))
		return -1;
	json_object_put(ignored);
	return 0;
}

static int check_whole(const reader_t *r)
{
	const lb_pair_t *pairs = r->pairs.items;

	if (!r->has_nodes || !r->has_tasks)
		return lb_fail(r->err, "the list \"%s\" is missing%s%s",
			       r->has_nodes ? "tasks" : "nodes",
			       r->warning->text[0] ? ": " : "",
			       r->warning->text);
	if (!r->nodes.count)
		return lb_fail(r->err, "nodes: expected at least one node");
	for (size_t i = 0; i < r->pairs.count; i++) {
		uint32_t last =
			pairs[i].a > pairs[i].b ? pairs[i].a : pairs[i].b;

		if (last >= r->work.count)
			return lb_fail(r->err,
				       "comm[%zu]: there is no task %u; the "
				       "%zu tasks count from 0",
				       i, last, r->work.count);
	}
	return 0;
}

static int read_instance(reader_t *r, const char *json)
{
	int rc;

	if (lb_json_walk_open(&r->walk, json, r->err))
		return -1;
	rc = lb_json_walk_document(&r->walk, read_member, r);
	lb_json_walk_close(&r->walk);
	return rc ? rc : check_whole(r);
}

lb_instance_t *lb_instance_parse(const char *json, lb_error_t *err)
{
	lb_instance_t *instance = calloc(1, sizeof(*instance));
	reader_t r = {.err = err};
	int rc;

	if (!instance) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	r.warning = &instance->warning;
	rc = read_instance(&r, json);
	instance->problem = (lb_problem_t){
		.nodes = r.nodes.items,
		.node_count = r.nodes.count,
		.work_sec = r.work.items,
		.task_count = r.work.count,
		.pairs = r.pairs.items,
		.pair_count = r.pairs.count,
	};
	instance->node_names = r.node_names;
	instance->task_names = r.task_names;
	if (!rc)
		return instance;
	lb_instance_free(instance);
	return NULL;
}

const char *lb_instance_node_name(const lb_instance_t *instance, uint32_t node)
{
	return ((char **) instance->node_names.items)[node];
}

const char *lb_instance_task_name(const lb_instance_t *instance, uint32_t task)
{
	return ((char **) instance->task_names.items)[task];
}

static void free_names(lb_vector_t *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(((char **) names->items)[i]);
	free(names->items);
}

void lb_instance_free(lb_instance_t *instance)
{
	if (!instance)
		return;
	for (uint32_t i = 0; i < instance->problem.node_count; i++)
		free((void *) instance->problem.nodes[i].ready_sec);
	free((void *) instance->problem.nodes);
	free((void *) instance->problem.work_sec);
	free((void *) instance->problem.pairs);
	free_names(&instance->node_names);
	free_names(&instance->task_names);
	free(instance);
}
