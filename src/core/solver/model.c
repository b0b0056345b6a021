/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/model.h"

#include <stdlib.h>
#include <string.h>

/* Lanes of idle nodes are kept up to this many, beyond two for each task. */
#define SPARE_LANES 16384

static int rank_tasks(lb_model_t *model, const lb_problem_t *p, uint32_t *rank)
{
	uint32_t count = p->task_count;
	lb_keyed_t *order = malloc(count * sizeof(*order));
	lb_total_t work_sec = {0};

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
		lb_total_add(&work_sec, model->work_sec[t]);
		rank[order[t].index] = t;
	}
	model->total_work_sec = work_sec.value;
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
 * start ask of them, and a lane for each task that may use few others.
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
	for (uint32_t t = 0; p->allowed && t < p->task_count; t++) {
		const lb_node_span_t *span = p->allowed[t].spans;

		if (p->allowed[t].count)
			width[span->first +
			      t % (span->last - span->first + 1)]++;
	}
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

/* A new zone starts wherever some task's span starts or ends. */
static int note_allowed(lb_model_t *model, const lb_problem_t *p)
{
	model->zone = calloc(p->node_count + 1, sizeof(uint32_t));
	if (!model->zone)
		return -1;
	if (!p->allowed)
		return 0;
	model->allowed = malloc(p->task_count * sizeof(lb_allowed_t));
	if (!model->allowed)
		return -1;
	for (uint32_t t = 0; t < p->task_count; t++) {
		lb_allowed_t allowed = p->allowed[model->task_id[t]];

		model->allowed[t] = allowed;
		for (uint32_t i = 0; i < allowed.count; i++)
			model->zone[allowed.spans[i].first] =
				model->zone[allowed.spans[i].last + 1] = 1;
	}
	for (uint32_t i = 1; i < p->node_count; i++)
		model->zone[i] += model->zone[i - 1];
	return 0;
}

/* Links matter only to ties. */
static void note_links(lb_model_t *model, const lb_links_t *links)
{
	model->least_scale = 1;
	if (!links->group_count || !lb_tie_total(model))
		return;
	model->links = *links;
	model->least_scale = INFINITY;
	for (uint32_t i = 0; i < links->group_count * links->group_count; i++)
		model->least_scale =
			lb_min(model->least_scale, links->scale[i]);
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
		 build_lanes(model, problem, warm_node) ||
		 note_allowed(model, problem);
	if (!failed)
		note_links(model, &problem->links);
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
	free(model->allowed);
	free(model->zone);
	free(model->lanes);
	free(model->first_lane);
}

bool lb_is_allowed(const lb_allowed_t *allowed, uint32_t node)
{
	const lb_node_span_t *span = allowed->spans;

	for (uint32_t count = allowed->count; count > 1; count -= count / 2)
		if (span[count / 2].first <= node)
			span += count / 2;
	return span->first <= node && node <= span->last;
}

bool lb_same_allowed(const lb_model_t *model, uint32_t a, uint32_t b)
{
	const lb_allowed_t *allowed = model->allowed;

	return !allowed ||
	       (allowed[a].count == allowed[b].count &&
		(!allowed[a].count ||
		 !memcmp(allowed[a].spans, allowed[b].spans,
			 allowed[a].count * sizeof(lb_node_span_t))));
}

static double standing(const lb_model_t *model, uint32_t node)
{
	return (double) model->zone[node] * LB_MAX_GROUPS +
	       (model->links.group_count ? model->links.group[node] : 0);
}

bool lb_same_standing(const lb_model_t *model, uint32_t a, uint32_t b)
{
	return standing(model, a) == standing(model, b);
}

int lb_compare_nodes(const lb_model_t *model, uint32_t a, uint32_t b)
{
	const lb_lane_t *x = &model->lanes[model->first_lane[a]];
	const lb_lane_t *y = &model->lanes[model->first_lane[b]];
	uint32_t width = lb_node_width(model, a);
	double order = standing(model, a) - standing(model, b);

	if (order == 0)
		order = (double) width - lb_node_width(model, b);
	if (order == 0)
		order = x->speed - y->speed;
	for (uint32_t i = 0; order == 0 && i < width; i++)
		order = x[i].ready_sec - y[i].ready_sec;
	return (order > 0) - (order < 0);
}
