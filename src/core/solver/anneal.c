/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Local search by simulated annealing, from the best plan so far.
 *
 * Few moves change the makespan, so it is a poor guide. The energy is instead
 * the sum of the squares by which lanes pass a level some way below it, plus
 * what tasks pay for their ties. As the search cools, the level rises and the
 * ties fade, until only the latest lanes count.
 */

#include <math.h>

#include "core/solver/moves.h"
#include "core/solver/record.h"

#define TRIALS_PER_COOLING 64
/* These are in units of a typical task's duration. */
#define FIRST_HEAT 0.15
#define HEAT_PER_TIE 1.5 /* more, for ties as dear as the work */
#define MAX_HEAT 3.0
#define LAST_HEAT 3e-5
#define LEVEL_DEPTH 10.0 /* below the best makespan, at a heat of 1 */
#define TIE_WEIGHT 3.0
/* With fewer trials for each task there is no time to recover from full heat.
 */
#define AMPLE_TRIALS 80.0

typedef struct {
	lb_search_t *search;
	lb_schedule_t *schedule;
	double unit_sec; /* a typical task's duration */
	double per_sec, per_speed, first_heat;
	/* These change as it cools. */
	double level_sec, tie_weight, temperature;
	lb_record_t record;
} anneal_t;

static double energy(const anneal_t *a, double end_sec, uint32_t count)
{
	double excess = lb_max(end_sec - a->level_sec, 0) * a->per_sec;

	return count ? excess * excess : 0;
}

static bool is_acceptable(anneal_t *a)
{
	const lb_schedule_t *s = a->schedule;
	double rise = a->tie_weight * s->tie_change_sec;

	for (uint32_t i = 0; i < s->touch_count; i++) {
		const lb_touch_t *was = &s->touches[i];
		const lb_load_t *is = &s->loads[was->lane];
		/* By speed, so that handing over work costs nothing. */
		double weight = s->model->lanes[was->lane].speed * a->per_speed;

		rise += weight * (energy(a, is->end_sec, is->count) -
				  energy(a, was->end_sec, was->count));
	}
	return lb_metropolis(&a->search->random, rise, a->temperature);
}

/* It lingers while warm, where the plan's shape is decided, then quenches. */
static void cool(anneal_t *a, uint64_t trials)
{
	double done = lb_meter_progress(&a->search->meter);
	double expected = (double) trials / lb_max(done, 1e-9) /
			  a->search->model.task_count;
	double first = lb_max(
		LAST_HEAT, a->first_heat * lb_min(1, expected / AMPLE_TRIALS));
	double heat = first * pow(LAST_HEAT / first, done * done * done);
	double depth = LEVEL_DEPTH * sqrt(heat);

	a->level_sec = a->record.limit_sec - depth * a->unit_sec;
	a->temperature = heat * depth;
	a->tie_weight =
		TIE_WEIGHT * depth * a->per_sec * (1 - done) * (1 - done);
}

static uint32_t pick_task(anneal_t *a)
{
	uint64_t *random = &a->search->random;

	if (a->record.late_count && !lb_random_below(random, 4))
		return lb_next_on_lane(a->schedule,
				       lb_record_pick_late(&a->record, random));
	return lb_random_below(random, a->search->model.task_count);
}

static void choose_units(anneal_t *a)
{
	const lb_model_t *model = &a->search->model;
	double speed = 0, busy_sec = 0;

	for (uint32_t t = 0; t < model->task_count; t++)
		speed += model->lanes[a->record.best[t]].speed /
			 model->task_count;
	for (uint32_t l = 0; l < model->lane_count; l++)
		busy_sec += a->schedule->loads[l].end_sec -
			    model->lanes[l].ready_sec;
	a->unit_sec = lb_max(busy_sec / model->task_count,
			     a->search->best_sec * LB_TOLERANCE);
	a->per_sec = 1 / a->unit_sec;
	a->per_speed = 1 / speed;
	a->first_heat =
		lb_min(FIRST_HEAT + HEAT_PER_TIE * 2 * model->total_pair_sec *
					    a->per_sec / model->task_count,
		       MAX_HEAT);
}

static void run(anneal_t *a)
{
	lb_search_t *search = a->search;
	lb_schedule_t *s = a->schedule;
	bool going = true;

	lb_schedule_load(s, search->best_lane);
	choose_units(a);
	lb_record_schedule(&a->record, s);
	for (uint64_t i = 0; going && a->record.limit_sec > search->bound_sec;
	     i++) {
		if (i % TRIALS_PER_COOLING == 0)
			cool(a, i);
		lb_try_random_move(s, pick_task(a), &search->random);
		going = lb_meter_spend(&search->meter, s->ticks + 4);
		if (s->move_count && is_acceptable(a))
			search->meter.ticks += lb_record_keep(&a->record, s);
		else
			lb_schedule_undo(s);
	}
	lb_search_offer(search, a->record.best);
}

int lb_anneal(lb_search_t *search)
{
	anneal_t a = {.search = search, .schedule = &search->schedule};
	int rc = lb_record_init(&a.record, search->best_lane,
				search->model.task_count,
				search->model.lane_count);

	if (!rc)
		run(&a);
	lb_record_free(&a.record);
	return rc;
}
