/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The greedy start: the heaviest group of tasks first, each to the node that
 * would end it first. It is tried with every task alone, then with ever larger
 * groups of tied tasks, and the best plan is kept.
 */

#include <math.h>
#include <stdlib.h>

#include "core/solver/groups.h"
#include "core/solver/search.h"

/* Tasks times nodes that a pass may spend on nodes that no tie points to. */
#define SCAN_EFFORT 16384
#define MAX_LEVELS 24

typedef struct {
	lb_search_t *search;
	lb_groups_t groups;
	double *saved_sec; /* by node: ties that the group would not pay there
			    */
	uint32_t *near;	   /* the nodes with such ties */
	uint32_t near_count, scan_node;
	/* The group being placed. */
	uint32_t group, size, node;
	double score_sec;
} greedy_t;

static void place(lb_search_t *search, uint32_t task, uint32_t lane)
{
	lb_schedule_move(&search->schedule, task, lane);
	lb_finder_keep(&search->finder, &search->schedule);
}

static void note_tie(greedy_t *g, uint32_t node, double sec)
{
	if (node == LB_NONE)
		return;
	if (g->saved_sec[node] == 0)
		g->near[g->near_count++] = node;
	g->saved_sec[node] += sec;
}

static void survey_group(greedy_t *g)
{
	const lb_model_t *model = &g->search->model;

	g->size = 0;
	for (uint32_t t = g->group; t != LB_NONE; t = g->groups.next[t]) {
		g->size++;
		LB_EACH_TIE (pair, &model->pairs, t)
			note_tie(g, g->search->schedule.node_of[pair->to],
				 2 * pair->cost_sec);
		LB_EACH_TIE (anchor, &model->anchors, t)
			note_tie(g, anchor->to, anchor->cost_sec);
	}
}

/* Estimates the group's end when spread over the best number of lanes. */
static void consider(greedy_t *g, uint32_t node)
{
	const lb_model_t *model = &g->search->model;
	uint32_t lane = lb_finder_earliest_on(&g->search->finder, node);
	uint32_t width = lb_node_width(model, node);
	double speed = model->lanes[lane].speed, start_sec = 0;
	double longest_sec =
		model->work_sec[g->group] / speed + model->setup_sec;
	double mean_sec = g->groups.work_sec[g->group] / speed / g->size +
			  model->setup_sec;

	for (uint32_t used = 1; used <= width && used <= g->size; used++) {
		uint32_t rounds = (g->size + used - 1) / used;
		double score_sec;

		start_sec = lb_max(start_sec,
				   g->search->schedule.loads[lane].end_sec);
		score_sec = start_sec + lb_max(longest_sec, rounds * mean_sec) -
			    g->saved_sec[node] / used;
		if (score_sec < g->score_sec ||
		    (score_sec == g->score_sec && node < g->node)) {
			g->score_sec = score_sec;
			g->node = node;
		}
		if (++lane == model->first_lane[node + 1])
			lane = model->first_lane[node];
	}
}

static void place_group(greedy_t *g, uint32_t group)
{
	lb_search_t *search = g->search;
	const lb_model_t *model = &search->model;
	uint32_t lane =
		lb_finder_best(&search->finder, g->groups.work_sec[group]);
	uint32_t scans = 1 + SCAN_EFFORT / model->task_count;

	if (g->groups.next[group] == LB_NONE && !lb_is_tied(model, group)) {
		place(search, group, lane);
		return;
	}
	g->group = group;
	g->score_sec = INFINITY;
	survey_group(g);
	consider(g, model->lanes[lane].node);
	if (g->size > 1) {
		consider(
			g,
			model->lanes[lb_finder_earliest(&search->finder)].node);
		for (uint32_t i = 0; i < scans && i < model->node_count; i++)
			consider(g, g->scan_node++ % model->node_count);
	}
	for (uint32_t i = 0; i < g->near_count; i++)
		consider(g, g->near[i]);
	while (g->near_count)
		g->saved_sec[g->near[--g->near_count]] = 0;
	for (uint32_t t = group; t != LB_NONE; t = g->groups.next[t])
		place(search, t,
		      lb_finder_earliest_on(&search->finder, g->node));
}

/* Places the tasks that have no lane yet. */
static void place_groups(greedy_t *g)
{
	lb_search_t *search = g->search;
	const lb_groups_t *groups = &g->groups;

	for (uint32_t i = 0; i < groups->count; i++)
		if (search->schedule.lane_of[groups->order[i].index] == LB_NONE)
			place_group(g, groups->order[i].index);
	lb_search_offer(search, search->schedule.lane_of);
}

