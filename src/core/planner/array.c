/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int _compare_work(const void *left, const void *right, void *context)
{
	const lb_task_t *tasks = context;
	uint32_t a = *(const uint32_t *) left, b = *(const uint32_t *) right;

	if (tasks[a].work != tasks[b].work)
		return tasks[a].work < tasks[b].work ? 1 : -1;
	return (a > b) - (a < b);
}

/* Rescaling keeps the order of the work, so no plan has to sort it again. */
void lb_array_set_work(lb_array_t *array, const double *work)
{
	array->has_work = work != NULL;
	for (uint32_t k = 0; k < array->task_count; k++) {
		array->tasks[k].work = work ? work[k] : 1;
		array->most_work_first[k] = k;
	}
	qsort_r(array->most_work_first, array->task_count, sizeof(uint32_t),
		_compare_work, array->tasks);
}

static void _index_pairs(lb_array_t *array)
{
	uint32_t *first = array->first_pair;

	for (size_t p = 0; p < array->pair_count; p++) {
		first[array->pairs[p].a]++;
		first[array->pairs[p].b]++;
	}
	for (uint32_t k = 0; k < array->task_count; k++)
		first[k + 1] += first[k];
	for (uint32_t p = 0; p < array->pair_count; p++) {
		array->pairs_of[--first[array->pairs[p].a]] = p;
		array->pairs_of[--first[array->pairs[p].b]] = p;
	}
}

lb_array_t *lb_array_create(const uint32_t *indices, uint32_t count,
			    const double *work, const lb_pair_t *pairs,
			    size_t pair_count)
{
	lb_array_t *array = calloc(1, sizeof(*array));

	if (!array)
		return NULL;
	array->tasks = calloc((size_t) count + 1, sizeof(*array->tasks));
	array->pairs = calloc(pair_count + 1, sizeof(*array->pairs));
	array->most_work_first = calloc((size_t) count + 1, sizeof(uint32_t));
	array->first_pair = calloc((size_t) count + 1, sizeof(uint32_t));
	array->pairs_of = calloc(2 * pair_count + 1, sizeof(uint32_t));
	if (!array->tasks || !array->pairs || !array->most_work_first ||
	    !array->first_pair || !array->pairs_of) {
		lb_array_free(array);
		return NULL;
	}
	for (uint32_t k = 0; k < count; k++)
		array->tasks[k] = (lb_task_t){.index = indices[k],
					      .node = LB_NO_NODE,
					      .planned_node = LB_NO_NODE};
	if (pair_count)
		memcpy(array->pairs, pairs, pair_count * sizeof(*pairs));
	array->task_count = count;
	array->pair_count = pair_count;
	lb_array_set_work(array, work);
	_index_pairs(array);
	return array;
}

void lb_array_free(lb_array_t *array)
{
	if (!array)
		return;
	free(array->tasks);
	free(array->most_work_first);
	free(array->pairs);
	free(array->first_pair);
	free(array->pairs_of);
	free(array->promises);
	free(array);
}

static int _compare_index(const void *key, const void *element)
{
	uint32_t wanted = *(const uint32_t *) key;
	uint32_t index = ((const lb_task_t *) element)->index;

	return (wanted > index) - (wanted < index);
}

lb_task_t *lb_array_task(const lb_array_t *array, uint32_t index)
{
	return bsearch(&index, array->tasks, array->task_count,
		       sizeof(*array->tasks), _compare_index);
}

int lb_array_renumber(lb_array_t *array, uint32_t node_count)
{
	lb_promise_t *promises =
		calloc((size_t) node_count + 1, sizeof(*promises));

	if (!promises)
		return -1;
	for (uint32_t i = 0; i < node_count; i++)
		promises[i].due_sec = promises[i].balked_sec = NAN;
	free(array->promises);
	array->promises = promises;
	array->node_count = node_count;
	for (uint32_t k = 0; k < array->task_count; k++)
		array->tasks[k].node = array->tasks[k].planned_node =
			LB_NO_NODE;
	return 0;
}

void lb_array_start(lb_array_t *array, lb_task_t *task, uint32_t node,
		    double speed, double at_sec)
{
	task->node = node < array->node_count ? node : LB_NO_NODE;
	if (task->state != LB_TASK_AWAY && task->state != LB_TASK_PENDING)
		return;
	task->state = LB_TASK_RUNNING;
	task->speed = speed;
	task->start_sec = at_sec;
	array->stuck = false;
	if (task->node != LB_NO_NODE)
		array->promises[node].due_sec = NAN;
}

void lb_array_end(lb_task_t *task, bool completed, double at_sec)
{
	if (task->state != LB_TASK_RUNNING)
		return;
	task->state = completed ? LB_TASK_COMPLETED : LB_TASK_FAILED;
	task->end_sec = at_sec;
}

uint32_t lb_array_count(const lb_array_t *array, lb_task_state_t state)
{
	uint32_t count = 0;

	for (uint32_t k = 0; k < array->task_count; k++)
		count += array->tasks[k].state == state;
	return count;
}

double lb_array_pair_sec(const lb_array_t *array, const lb_links_t *links,
			 uint32_t k, uint32_t node)
{
	double sec = 0;

	for (uint32_t i = array->first_pair[k]; i < array->first_pair[k + 1];
	     i++) {
		const lb_pair_t *pair = &array->pairs[array->pairs_of[i]];
		const lb_task_t *partner =
			&array->tasks[pair->a == k ? pair->b : pair->a];
		uint32_t there = partner->state == LB_TASK_PENDING
					 ? partner->planned_node
					 : partner->node;

		if (there != LB_NO_NODE)
			sec += pair->cost_sec *
			       lb_link_scale(links, node, there);
	}
	return sec;
}
