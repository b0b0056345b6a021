/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/instance/instance.h"

#include <stdlib.h>
#include <string.h>

static int add_string(lb_vector_t *strings, const char *text, lb_error_t *err)
{
	char **copy = lb_vector_grow(strings, 1, sizeof(*copy), err);

	if (!copy)
		return -1;
	*copy = text ? strdup(text) : NULL;
	return text && !*copy ? lb_fail(err, "out of memory") : 0;
}

lb_node_t *lb_instance_add_node(lb_instance_t *instance, double speed,
				double slots, const char *name,
				const char *group, lb_error_t *err)
{
	lb_node_t *node;

	if (slots > (double) (LB_MAX_INSTANCE_SLOTS - instance->slot_count)) {
		lb_fail(err,
			"more than the limit of %d slots on all nodes together",
			LB_MAX_INSTANCE_SLOTS);
		return NULL;
	}
	if (add_string(&instance->node_names, name, err) ||
	    add_string(&instance->node_groups, group, err))
		return NULL;
	node = lb_vector_grow(&instance->nodes, 1, sizeof(*node), err);
	if (!node)
		return NULL;
	*node = (lb_node_t){.speed = speed, .slots = (uint32_t) slots};
	instance->slot_count += node->slots;
	return node;
}

static int check_task(const lb_instance_t *instance, const char *list,
		      size_t index, uint32_t task, lb_error_t *err)
{
	if (task < instance->tasks.count)
		return 0;
	return lb_fail(err,
		       "%s[%zu]: there is no task %u; the %zu tasks count "
		       "from 0",
		       list, index, task, instance->tasks.count);
}

static int check_parts(const lb_instance_t *instance, lb_error_t *err)
{
	const lb_anchor_t *anchors = instance->anchors.items;
	const lb_pair_t *pairs = instance->pairs.items;

	if (!instance->has_nodes || !instance->has_tasks)
		return lb_fail(err, "the list \"%s\" is missing",
			       instance->has_nodes ? "tasks" : "nodes");
	for (size_t i = 0; i < instance->pairs.count; i++)
		if (check_task(instance, "comm", i, pairs[i].a, err) ||
		    check_task(instance, "comm", i, pairs[i].b, err))
			return -1;
	for (size_t i = 0; i < instance->anchors.count; i++)
		if (check_task(instance, "anchors", i, anchors[i].task, err))
			return -1;
	return 0;
}

/* Only now have the spans stopped moving. */
static void point_to_spans(lb_instance_t *instance)
{
	const lb_node_span_t *spans = instance->spans.items;
	lb_allowed_t *allowed = instance->allowed.items;

	for (size_t t = 0; t < instance->allowed.count; t++) {
		allowed[t].spans = spans;
		spans += allowed[t].count;
	}
	instance->problem.allowed = allowed;
}

int lb_instance_finish(lb_instance_t *instance, lb_error_t *err)
{
	lb_problem_t *problem = &instance->problem;
	double *work_sec;

	if (check_parts(instance, err))
		return -1;
	work_sec = calloc(instance->tasks.count + 1, sizeof(*work_sec));
	if (!work_sec)
		return lb_fail(err, "out of memory");
	for (size_t t = 0; t < instance->tasks.count; t++)
		work_sec[t] = instance->tasks.items[t].work;
	problem->work_sec = work_sec;
	problem->task_count = instance->tasks.count;
	problem->nodes = instance->nodes.items;
	problem->node_count = instance->nodes.count;
	problem->pairs = instance->pairs.items;
	problem->pair_count = instance->pairs.count;
	problem->anchors = instance->anchors.items;
	problem->anchor_count = instance->anchors.count;
	point_to_spans(instance);
	return 0;
}

const char *lb_instance_node_name(const lb_instance_t *instance, uint32_t node)
{
	return ((char **) instance->node_names.items)[node];
}

const char *lb_instance_task_name(const lb_instance_t *instance, uint32_t task)
{
	return instance->tasks.items[task].name;
}

static void free_strings(lb_vector_t *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		free(((char **) strings->items)[i]);
	free(strings->items);
}

void lb_instance_clear(lb_instance_t *instance)
{
	const lb_node_t *nodes = instance->nodes.items;

	for (size_t i = 0; i < instance->nodes.count; i++)
		free((void *) nodes[i].ready_sec);
	free(instance->nodes.items);
	free_strings(&instance->node_names);
	free_strings(&instance->node_groups);
	lb_tasks_clear(&instance->tasks);
	free(instance->pairs.items);
	free(instance->anchors.items);
	free(instance->allowed.items);
	free(instance->planned.items);
	free(instance->spans.items);
	free((void *) instance->problem.work_sec);
	free((void *) instance->problem.links.group);
	free((void *) instance->problem.links.scale);
	*instance = (lb_instance_t){0};
}
