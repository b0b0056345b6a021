/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/model.h"

#include <stdlib.h>

/* Lanes of idle nodes are kept up to this many, beyond two for each task. */
#define SPARE_LANES 16384

static int compare_keyed(const void *left, const void *right)
{
	const lb_keyed_t *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

void lb_sort_keyed(lb_keyed_t *items, size_t count)
{
	/* Equal work and idle nodes, the common case, arrive sorted. */
	for (size_t i = 1; i < count; i++) {
		if (compare_keyed(&items[i - 1], &items[i]) > 0) {
			qsort(items, count, sizeof(*items), compare_keyed);
			return;
		}
	}
}

static int rank_tasks(lb_model_t *model, const lb_problem_t *p, uint32_t *rank)
{
	uint32_t count = p->task_count;
	lb_keyed_t *order = malloc(count * sizeof(*order));

	model->work_sec = malloc(count * sizeof(double));
	model->task_id = malloc(count * sizeof(uint32_t));
	if (!order || !model->work_sec || !model->task_id) {
		free(order);
		return -1;
	}
	for (uint32_t t = 0; t < count; t++)
		order[t] = (lb_keyed_t){-p->work_sec[t], t};
	lb_sort_keyed(order, count);
	for (uint32_t t = 0; t < count; t++) {
		model->task_id[t] = order[t].index;
		model->work_sec[t] = -order[t].key;
		model->total_work_sec += model->work_sec[t];
		rank[order[t].index] = t;
	}
	free(order);
	return 0;
}

/* Called for each tie twice: to count it, then with room to store it. */
static void add_tie(lb_ties_t *ties, uint32_t task, uint32_t to,
		    double cost_sec)
{
	if (cost_sec == 0)
		return;
	if (ties->ties)
		ties->ties[--ties->first[task]] = (lb_tie_t){to, cost_sec};
	else
		ties->first[task]++;
}

static void add_ties(lb_model_t *model, const lb_problem_t *p,
		     const uint32_t *rank)
{
	for (size_t i = 0; i < p->pair_count; i++) {
		uint32_t a = rank[p->pairs[i].a], b = rank[p->pairs[i].b];

		add_tie(&model->pairs, a, b, p->pairs[i].cost_sec);
		add_tie(&model->pairs, b, a, p->pairs[i].cost_sec);
	}
	for (size_t i = 0; i < p->anchor_count; i++)
		add_tie(&model->anchors, rank[p->anchors[i].task],
			p->anchors[i].node, p->anchors[i].cost_sec);
}

static int make_room(lb_ties_t *ties, uint32_t task_count)
{
	for (uint32_t t = 0; t < task_count; t++)
		ties->first[t + 1] += ties->first[t];
	ties->ties = calloc(ties->first[task_count] + 1, sizeof(lb_tie_t));
	return ties->ties ? 0 : -1;
}

static int index_ties(lb_model_t *model, const lb_problem_t *p,
		      const uint32_t *rank)
{
	model->pairs.first = calloc(p->task_count + 1, sizeof(uint32_t));
	model->anchors.first = calloc(p->task_count + 1, sizeof(uint32_t));
	if (!model->pairs.first || !model->anchors.first)
		return -1;
	add_ties(model, p, rank);
	if (make_room(&model->pairs, p->task_count) ||
	    make_room(&model->anchors, p->task_count))
		return -1;
	add_ties(model, p, rank);
	for (size_t i = 0; i < p->pair_count; i++)
		model->total_pair_sec += p->pairs[i].cost_sec;
	return 0;
}

/*
 * Chooses how many lanes each node keeps. Ready times took memory to state,
 * but an idle node can claim any number of slots for nothing. So the fastest
 * of those share an allowance, and the rest keep what anchors and the warm
 * start ask of them.
 */
static int choose_widths(lb_model_t *model, const lb_problem_t *p,
			 const uint32_t *warm_node, uint32_t *width)
{
	int64_t allowance = 2 * (int64_t) p->task_count + SPARE_LANES;
	lb_keyed_t *order = malloc(p->node_count * sizeof(*order));

	if (!order)
		return -1;
	for (size_t i = 0; i < p->anchor_count; i++)
		width[p->anchors[i].node]++;
	for (uint32_t t = 0; warm_node && t < p->task_count; t++)
		if (warm_node[t] != LB_NO_NODE)
			width[warm_node[t]]++;
	for (uint32_t i = 0; i < p->node_count; i++)
		order[i] = (lb_keyed_t){-p->nodes[i].speed, i};
	lb_sort_keyed(order, p->node_count);
	for (uint32_t k = 0; k < p->node_count; k++) {
		uint32_t i = order[k].index, usable = p->nodes[i].slots;

		if (usable > p->task_count)
			usable = p->task_count;
		if (!p->nodes[i].ready_sec) {
			if (allowance <= 0 && width[i] + 1 < usable) {
				usable = width[i] + 1;
				model->trimmed = true;
			}
			allowance -= usable;
		}
		width[i] = usable;
	}
	free(order);
	return 0;
}

/* Keeps the node's earliest lanes. */
static int fill_lanes(lb_model_t *model, const lb_node_t *node, uint32_t index)
{
	lb_lane_t *lanes = model->lanes + model->first_lane[index];
	uint32_t width = lb_node_width(model, index);
	lb_keyed_t *order;

	if (!node->ready_sec) {
		for (uint32_t s = 0; s < width; s++)
			lanes[s] = (lb_lane_t){node->speed, 0, index, s};
		return 0;
	}
	order = malloc(node->slots * sizeof(*order));
	if (!order)
		return -1;
	for (uint32_t s = 0; s < node->slots; s++)
		order[s] = (lb_keyed_t){node->ready_sec[s], s};
	lb_sort_keyed(order, node->slots);
	for (uint32_t s = 0; s < width && s < node->slots; s++)
		lanes[s] = (lb_lane_t){node->speed, order[s].key, index,
				       order[s].index};
	free(order);
	return 0;
}

static int build_lanes(lb_model_t *model, const lb_problem_t *p,
		       const uint32_t *warm_node)
{
	uint32_t *first = calloc(p->node_count + 1, sizeof(*first));

	model->first_lane = first;
	if (!first || choose_widths(model, p, warm_node, first + 1))
		return -1;
	for (uint32_t i = 0; i < p->node_count; i++) {
		first[i + 1] += first[i];
		if (first[i + 1] > INT32_MAX / 2)
			return -1;
	}
	model->lane_count = first[p->node_count];
	model->lanes = calloc(model->lane_count + 1, sizeof(lb_lane_t));
	if (!model->lanes)
		return -1;
	for (uint32_t i = 0; i < p->node_count; i++)
		if (fill_lanes(model, &p->nodes[i], i))
			return -1;
	return 0;
}

int lb_model_init(lb_model_t *model, const lb_problem_t *problem,
		  const uint32_t *warm_node)
{
	uint32_t *rank = calloc(problem->task_count, sizeof(*rank));
	bool failed;

	*model = (lb_model_t){.task_count = problem->task_count,
			      .node_count = problem->node_count,
			      .setup_sec = problem->setup_sec};
	failed = !rank || rank_tasks(model, problem, rank) ||
		 index_ties(model, problem, rank) ||
		 build_lanes(model, problem, warm_node);
	free(rank);
	return failed ? -1 : 0;
}

void lb_model_free(lb_model_t *model)
{
	if (!model)
		return;
	free(model->work_sec);
	free(model->task_id);
	free(model->pairs.first);
	free(model->pairs.ties);
	free(model->anchors.first);
	free(model->anchors.ties);
	free(model->lanes);
	free(model->first_lane);
}
