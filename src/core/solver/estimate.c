/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/estimate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* How far back to look for an equal node or lane. Missing one is harmless. */
#define TWIN_REACH 16

int lb_estimator_init(lb_estimator_t *e, const lb_partial_t *partial,
		      double pair_weight)
{
	const lb_model_t *model = partial->model;

	*e = (lb_estimator_t){.partial = partial};
	e->added_sec =
		malloc(sizeof(double) * model->task_count * model->lane_count);
	e->lanes = calloc(model->lane_count, sizeof(*e->lanes));
	e->nodes = calloc(model->node_count, sizeof(*e->nodes));
	if (!e->added_sec || !e->lanes || !e->nodes)
		return -1;
	for (uint32_t i = 0; i < model->node_count; i++) {
		e->open_pair_weight +=
			pair_weight * model->lanes[model->first_lane[i]].speed /
			model->node_count;
		e->nodes[i].twin = LB_NONE;
		for (uint32_t j = i > TWIN_REACH ? i - TWIN_REACH : 0; j < i;
		     j++)
			if (!lb_compare_nodes(model, i, j))
				e->nodes[i].twin = j;
	}
	return 0;
}

void lb_estimator_free(lb_estimator_t *e)
{
	if (!e)
		return;
	free(e->added_sec);
	free(e->lanes);
	free(e->nodes);
}

static bool are_twins(const lb_model_t *model, uint32_t a, uint32_t b)
{
	return model->work_sec[a] == model->work_sec[b] &&
	       !lb_is_tied(model, a) && !lb_is_tied(model, b);
}

/* Equal tasks are assigned in a row, to lanes in rising order. */
static uint32_t first_lane_for(const lb_partial_t *p, uint32_t task)
{
	if (p->depth && are_twins(p->model, p->path[p->depth - 1].task, task))
		return p->path[p->depth - 1].lane;
	return 0;
}

/* Costs are cut to twice the limit, or a huge one would swamp the others. */
static double cut_sec(const lb_estimator_t *e, double cost_sec)
{
	return lb_min(cost_sec, 2 * e->limit_sec);
}

/* Notes a tie with a node. Returns its cost over the best link. */
static double note_tie(lb_estimator_t *e, uint32_t node, double cost_sec)
{
	const lb_model_t *model = e->partial->model;
	double sec = cut_sec(e, cost_sec * model->least_scale);

	e->nodes[node].tie_sec += sec;
	e->nodes[node].has_tie = true;
	if (!model->links.group_count)
		return sec;
	for (uint32_t i = 0; i < model->node_count; i++)
		if (i != node)
			e->nodes[i].tie_sec -=
				cut_sec(e,
					cost_sec * lb_link_scale(&model->links,
								 i, node)) -
				sec;
	e->ticks += model->node_count;
	return sec;
}

/* Returns the total of a task's ties; a node's tie_sec is what it saves. */
static double gather_ties(lb_estimator_t *e, uint32_t task, uint32_t *only_node)
{
	const lb_partial_t *p = e->partial;
	const lb_model_t *model = p->model;
	double total_sec = 0;

	LB_EACH_TIE (pair, &model->pairs, task) {
		uint32_t lane = p->lane_of[pair->to];
		double sec;

		if (lane == LB_NONE) {
			e->has_open_pair = true;
			continue;
		}
		sec = note_tie(e, model->lanes[lane].node, pair->cost_sec);
		total_sec += sec;
		e->lanes[lane].tie_sec += sec;
		e->lanes[lane].has_partner = true;
		if (p->end_sec[lane] + e->lanes[lane].tie_sec >= e->limit_sec)
			*only_node = model->lanes[lane].node;
	}
	LB_EACH_TIE (anchor, &model->anchors, task)
		total_sec += note_tie(e, anchor->to, anchor->cost_sec);
	return total_sec;
}

