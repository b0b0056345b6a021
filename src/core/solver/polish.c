/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Chooses among plans of one makespan. Plans are run for real, so the lanes
 * that do not set the makespan matter too. No change here ends the plan later.
 */

#include <math.h>

#include "core/solver/moves.h"

#define MAX_ROUNDS 8
/* Partners or anchors of one task whose nodes are tried. */
#define MAX_TIES 16

typedef struct {
	lb_search_t *search;
	lb_schedule_t *schedule;
	lb_finder_t *finder;
	double margin_sec; /* smaller changes are rounding */
	bool changed;
} polish_t;

static bool is_over(const polish_t *p)
{
	return p->search->meter.stage.over;
}

/* The latest end among the lanes that the trial changes, before and after. */
static void compare_ends(const lb_schedule_t *s, double *before_sec,
			 double *after_sec)
{
	*before_sec = *after_sec = 0;
	for (uint32_t i = 0; i < s->touch_count; i++) {
		const lb_touch_t *was = &s->touches[i];

		*before_sec =
			lb_max(*before_sec, was->count ? was->end_sec : 0);
		*after_sec =
			lb_max(*after_sec, lb_busy_until_sec(s, was->lane));
	}
}

static bool settle(polish_t *p, bool keep)
{
	uint64_t ticks = p->schedule->ticks;

	if (keep) {
		ticks +=
			(uint64_t) LB_TICKS_PER_STEP * p->schedule->touch_count;
		lb_finder_keep(p->finder, p->schedule);
	} else {
		lb_schedule_undo(p->schedule);
	}
	lb_meter_spend(&p->search->meter, ticks + LB_TICKS_PER_STEP);
	p->changed |= keep;
	return keep;
}

/* Joining must save at least as much as it delays a lane. */
static bool keep_if_closer(polish_t *p)
{
	double saved_sec = -p->schedule->tie_change_sec, before_sec, after_sec;

	compare_ends(p->schedule, &before_sec, &after_sec);
	return settle(p, saved_sec > p->margin_sec &&
				 after_sec <= lb_min(before_sec + saved_sec,
						     p->search->best_sec +
							     p->margin_sec));
}

/* Moves the task to the node, alone or in trade for a task there. */
static bool try_joining(polish_t *p, uint32_t task, uint32_t node)
{
	lb_schedule_t *s = p->schedule;
	uint32_t first = s->model->first_lane[node], from = s->lane_of[task];
	uint32_t width = lb_node_width(s->model, node), tries = 0;

	if (node == s->node_of[task])
		return false;
	lb_schedule_move(s, task, lb_finder_earliest_on(p->finder, node));
	if (keep_if_closer(p))
		return true;
	for (uint32_t lane = first; lane < first + width; lane++) {
		for (uint32_t i = 0; i < s->loads[lane].count; i++) {
			uint32_t other = lb_next_on_lane(s, lane);

			if (++tries > MAX_TIES || is_over(p))
				return false;
			lb_schedule_move(s, task, lane);
			lb_schedule_move(s, other, from);
			if (keep_if_closer(p))
				return true;
		}
	}
	return false;
}

static uint32_t tie_count(const lb_model_t *model, uint32_t task)
{
	uint32_t count = lb_tie_count(&model->pairs, task) +
			 lb_tie_count(&model->anchors, task);

	return count < MAX_TIES ? count : MAX_TIES;
}

static void join_pairs(polish_t *p)
{
	const lb_model_t *model = p->schedule->model;

	for (uint32_t t = 0; t < model->task_count && !is_over(p); t++)
		for (uint32_t i = 0; i < tie_count(model, t) && !is_over(p);
		     i++)
			try_joining(p, t, lb_tied_node(p->schedule, t, i));
}

/*
 * Splitting a pair must gain more than it costs, unless it spares the task a
 * wait while a lane is free.
 */
static void try_hastening(polish_t *p, uint32_t task, uint32_t lane)
{
	lb_schedule_t *s = p->schedule;
	bool spares_wait =
		!s->loads[lane].count && s->loads[s->lane_of[task]].count > 1;
	double before_sec, after_sec;

	if (lane == s->lane_of[task])
		return;
	lb_schedule_move(s, task, lane);
	compare_ends(s, &before_sec, &after_sec);
	/* The lane that it leaves ends no sooner if the task takes no time. */
	if (!lb_is_tied(s->model, task))
		after_sec = s->loads[lane].end_sec;
	else if (!spares_wait)
		after_sec += lb_max(0, s->tie_change_sec);
	settle(p, after_sec < before_sec - p->margin_sec);
}

static void hasten_tasks(polish_t *p)
{
	const lb_model_t *model = p->schedule->model;

	lb_finder_reset(p->finder, model->work_sec[0]);
	lb_meter_spend(&p->search->meter, 2 * (uint64_t) model->lane_count);
	for (uint32_t t = 0; t < model->task_count && !is_over(p); t++) {
		if (lb_is_tied(model, t))
			try_hastening(
				p, t,
				lb_finder_earliest_on(p->finder,
						      p->schedule->node_of[t]));
		for (uint32_t i = 0; i < tie_count(model, t); i++)
			try_hastening(p, t,
				      lb_finder_earliest_on(
					      p->finder,
					      lb_tied_node(p->schedule, t, i)));
		try_hastening(p, t,
			      lb_finder_best(p->finder, t, model->work_sec[t]));
		if (lb_is_tied(model, t))
			try_hastening(p, t, lb_finder_earliest(p->finder));
	}
}

int lb_polish(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	polish_t p = {search, &search->schedule, &search->finder,
		      search->best_sec * LB_TOLERANCE / 16, true};
	double makespan_sec;

	lb_schedule_load(p.schedule, search->best_lane);
	/* Joining can make a task queue, so hastening has the last word. */
	for (int round = 0; round < MAX_ROUNDS && p.changed; round++) {
		p.changed = false;
		if (round == 1 || round == 2) {
			lb_meter_stage(&search->meter, 0.4, INFINITY);
			join_pairs(&p);
		}
		lb_meter_stage(&search->meter, 1, INFINITY);
		if (is_over(&p))
			break;
		hasten_tasks(&p);
		p.changed |= !round && lb_tie_total(model);
	}
	makespan_sec = lb_search_cost_sec(search, p.schedule->lane_of);
	if (makespan_sec <= search->best_sec + 2 * p.margin_sec)
		lb_search_adopt(search, p.schedule->lane_of,
				lb_min(makespan_sec, search->best_sec));
	return lb_use_first_nodes(search);
}
