/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/multilevel/parts.h"

#include <stdlib.h>

/* Counts the lanes that are ready in time. A closed node counts as one lane. */
static void pool_lanes(lb_parts_t *p, uint32_t node)
{
	const lb_model_t *model = p->model;
	const lb_lane_t *lanes = &model->lanes[model->first_lane[node]];
	uint32_t width = 1;
	double ready_sec = lanes->ready_sec;

	while (width < lb_node_width(model, node) &&
	       lanes[width].ready_sec < p->horizon_sec)
		ready_sec += lanes[width++].ready_sec;
	p->parts[node] = (lb_part_t){.per_speed = 1 / lanes->speed,
				     .per_lane = 1.0 / width,
				     .rate = lanes->ready_sec <= p->horizon_sec
						     ? lanes->speed * width
						     : 0,
				     .ready_sec = ready_sec / width};
	p->rate += p->parts[node].rate;
}

static int list_open_nodes(lb_parts_t *p)
{
	const lb_links_t *links = &p->model->links;
	lb_keyed_t *order = malloc(p->model->node_count * sizeof(*order));

	if (!order)
		return -1;
	for (uint32_t i = 0; i < p->model->node_count; i++)
		if (p->parts[i].rate > 0)
			order[p->open_count++] = (lb_keyed_t){
				(links->group_count ? links->group[i] : 0) -
					p->parts[i].rate / p->rate / 2,
				i};
	lb_sort_keyed(order, p->open_count);
	for (uint32_t i = 0; i < p->open_count; i++)
		p->open[i] = order[i].index;
	free(order);
	return 0;
}

int lb_parts_init(lb_parts_t *p, const lb_model_t *model, double horizon_sec)
{
	*p = (lb_parts_t){.model = model, .horizon_sec = horizon_sec};
	p->plain = lb_is_plain(model);
	p->parts = malloc(model->node_count * sizeof(*p->parts));
	p->open = malloc(sizeof(uint32_t) *
			 (model->node_count + 2 * (size_t) model->task_count));
	if (!p->parts || !p->open)
		return -1;
	p->next = p->open + model->node_count;
	p->previous = p->next + model->task_count;
	for (uint32_t i = 0; i < model->node_count; i++)
		pool_lanes(p, i);
	return list_open_nodes(p);
}

void lb_parts_free(lb_parts_t *p)
{
	if (!p)
		return;
	free(p->parts);
	free(p->open);
}

static void join_ring(lb_parts_t *p, uint32_t v, lb_part_t *part)
{
	if (!part->count++)
		part->head = p->previous[v] = v;
	p->previous[v] = p->previous[part->head];
	p->next[v] = part->head;
	p->next[p->previous[v]] = v;
	p->previous[part->head] = v;
}

static void leave_ring(lb_parts_t *p, uint32_t v, lb_part_t *part)
{
	p->next[p->previous[v]] = p->next[v];
	p->previous[p->next[v]] = p->previous[v];
	part->head = --part->count ? p->next[v] : LB_NONE;
}

bool lb_parts_admit(const lb_parts_t *p, uint32_t v, uint32_t node)
{
	const lb_model_t *model = p->model;
	uint32_t task = p->graph->vertices[v].task;

	return model->lanes[model->first_lane[node]].ready_sec +
			       model->work_sec[task] *
				       p->parts[node].per_speed <=
		       p->horizon_sec &&
	       lb_may_use(model, task, node);
}

double lb_parts_alone_sec(const lb_parts_t *p, uint32_t v, uint32_t node)
{
	const lb_vertex_t *vertex = &p->graph->vertices[v];
	double sec = vertex->work_sec * p->parts[node].per_speed +
		     vertex->size * p->model->setup_sec;

	LB_EACH_TIE (anchor, &p->graph->anchors, v)
		sec += anchor->cost_sec *
		       lb_link_scale(&p->model->links, node, anchor->to);
	return sec * p->parts[node].per_lane;
}

static double cut_sec(const lb_parts_t *p, uint32_t v)
{
	const lb_links_t *links = &p->model->links;
	const uint32_t *node_of = p->graph->node_of;
	double sec = 0;

	LB_EACH_TIE (pair, &p->graph->pairs, v)
		sec += pair->cost_sec *
		       lb_link_scale(links, node_of[v], node_of[pair->to]);
	return sec;
}

void lb_parts_load(lb_parts_t *p, lb_graph_t *graph)
{
	p->graph = graph;
	for (uint32_t i = 0; i < p->model->node_count; i++) {
		p->parts[i].end_sec = p->parts[i].ready_sec;
		p->parts[i].count = 0;
		p->parts[i].head = LB_NONE;
	}
	for (uint32_t v = 0; v < graph->count; v++) {
		lb_part_t *part = &p->parts[graph->node_of[v]];

		join_ring(p, v, part);
		part->end_sec += lb_parts_alone_sec(p, v, graph->node_of[v]) +
				 cut_sec(p, v) * part->per_lane;
	}
}

lb_shift_t lb_parts_shift_any(const lb_parts_t *p, uint32_t v, uint32_t to)
{
	const lb_links_t *links = &p->model->links;
	uint32_t from = p->graph->node_of[v];
	lb_shift_t shift = {0, 0, 0};

	LB_EACH_TIE (pair, &p->graph->pairs, v) {
		uint32_t node = p->graph->node_of[pair->to];
		double was_sec =
			pair->cost_sec * lb_link_scale(links, from, node);
		double is_sec = pair->cost_sec * lb_link_scale(links, to, node);

		shift.from_sec += node == from ? is_sec : -was_sec;
		shift.to_sec += node == to ? -was_sec : is_sec;
		if (is_sec != was_sec && node != from && node != to)
			shift.others_sec +=
				(is_sec - was_sec) / p->parts[node].per_speed;
	}
	shift.from_sec = shift.from_sec * p->parts[from].per_lane -
			 lb_parts_alone_sec(p, v, from);
	shift.to_sec = shift.to_sec * p->parts[to].per_lane +
		       lb_parts_alone_sec(p, v, to);
	return shift;
}

/* With links, a move also changes what partners on other nodes pay. */
static void charge_others(lb_parts_t *p, uint32_t v, uint32_t from, uint32_t to)
{
	const lb_links_t *links = &p->model->links;

	if (!links->group_count || links->group[from] == links->group[to])
		return;
	LB_EACH_TIE (pair, &p->graph->pairs, v) {
		uint32_t node = p->graph->node_of[pair->to];

		if (node != from && node != to)
			p->parts[node].end_sec +=
				pair->cost_sec * p->parts[node].per_lane *
				(lb_link_scale(links, to, node) -
				 lb_link_scale(links, from, node));
	}
}

void lb_parts_move(lb_parts_t *p, uint32_t v, uint32_t to, lb_shift_t shift)
{
	uint32_t from = p->graph->node_of[v];

	charge_others(p, v, from, to);
	leave_ring(p, v, &p->parts[from]);
	join_ring(p, v, &p->parts[to]);
	p->parts[from].end_sec += shift.from_sec;
	p->parts[to].end_sec += shift.to_sec;
	p->graph->node_of[v] = to;
}