/* Finds the lanes that a task fits on. Returns its earliest end. */
static double fit_task(lb_estimator_t *e, uint32_t task)
{
	const lb_partial_t *p = e->partial;
	const lb_model_t *model = p->model;
	double *added_sec = e->added_sec + (size_t) task * model->lane_count;
	uint32_t only_node = LB_NONE, first = first_lane_for(p, task);
	double fixed_sec = model->setup_sec + gather_ties(e, task, &only_node);
	double earliest_sec = INFINITY;

	for (uint32_t i = 0; i < model->node_count; i++) {
		uint32_t lane = model->first_lane[i],
			 stop = model->first_lane[i + 1];
		double speed = model->lanes[lane].speed;
		double sec = model->work_sec[task] / speed +
			     (fixed_sec - e->nodes[i].tie_sec);
		bool allowed = (only_node == LB_NONE || only_node == i) &&
			       lb_may_use(model, task, i);
		bool alone = stop - lane == 1;

		e->nodes[i].tie_sec = 0;
		for (; lane < stop; lane++) {
			lb_outlook_t *o = &e->lanes[lane];
			double end_sec = p->end_sec[lane] + sec;

			added_sec[lane] = INFINITY;
			if (allowed && lane >= first &&
			    end_sec < e->limit_sec) {
				added_sec[lane] = sec;
				earliest_sec = lb_min(earliest_sec, end_sec);
				o->least_sec = lb_min(o->least_sec, sec);
			}
			/* It comes here, or its partners here pay. */
			if (alone)
				o->owed_sec +=
					lb_min(o->tie_sec, added_sec[lane]);
			o->tie_sec = 0;
		}
	}
	return earliest_sec;
}

static bool is_open(const lb_estimator_t *e, uint32_t lane)
{
	return e->lanes[lane].least_sec < INFINITY;
}

/*
 * The least that a task adds to the lanes still open, its partners' share
 * included. Times are weighted by speed, which makes them work.
 */
static double least_work_sec(lb_estimator_t *e, uint32_t task,
			     uint32_t *options)
{
	const lb_partial_t *p = e->partial;
	const lb_model_t *model = p->model;
	const double *added_sec =
		e->added_sec + (size_t) task * model->lane_count;
	double partners_sec = 0, least_sec = INFINITY;

	LB_EACH_TIE (pair, &model->pairs, task) {
		uint32_t lane = p->lane_of[pair->to];

		if (lane != LB_NONE && is_open(e, lane)) {
			double sec = model->lanes[lane].speed *
				     lb_min(pair->cost_sec * model->least_scale,
					    e->limit_sec);

			partners_sec += sec;
			e->nodes[model->lanes[lane].node].pair_sec += sec;
		}
	}
	for (uint32_t l = 0; l < model->lane_count; l++) {
		const lb_lane_t *lane = &model->lanes[l];

		least_sec = lb_min(
			least_sec,
			added_sec[l] * lane->speed +
				(partners_sec - e->nodes[lane->node].pair_sec));
		*options += added_sec[l] < INFINITY;
	}
	for (uint32_t i = 0; partners_sec > 0 && i < model->node_count; i++)
		e->nodes[i].pair_sec = 0;
	return least_sec;
}

static double open_pairs_sec(const lb_partial_t *p, uint32_t task)
{
	double sec = 0;

	LB_EACH_TIE (pair, &p->model->pairs, task)
		if (p->lane_of[pair->to] == LB_NONE)
			sec += pair->cost_sec;
	return sec;
}

/* Sums the least work left, and picks the task that is hardest to place. */
static double sum_work_sec(lb_estimator_t *e)
{
	const lb_partial_t *p = e->partial;
	double sum_sec = 0, hardest = -1;

	for (uint32_t t = 0; t < p->model->task_count; t++) {
		uint32_t options = 0;
		double sec, hardness;

		if (p->lane_of[t] != LB_NONE)
			continue;
		sec = least_work_sec(e, t, &options);
		sum_sec += sec;
		hardness = (sec + e->open_pair_weight * open_pairs_sec(p, t)) /
			   options;
		if (options == 1)
			hardness = DBL_MAX;
		if (first_lane_for(p, t))
			hardness = INFINITY;
		if (hardness > hardest) {
			hardest = hardness;
			e->task = t;
		}
	}
	e->first_lane = first_lane_for(p, e->task);
	return sum_sec;
}

/* The level that the open lanes reach if work is poured in like water. */
static double level_sec(const lb_estimator_t *e, double work_sec)
{
	const lb_partial_t *p = e->partial;
	double level = INFINITY, highest_sec;

	do {
		double volume_sec = work_sec, speed = 0;

		highest_sec = 0;
		for (uint32_t l = 0; l < p->model->lane_count; l++) {
			if (!is_open(e, l) ||
			    (!p->count[l] && p->end_sec[l] > level))
				continue;
			volume_sec += p->end_sec[l] * p->model->lanes[l].speed;
			speed += p->model->lanes[l].speed;
			if (!p->count[l])
				highest_sec =
					lb_max(highest_sec, p->end_sec[l]);
		}
		if (speed == 0)
			return 0;
		level = volume_sec / speed;
	} while (highest_sec > level);
	return level;
}

