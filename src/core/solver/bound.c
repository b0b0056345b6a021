/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lower bounds. Each is a test that every plan ending by some time must pass;
 * the latest time that fails one is a bound.
 */

#include <math.h>

#include "core/solver/search.h"

/* Work is searched for a common divisor in thousandths of a second. */
#define GRAINS_PER_SEC 1000.0
#define MAX_HALVINGS 48
#define MAX_CROWD 24
/* Rounding in a test must favour passing, or the bound could be too high. */
#define LENIENCE (1 + LB_TOLERANCE / 4)

/* The longest tasks, taken as a problem of their own. */
typedef struct {
	uint32_t count;
	double work_sec;
	double grain_sec; /* divides the work of each, or is 0 */
} longest_t;

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

static double find_grain_sec(const lb_model_t *model)
{
	uint64_t divisor = 0;

	for (uint32_t t = 0; t < model->task_count; t++) {
		double grains = rint(model->work_sec[t] * GRAINS_PER_SEC);

		if (grains > 1e15 ||
		    grains / GRAINS_PER_SEC != model->work_sec[t])
			return 0;
		if (divisor != 1)
			divisor = common_divisor((uint64_t) grains, divisor);
	}
	return (double) divisor / GRAINS_PER_SEC;
}

/* Do the lanes have room for the tasks, both in number and in work? */
static bool has_room(lb_search_t *search, const longest_t *tasks, double by_sec)
{
	const lb_model_t *model = &search->model;
	double least_sec = model->work_sec[tasks->count - 1];
	double count = 0;
	lb_total_t work_sec = {0};

	by_sec *= LENIENCE;
	for (uint32_t l = 0; l < model->lane_count; l++) {
		const lb_lane_t *lane = &model->lanes[l];
		double room_sec = (by_sec - lane->ready_sec) * lane->speed;
		double setup_sec = model->setup_sec * lane->speed;
		double fit, held_sec;

		if (room_sec < least_sec + setup_sec)
			continue;
		fit = least_sec + setup_sec > 0
			      ? floor(room_sec / (least_sec + setup_sec))
			      : tasks->count;
		held_sec =
			lb_min(room_sec - setup_sec, fit * model->work_sec[0]);
		if (setup_sec > 0)
			held_sec = lb_min(
				held_sec,
				room_sec * (model->work_sec[0] /
					    (model->work_sec[0] + setup_sec)));
		if (tasks->grain_sec > 0)
			held_sec =
				tasks->grain_sec *
				floor(held_sec * LENIENCE / tasks->grain_sec);
		count += fit;
		lb_total_add(&work_sec, lb_min(held_sec, tasks->work_sec));
	}
	search->meter.ticks += model->lane_count;
	return count >= tasks->count &&
	       work_sec.value * LENIENCE >= tasks->work_sec;
}

/* Returns false when the stage is over. */
static bool raise_by_room(lb_search_t *search, const longest_t *tasks)
{
	double high_sec = lb_search_limit_sec(search);

	/* Before there is a plan, twice the bound stands in for it. */
	if (high_sec == INFINITY) {
		high_sec = 2 * search->bound_sec;
	} else if (!has_room(search, tasks, high_sec)) {
		search->bound_sec = search->best_sec;
		return false;
	}
	if (has_room(search, tasks, search->bound_sec * (1 + LB_TOLERANCE)))
		return lb_meter_spend(&search->meter, 0);
	for (int i = 0; i < MAX_HALVINGS; i++) {
		double middle_sec = (search->bound_sec + high_sec) / 2;

		if (!lb_meter_spend(&search->meter, 0))
			return false;
		if (has_room(search, tasks, middle_sec))
			high_sec = middle_sec;
		else
			search->bound_sec = middle_sec;
	}
	return true;
}

/* No search is needed for these: all work spread evenly, and the longest. */
static void raise_at_once(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	double first_sec = INFINITY, longest_sec = INFINITY;
	lb_total_t speed = {0};

	for (uint32_t i = 0; i < model->node_count; i++) {
		const lb_lane_t *lane = &model->lanes[model->first_lane[i]];

		lb_total_add(&speed, lane->speed * lb_node_width(model, i));
		first_sec = lb_min(first_sec, lane->ready_sec);
		longest_sec = lb_min(longest_sec,
				     lane->ready_sec +
					     model->work_sec[0] / lane->speed);
	}
	/* Speeds can add up to more than a double holds. */
	if (isfinite(speed.value))
		longest_sec =
			lb_max(longest_sec, first_sec + model->total_work_sec /
								speed.value /
								LENIENCE);
	search->bound_sec =
		lb_max(search->bound_sec, model->setup_sec + longest_sec);
}

