/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Local search for tasks without pairs. Two lanes trade the subset of some of
 * their tasks that best levels them, or that fills one of them to the brim.
 * Moves and swaps cannot hit so small a target.
 */

#include <stdlib.h>

#include "core/solver/moves.h"
#include "core/solver/record.h"
#include "core/solver/subset_sum.h"

/* A trade looks at this many tasks; each two more double its cost. */
#define MIN_TASKS 6
#define MAX_TASKS 14
/* The level rises from the bound by this share of the way to the best. */
#define LEVEL_RISE 0.3
#define HEAT 0.3
#define HEAT_FALL 0.1
#define MAX_RIVALS 4

typedef struct {
	lb_search_t *search;
	lb_schedule_t *schedule;
	lb_record_t record;
	double speed; /* the mean */
	double level_sec, temperature;
	lb_sums_t sums;
} refill_t;

/* The latest of a few lanes, or the earliest if sign is -1. */
static uint32_t pick_lane(refill_t *r, double sign)
{
	const lb_schedule_t *s = r->schedule;
	uint32_t among = 1 + lb_random_below(&r->search->random, MAX_RIVALS);
	uint32_t best =
		lb_random_below(&r->search->random, s->model->lane_count);

	while (--among) {
		uint32_t lane = lb_random_below(&r->search->random,
						s->model->lane_count);

		if (sign * (s->loads[lane].end_sec - s->loads[best].end_sec) >
		    0)
			best = lane;
	}
	return best;
}

/* Takes tasks from each lane in turn. */
static uint32_t pick_tasks(refill_t *r, const uint32_t *lanes, uint32_t *tasks)
{
	lb_schedule_t *s = r->schedule;
	uint64_t *random = &r->search->random;
	uint32_t most = MIN_TASKS +
			lb_random_below(random, MAX_TASKS - MIN_TASKS + 1),
		 count = 0;
	uint32_t left[2] = {s->loads[lanes[0]].count, s->loads[lanes[1]].count};

	for (uint32_t side = 0; count < most && left[0] + left[1]; side ^= 1) {
		uint32_t task;

		if (!left[side])
			continue;
		left[side]--;
		task = lb_next_on_lane(s, lanes[side]);
		if (!lb_may_use(s->model, task,
				s->model->lanes[lanes[!side]].node))
			continue;
		if (left[0] + left[1] < most - count ||
		    lb_random_below(random, 4))
			tasks[count++] = task;
	}
	return count;
}

static void trade(refill_t *r, const uint32_t *lanes)
{
	/* What is aimed at: level ends, or the first or second lane full. */
	static const double weights[][2] = {{1, 1}, {1, 1}, {1, 0}, {0, 1}};
	const double *weight = weights[lb_random_below(&r->search->random, 4)];
	lb_schedule_t *s = r->schedule;
	uint32_t tasks[LB_MAX_TERMS], count = pick_tasks(r, lanes, tasks);
	double terms[LB_MAX_TERMS];
	double aim_sec =
		weight[0] * (s->loads[lanes[0]].end_sec - r->level_sec) +
		weight[1] * (r->level_sec - s->loads[lanes[1]].end_sec);

	for (uint32_t i = 0; i < count; i++)
		terms[i] = (s->lane_of[tasks[i]] == lanes[0] ? 1 : -1) *
			   (weight[0] *
				    lb_alone_sec(s->model, tasks[i], lanes[0]) +
			    weight[1] *
				    lb_alone_sec(s->model, tasks[i], lanes[1]));
	for (uint32_t bits = lb_nearest_sum(&r->sums, terms, count, aim_sec);
	     bits; bits &= bits - 1) {
		uint32_t task = tasks[__builtin_ctz(bits)];

		lb_schedule_move(s, task, lanes[s->lane_of[task] == lanes[0]]);
	}
	s->ticks += 32 + 4 * count + (16U << count / 2);
}

static double energy(const refill_t *r, double end_sec, uint32_t count)
{
	double excess_sec = count ? lb_max(end_sec - r->level_sec, 0) : 0;
	double gap_sec = r->record.limit_sec - r->level_sec;

	return excess_sec / gap_sec * (1 + excess_sec / gap_sec);
}

static bool is_acceptable(refill_t *r)
{
	const lb_schedule_t *s = r->schedule;
	double rise = 0;

	for (uint32_t i = 0; i < s->touch_count; i++) {
		const lb_touch_t *was = &s->touches[i];
		const lb_load_t *is = &s->loads[was->lane];

		rise += s->model->lanes[was->lane].speed *
			(energy(r, is->end_sec, is->count) -
			 energy(r, was->end_sec, was->count));
	}
	return lb_metropolis(&r->search->random, rise / r->speed,
			     r->temperature);
}

static void run(refill_t *r)
{
	lb_search_t *search = r->search;
	lb_schedule_t *s = r->schedule;
	lb_record_t *record = &r->record;
	uint32_t lane_count = search->model.lane_count;
	bool going = true;

	lb_schedule_load(s, search->best_lane);
	lb_record_schedule(record, s);
	for (uint32_t l = 0; l < lane_count; l++)
		r->speed += search->model.lanes[l].speed / lane_count;
	while (going && record->limit_sec > search->bound_sec) {
		uint32_t lanes[2];
		double done = lb_meter_progress(&search->meter);

		r->level_sec = search->bound_sec +
			       LEVEL_RISE * done *
				       (record->limit_sec - search->bound_sec);
		r->temperature = HEAT * pow(HEAT_FALL, done);
		/* A new best costs a look at every lane. */
		if (lb_random_below(&search->random, lane_count + 64) < 16)
			lanes[0] = lb_record_pick_late(record, &search->random);
		else
			lanes[0] = pick_lane(r, 1);
		lanes[1] = pick_lane(r, -1);
		if (lanes[0] != lanes[1])
			trade(r, lanes);
		going = lb_meter_spend(&search->meter, s->ticks + 16);
		if (is_acceptable(r))
			search->meter.ticks += lb_record_keep(record, s);
		else
			lb_schedule_undo(s);
	}
	lb_search_offer(search, record->best);
}

int lb_refill(lb_search_t *search)
{
	refill_t *r;
	int rc = -1;

	if (lb_pair_ends(&search->model))
		return 0;
	r = calloc(1, sizeof(*r));
	if (!r)
		return -1;
	r->search = search;
	r->schedule = &search->schedule;
	if (!lb_record_init(&r->record, search->best_lane,
			    search->model.task_count,
			    search->model.lane_count)) {
		run(r);
		rc = 0;
	}
	lb_record_free(&r->record);
	free(r);
	return rc;
}