/* The latest end that a lane is sure of, or infinity if too few tasks fit. */
static double latest_lane_sec(const lb_estimator_t *e)
{
	const lb_partial_t *p = e->partial;
	double latest_sec = 0, places = 0;

	for (uint32_t l = 0; l < p->model->lane_count; l++) {
		const lb_outlook_t *o = &e->lanes[l];

		if (p->count[l])
			latest_sec =
				lb_max(latest_sec, p->end_sec[l] + o->owed_sec);
		if (is_open(e, l))
			places += o->least_sec > 0
					  ? lb_max(1, floor((e->limit_sec -
							     p->end_sec[l]) /
							    o->least_sec))
					  : INFINITY;
	}
	return places < p->model->task_count - p->depth ? INFINITY : latest_sec;
}

double lb_estimate_sec(lb_estimator_t *e, double limit_sec)
{
	const lb_partial_t *p = e->partial;
	const lb_model_t *model = p->model;
	double f_sec = 0;

	e->limit_sec = limit_sec;
	e->has_open_pair = false;
	e->ticks = 4 + model->lane_count;
	for (uint32_t i = 0; i < model->node_count; i++)
		e->nodes[i].has_tie = e->nodes[i].in_use = false;
	for (uint32_t l = 0; l < model->lane_count; l++) {
		e->lanes[l] = (lb_outlook_t){.least_sec = INFINITY};
		e->nodes[model->lanes[l].node].in_use |= p->count[l] > 0;
	}
	for (uint32_t t = 0; t < model->task_count && f_sec < limit_sec; t++) {
		if (p->lane_of[t] == LB_NONE) {
			f_sec = lb_max(f_sec, fit_task(e, t));
			e->ticks += model->lane_count +
				    lb_tie_count(&model->pairs, t) +
				    lb_tie_count(&model->anchors, t);
		}
	}
	if (f_sec < limit_sec)
		f_sec = lb_max(f_sec, latest_lane_sec(e));
	if (f_sec < limit_sec)
		f_sec = lb_max(f_sec, level_sec(e, sum_work_sec(e)));
	return f_sec;
}

/* Could the two lanes trade all the tasks that they are yet to get? */
static bool lanes_alike(const lb_estimator_t *e, uint32_t a, uint32_t b)
{
	const lb_model_t *model = e->partial->model;
	uint32_t i = model->lanes[a].node, j = model->lanes[b].node;

	if (e->partial->end_sec[a] != e->partial->end_sec[b] ||
	    model->lanes[a].speed != model->lanes[b].speed)
		return false;
	if (i == j)
		return !e->lanes[a].has_partner && !e->lanes[b].has_partner;
	return lb_same_standing(model, i, j) && !e->nodes[i].has_tie &&
	       !e->nodes[j].has_tie &&
	       (!e->has_open_pair ||
		lb_node_width(model, i) + lb_node_width(model, j) == 2);
}

/* Could an earlier node take all the tasks that this one is yet to get? */
static bool has_idle_twin(const lb_estimator_t *e, uint32_t node)
{
	const lb_node_outlook_t *n = &e->nodes[node];

	return n->twin != LB_NONE && !n->in_use && !n->has_tie &&
	       !e->nodes[n->twin].in_use && !e->nodes[n->twin].has_tie &&
	       e->partial->model->first_lane[n->twin] >= e->first_lane;
}

uint32_t lb_successors(const lb_estimator_t *e, lb_keyed_t *lanes)
{
	const lb_model_t *model = e->partial->model;
	const double *added_sec =
		e->added_sec + (size_t) e->task * model->lane_count;
	uint32_t count = 0;

	for (uint32_t l = 0; l < model->lane_count; l++) {
		bool skip = added_sec[l] == INFINITY ||
			    has_idle_twin(e, model->lanes[l].node);

		for (uint32_t i = 1; !skip && i <= count && i <= TWIN_REACH;
		     i++)
			skip = lanes_alike(e, lanes[count - i].index, l);
		if (!skip)
			lanes[count++] = (lb_keyed_t){
				e->partial->end_sec[l] + added_sec[l], l};
	}
	return count;
}
