/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The greedy start: the heaviest group of tasks first, each to the node that
 * would end it first. It is tried with every task alone, then with ever larger
 * groups of tied tasks, and the best plan is kept.
 */

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/solver/groups.h"
#include "core/solver/search.h"

/* Tasks times nodes that a pass may spend on nodes that no tie points to. */
#define SCAN_EFFORT 16384
#define MAX_LEVELS 24
/* Above this many tasks, only the likeliest sizes of group are tried. */
#define MANY_TASKS 20000
#define LOPSIDED 1.05

typedef struct {
	lb_search_t *search;
	lb_groups_t groups;
	double *saved_sec; /* by node: ties that the group would not pay there
			    */
	uint32_t *near;	   /* the nodes with such ties */
	uint32_t near_count, scan_node;
	double paid_sec; /* for ties, by the best plan */
	bool has_lost;	 /* the last groups placed did not give the best plan */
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

	if (!lb_may_use(model, g->group, node))
		return;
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
	uint32_t lane = lb_finder_best(&search->finder, group,
				       g->groups.work_sec[group]);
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

static double paid_for_ties_sec(const lb_schedule_t *s)
{
	double sec = 0;

	for (uint32_t t = 0; t < s->model->task_count; t++) {
		sec += lb_anchor_sec(s->model, t, s->node_of[t]);
		LB_EACH_TIE (pair, &s->model->pairs, t)
			sec += pair->cost_sec *
			       lb_tie_scale(s->model, s->node_of[t],
					    s->node_of[pair->to]);
	}
	return sec;
}

/*
 * Places the tasks that have no lane yet. Returns whether that plan is the best
 * so far: the shortest and then, as one long task often decides that, the one
 * that pays least for ties.
 */
static bool place_groups(greedy_t *g)
{
	lb_search_t *search = g->search;
	const lb_groups_t *groups = &g->groups;
	const uint32_t *lane_of = search->schedule.lane_of;
	double makespan_sec, paid_sec;

	for (uint32_t i = 0; i < groups->count; i++)
		if (lane_of[groups->order[i].index] == LB_NONE)
			place_group(g, groups->order[i].index);
	makespan_sec = lb_search_cost_sec(search, lane_of);
	paid_sec = paid_for_ties_sec(&search->schedule);
	if (makespan_sec > search->best_sec ||
	    (makespan_sec == search->best_sec && paid_sec >= g->paid_sec))
		return false;
	g->paid_sec = paid_sec;
	lb_search_adopt(search, lane_of, makespan_sec);
	return true;
}

/* Tasks with no choice go first, or others would take their node. */
static void start_pass(greedy_t *g)
{
	lb_search_t *search = g->search;
	const lb_model_t *model = &search->model;

	lb_schedule_clear(&search->schedule);
	lb_finder_reset(&search->finder, -g->groups.order[0].key);
	for (uint32_t t = 0; model->allowed && t < model->task_count; t++) {
		const lb_node_span_t *span = model->allowed[t].spans;

		if (model->allowed[t].count == 1 && span->first == span->last)
			place(search, t,
			      lb_finder_earliest_on(&search->finder,
						    span->first));
	}
}

static int start_warm(greedy_t *g, const uint32_t *warm_node)
{
	const lb_model_t *model = &g->search->model;
	uint32_t *node_of = malloc(model->task_count * sizeof(*node_of));
	int rc;

	if (!node_of)
		return -1;
	for (uint32_t t = 0; t < model->task_count; t++) {
		uint32_t node = warm_node[model->task_id[t]];

		node_of[t] = lb_may_use(model, t, node) ? node : LB_NONE;
	}
	rc = lb_deal(g->search, node_of);
	if (!rc)
		place_groups(g);
	free(node_of);
	return rc;
}

static bool has_time(lb_search_t *search, double sec)
{
	return lb_is_quick(&search->model) ||
	       lb_meter_now_sec(&search->meter) + sec <
		       search->meter.stage.stop_sec;
}

/* The greatest speed of all of one node's lanes together. */
static double widest_speed(const lb_model_t *model)
{
	double speed = 0;

	for (uint32_t i = 0; i < model->node_count; i++)
		speed = lb_max(
			speed,
			lb_node_width(model, i) *
				model->lanes[model->first_lane[i]].speed);
	return speed;
}

/*
 * shares is the largest group allowed over a node's share of the work. Groups
 * far smaller than a share are mostly just a step towards larger ones.
 */
static bool is_worth_placing(greedy_t *g, double shares, double pass_sec)
{
	if (g->groups.whole || !has_time(g->search, 2 * pass_sec))
		return true;
	if (g->search->model.task_count > MANY_TASKS)
		return shares > 0.3 && !g->has_lost;
	return shares > (has_time(g->search, 16 * pass_sec) ? 0.1 : 0.3);
}

static void try_groups(greedy_t *g, double pass_sec)
{
	const lb_model_t *model = &g->search->model;
	double total_sec = lb_max(model->total_work_sec, DBL_MIN);
	double max_work_sec = 2 * total_sec / model->task_count;
	double speed = widest_speed(model);
	uint32_t placed_count = g->groups.count;

	for (int level = 0; level < MAX_LEVELS && !g->groups.whole &&
			    has_time(g->search, 1.5 * pass_sec);
	     level++) {
		double shares = max_work_sec / total_sec * model->node_count;

		lb_groups_merge(&g->groups, max_work_sec);
		max_work_sec *= shares < 0.1 ? 3 : 2;
		if (-g->groups.order[0].key / speed > g->search->best_sec)
			return;
		if (g->groups.count < placed_count &&
		    is_worth_placing(g, shares, pass_sec)) {
			placed_count = g->groups.count;
			start_pass(g);
			g->has_lost = !place_groups(g);
		}
	}
}

static bool has_heavy_pairs(const lb_model_t *model)
{
	double speed = 0;

	for (uint32_t i = 0; i < model->node_count; i++)
		speed += model->lanes[model->first_lane[i]].speed /
			 model->node_count;
	return 2 * model->total_pair_sec > model->total_work_sec / speed;
}

/*
 * Whether the placed plan ends well after the mean of its lanes. A search
 * would mend that; with no time for one, a fresh pass is worth its cost.
 */
static bool is_lopsided(const lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	double work_sec = 0, speed = 0;

	if (lb_pair_ends(model) || !lb_has_several_per_lane(model))
		return false;
	for (uint32_t l = 0; l < model->lane_count; l++) {
		const lb_load_t *load = &search->schedule.loads[l];

		work_sec += model->lanes[l].speed *
			    lb_min(load->end_sec, search->best_sec);
		speed += model->lanes[l].speed;
	}
	return search->best_sec * speed > LOPSIDED * work_sec;
}

static int run(greedy_t *g, const uint32_t *warm_node)
{
	lb_search_t *search = g->search;
	double start_sec = lb_meter_now_sec(&search->meter);
	double pass_sec = search->sweep_sec;

	if (warm_node) {
		if (start_warm(g, warm_node))
			return -1;
		pass_sec = lb_meter_now_sec(&search->meter) - start_sec;
		start_sec += pass_sec;
		if (!has_time(search, pass_sec) && !is_lopsided(search))
			return 0;
	}
	/* With time for few passes, heavy pairs are better served by groups. */
	if (!has_heavy_pairs(&search->model) ||
	    has_time(search, 12 * pass_sec)) {
		start_pass(g);
		place_groups(g);
		pass_sec = lb_meter_now_sec(&search->meter) - start_sec;
	}
	try_groups(g, pass_sec);
	if (search->best_sec == INFINITY) {
		start_pass(g);
		place_groups(g);
	}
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