static void start_pass(greedy_t *g)
{
	lb_schedule_clear(&g->search->schedule);
	lb_finder_reset(&g->search->finder, -g->groups.order[0].key);
}

/* What a task of the warm start takes on its node. */
static double warm_duration_sec(const lb_model_t *model,
				const uint32_t *warm_node, uint32_t task)
{
	uint32_t node = warm_node[model->task_id[task]];
	double sec = lb_alone_sec(model, task, model->first_lane[node]);

	LB_EACH_TIE (pair, &model->pairs, task) {
		uint32_t other = warm_node[model->task_id[pair->to]];

		if (other != node)
			sec += pair->cost_sec;
	}
	return sec;
}

/* A warm start names only nodes: longest first, tasks take the next lane. */
static int start_warm(greedy_t *g, const uint32_t *warm_node)
{
	lb_search_t *search = g->search;
	const lb_model_t *model = &search->model;
	lb_keyed_t *order = malloc(model->task_count * sizeof(*order));
	uint32_t count = 0;

	if (!order)
		return -1;
	for (uint32_t t = 0; t < model->task_count; t++)
		if (warm_node[model->task_id[t]] != LB_NO_NODE)
			order[count++] = (lb_keyed_t){
				-warm_duration_sec(model, warm_node, t), t};
	lb_sort_keyed(order, count);
	start_pass(g);
	/* Known durations keep partners not yet placed out of the choice. */
	for (uint32_t i = 0; i < count; i++) {
		uint32_t task = order[i].index;
		uint32_t lane = lb_finder_earliest_on(
			&search->finder, warm_node[model->task_id[task]]);

		lb_schedule_put(&search->schedule, task, lane, -order[i].key);
		lb_finder_keep(&search->finder, &search->schedule);
	}
	free(order);
	place_groups(g);
	return 0;
}

/* Whether there is time for a pass that takes as long as the first did. */
static bool has_time(lb_search_t *search, double pass_sec)
{
	return lb_is_quick(&search->model) ||
	       lb_meter_now_sec(&search->meter) + pass_sec <
		       search->meter.deadline_sec;
}

static void try_groups(greedy_t *g, double pass_sec)
{
	const lb_model_t *model = &g->search->model;
	double max_work_sec =
		lb_max(model->total_work_sec / model->task_count, 1e-9);
	double widest = 0;
	uint32_t placed_count = g->groups.count;

	for (uint32_t i = 0; i < model->node_count; i++)
		widest = lb_max(
			widest,
			lb_node_width(model, i) *
				model->lanes[model->first_lane[i]].speed);
	for (int level = 0; level < MAX_LEVELS && !g->groups.whole &&
			    has_time(g->search, pass_sec);
	     level++) {
		max_work_sec *= 2;
		lb_groups_merge(&g->groups, max_work_sec);
		if (-g->groups.order[0].key / widest > g->search->best_sec ||
		    !has_time(g->search, pass_sec))
			return;
		/* Groups far smaller than a node's share are only a step. */
		if (g->groups.count == placed_count ||
		    (!g->groups.whole && max_work_sec * 16 * model->node_count <
						 model->total_work_sec))
			continue;
		placed_count = g->groups.count;
		start_pass(g);
		place_groups(g);
	}
}

static int run(greedy_t *g, const uint32_t *warm_node)
{
	lb_meter_t *meter = &g->search->meter;
	double start_sec = lb_meter_now_sec(meter), pass_sec;

	if (warm_node) {
		if (start_warm(g, warm_node))
			return -1;
		if (!has_time(g->search, lb_meter_now_sec(meter) - start_sec))
			return 0;
		start_sec = meter->read_sec;
	}
	start_pass(g);
	place_groups(g);
	pass_sec = lb_meter_now_sec(meter) - start_sec;
	try_groups(g, pass_sec);
	return 0;
}

int lb_greedy(lb_search_t *search, const uint32_t *warm_node)
{
	greedy_t g = {.search = search};
	int rc = -1;

	g.saved_sec = calloc(search->model.node_count, sizeof(double));
	g.near = calloc(search->model.node_count, sizeof(uint32_t));
	if (g.saved_sec && g.near && !lb_groups_init(&g.groups, &search->model))
		rc = run(&g, warm_node);
	lb_groups_free(&g.groups);
	free(g.saved_sec);
	free(g.near);
	return rc;
}