/*
 * A tied task must end somewhere. On a node with one lane, a partner either
 * costs its pair or shares the lane; that is counted for the dearest partner.
 */
static double tied_end_sec(const lb_model_t *model, uint32_t task,
			   uint32_t node)
{
	uint32_t lane = model->first_lane[node];
	double partner_sec = 0;

	if (lb_node_width(model, node) == 1 && !model->trimmed) {
		LB_EACH_TIE (pair, &model->pairs, task)
			partner_sec = lb_max(
				partner_sec,
				lb_min(pair->cost_sec * model->least_scale,
				       model->work_sec[pair->to] /
					       model->lanes[lane].speed));
	}
	return model->lanes[lane].ready_sec + lb_alone_sec(model, task, lane) +
	       partner_sec;
}

static void raise_by_ties(lb_search_t *search)
{
	const lb_model_t *model = &search->model;

	for (uint32_t t = 0; t < model->task_count; t++) {
		uint32_t ticks = 1 + lb_tie_count(&model->pairs, t) +
				 lb_tie_count(&model->anchors, t);
		double end_sec = INFINITY;

		if (!lb_is_tied(model, t))
			continue;
		for (uint32_t i = 0;
		     i < model->node_count && end_sec > search->bound_sec;
		     i++) {
			if (!lb_meter_spend(&search->meter, ticks))
				return;
			end_sec = lb_min(end_sec, tied_end_sec(model, t, i));
		}
		search->bound_sec = lb_max(search->bound_sec, end_sec);
	}
}

/*
 * Some lanes must hold more of the longest tasks than their even share, and
 * those hold at least the shortest of them (Dell'Amico and Martello).
 */
static void raise_by_crowding(lb_search_t *search, double grain_sec)
{
	const lb_model_t *model = &search->model;
	uint32_t lanes = model->lane_count;
	double speed = 0, ready_sec = INFINITY;

	for (uint32_t l = 0; l < lanes; l++) {
		speed = lb_max(speed, model->lanes[l].speed);
		ready_sec = lb_min(ready_sec, model->lanes[l].ready_sec);
	}
	for (uint32_t each = 2; each <= MAX_CROWD; each++) {
		uint64_t before = (uint64_t) (each - 1) * lanes;
		uint64_t first = before, stop = before;
		lb_total_t work_sec = {0};

		for (uint32_t full = 1;
		     full <= lanes && stop < model->task_count; full++) {
			double sec;

			lb_total_add(&work_sec, model->work_sec[stop++]);
			while (stop - first < (uint64_t) full * each)
				lb_total_add(&work_sec,
					     model->work_sec[--first]);
			sec = work_sec.value / full / LENIENCE;
			if (grain_sec > 0 && model->setup_sec == 0)
				sec = grain_sec * ceil(sec / grain_sec);
			search->bound_sec =
				lb_max(search->bound_sec,
				       ready_sec + sec / speed +
					       each * model->setup_sec);
		}
		if (!lb_meter_spend(&search->meter, stop - first))
			return;
	}
}

void lb_raise_bound(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	longest_t all = {model->task_count, model->total_work_sec, 0};
	longest_t some = {0};
	lb_total_t some_sec = {0};
	uint32_t next_count = 1;

	raise_at_once(search);
	if (lb_search_proven(search))
		return;
	all.grain_sec = some.grain_sec = find_grain_sec(model);
	if (!raise_by_room(search, &all))
		return;
	raise_by_crowding(search, all.grain_sec);
	if (lb_search_proven(search))
		return;
	/* Every count at first, then ever fewer, and each steep drop in work.
	 */
	while (++some.count < model->task_count) {
		double last_sec = model->work_sec[some.count - 1];

		lb_total_add(&some_sec, last_sec);
		some.work_sec = some_sec.value;
		if (model->work_sec[some.count] == last_sec ||
		    (some.count < next_count &&
		     model->work_sec[some.count] > 0.9 * last_sec))
			continue;
		next_count = some.count + 1 + some.count / 32;
		if (!raise_by_room(search, &some))
			return;
	}
	raise_by_ties(search);
}
