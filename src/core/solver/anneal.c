/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Local search by simulated annealing, from the best plan so far.
 *
 * Few moves change the makespan, so it is a poor guide. The energy is instead
 * the sum of the squares by which lanes pass a level some way below it. As the
 * search cools the level rises, until only the latest lanes count.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/solver/moves.h"

#define TRIALS_PER_COOLING 256
#define FIRST_HEAT 0.3
#define LAST_HEAT 0.001
#define DEPTH 3
#define POWER 0.5

typedef struct {
	lb_search_t *search;
	lb_schedule_t *schedule;
	double unit_sec; /* a typical task's duration */
	double first_heat, last_heat;
	double level_sec, per_sec, heat;
	/* The lanes that keep the schedule from being the best yet. */
	double limit_sec;
	uint32_t *late, *late_index, late_count;
	/* The best schedule yet, and the tasks that have moved since. */
	uint32_t *best_lane, *moved, moved_count;
	bool *has_moved;
	double k, e;
} anneal_t;

static void sort_lane(anneal_t *a, uint32_t lane)
{
	bool is_late = lb_busy_until_sec(a->schedule, lane) >= a->limit_sec;
	uint32_t index = a->late_index[lane];

	if (is_late && index == LB_NONE) {
		a->late_index[lane] = a->late_count;
		a->late[a->late_count++] = lane;
	} else if (!is_late && index != LB_NONE) {
		a->late[index] = a->late[--a->late_count];
		a->late_index[a->late[index]] = index;
		a->late_index[lane] = LB_NONE;
	}
}

static void record_best(anneal_t *a)
{
	uint32_t lanes = a->search->model.lane_count;
	double makespan_sec = 0;

	while (a->moved_count) {
		uint32_t task = a->moved[--a->moved_count];

		a->best_lane[task] = a->schedule->lane_of[task];
		a->has_moved[task] = false;
	}
	for (uint32_t l = 0; l < lanes; l++)
		makespan_sec =
			lb_max(makespan_sec, lb_busy_until_sec(a->schedule, l));
	a->limit_sec = makespan_sec * (1 - LB_TOLERANCE);
	for (uint32_t l = 0; l < lanes; l++)
		sort_lane(a, l);
	a->search->meter.ticks += lanes;
}

static void accept(anneal_t *a)
{
	lb_schedule_t *s = a->schedule;

	for (uint32_t i = 0; i < s->touch_count; i++)
		sort_lane(a, s->touches[i].lane);
	for (uint32_t i = 0; i < s->move_count; i++) {
		uint32_t task = s->moves[i].task;

		if (!a->has_moved[task])
			a->moved[a->moved_count++] = task;
		a->has_moved[task] = true;
	}
	lb_schedule_keep(s);
	if (!a->late_count)
		record_best(a);
}

static double energy(const anneal_t *a, double end_sec, uint32_t count)
{
	double excess = lb_max(end_sec - a->level_sec, 0) * a->per_sec;

	return count ? excess * excess : 0;
}

static bool is_acceptable(anneal_t *a)
{
	const lb_schedule_t *s = a->schedule;
	double rise = 0;

	for (uint32_t i = 0; i < s->touch_count; i++) {
		const lb_touch_t *was = &s->touches[i];
		const lb_load_t *is = &s->loads[was->lane];

		rise += energy(a, is->end_sec, is->count) -
			energy(a, was->end_sec, was->count);
	}
	if (rise <= 0)
		return true;
	return rise < 12 * a->heat &&
	       lb_random_below(&a->search->random, 1U << 30) <
		       exp(-rise / a->heat) * (1U << 30);
}

static void cool(anneal_t *a)
{
	double progress = lb_meter_progress(&a->search->meter);
	double scale =
		a->first_heat * pow(a->last_heat / a->first_heat, progress);
	double depth = a->k * pow(scale, a->e);

	a->level_sec = a->limit_sec - depth * a->unit_sec;
	a->heat = scale * depth;
}

static uint32_t pick_task(anneal_t *a)
{
	uint64_t *random = &a->search->random;

	if (a->late_count && !lb_random_below(random, 4))
		return lb_next_on_lane(
			a->schedule,
			a->late[lb_random_below(random, a->late_count)]);
	return lb_random_below(random, a->search->model.task_count);
}

static void run(anneal_t *a)
{
	lb_search_t *search = a->search;
	const lb_model_t *model = &search->model;
	lb_schedule_t *s = a->schedule;
	bool going = true;

	lb_schedule_load(s, search->best_lane);
	memcpy(a->best_lane, s->lane_of, model->task_count * sizeof(uint32_t));
	for (uint32_t l = 0; l < model->lane_count; l++) {
		a->late_index[l] = LB_NONE;
		a->unit_sec +=
			(s->loads[l].end_sec - model->lanes[l].ready_sec) /
			model->task_count;
	}
	if (a->unit_sec < search->best_sec * LB_TOLERANCE)
		a->unit_sec = search->best_sec;
	a->per_sec = 1 / a->unit_sec;
	a->first_heat = FIRST_HEAT;
	a->last_heat = LAST_HEAT;
	a->k = DEPTH;
	a->e = POWER;
	record_best(a);
	for (uint32_t i = 0; going && a->limit_sec > search->bound_sec; i++) {
		if (i % TRIALS_PER_COOLING == 0)
			cool(a);
		lb_try_random_move(s, pick_task(a), &search->random);
		going = lb_meter_spend(&search->meter, s->ticks + 4);
		if (s->move_count && is_acceptable(a))
			accept(a);
		else
			lb_schedule_undo(s);
	}
	lb_search_offer(search, a->best_lane);
}

int lb_anneal(lb_search_t *search)
{
	size_t tasks = search->model.task_count,
	       lanes = search->model.lane_count;
	anneal_t a = {.search = search, .schedule = &search->schedule};
	int rc = -1;

	a.late = calloc(2 * (lanes + tasks), sizeof(uint32_t));
	a.has_moved = calloc(tasks, sizeof(bool));
	if (a.late && a.has_moved) {
		a.late_index = a.late + lanes;
		a.best_lane = a.late_index + lanes;
		a.moved = a.best_lane + tasks;
		run(&a);
		rc = 0;
	}
	free(a.late);
	free(a.has_moved);
	return rc;
}
