/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/finder.h"

#include <stdlib.h>

int lb_finder_init(lb_finder_t *f, const lb_schedule_t *schedule)
{
	size_t lanes = schedule->model->lane_count;

	f->schedule = schedule;
	f->matches = malloc(2 * lanes * sizeof(*f->matches));
	if (!f->matches)
		return -1;
	for (uint32_t l = 0; l < lanes; l++)
		f->matches[lanes + l] = (lb_match_t){-INFINITY, INFINITY, l, l};
	return 0;
}

void lb_finder_free(lb_finder_t *f)
{
	if (f)
		free(f->matches);
}

static uint32_t earlier(const lb_finder_t *f, uint32_t a, uint32_t b)
{
	double a_sec = f->schedule->loads[a].end_sec;
	double b_sec = f->schedule->loads[b].end_sec;

	return a_sec < b_sec || (a_sec == b_sec && a < b) ? a : b;
}

static void play(lb_finder_t *f, size_t index)
{
	const lb_lane_t *lanes = f->schedule->model->lanes;
	const lb_load_t *loads = f->schedule->loads;
	const lb_match_t *left = &f->matches[2 * index], *right = left + 1;
	lb_match_t *match = &f->matches[index];
	uint32_t early = earlier(f, left->winner, right->winner);
	uint32_t late = left->winner ^ right->winner ^ early;

	match->earliest = earlier(f, left->earliest, right->earliest);
	match->low_sec = lb_max(left->low_sec, right->low_sec);
	match->high_sec = lb_min(left->high_sec, right->high_sec);
	match->winner = early;
	if (lanes[late].speed > lanes[early].speed) {
		double crossing_sec =
			(loads[late].end_sec - loads[early].end_sec) /
			(1 / lanes[early].speed - 1 / lanes[late].speed);

		if (f->work_sec > crossing_sec) {
			match->winner = late;
			match->low_sec = lb_max(match->low_sec, crossing_sec);
		} else if (crossing_sec < match->high_sec) {
			match->high_sec = crossing_sec;
		}
	}
}

void lb_finder_reset(lb_finder_t *f, double work_sec)
{
	f->work_sec = work_sec;
	for (size_t i = f->schedule->model->lane_count - 1; i; i--)
		play(f, i);
}

void lb_finder_keep(lb_finder_t *f, lb_schedule_t *schedule)
{
	size_t lanes = schedule->model->lane_count;

	for (uint32_t k = 0; k < schedule->touch_count; k++)
		for (size_t i = (lanes + schedule->touches[k].lane) / 2; i;
		     i /= 2)
			play(f, i);
	lb_schedule_keep(schedule);
}

static bool is_stale(const lb_finder_t *f, size_t index)
{
	return f->work_sec <= f->matches[index].low_sec ||
	       f->work_sec > f->matches[index].high_sec;
}

static void replay(lb_finder_t *f, double work_sec)
{
	size_t i = 1;

	f->work_sec = work_sec;
	while (is_stale(f, 1)) {
		if (is_stale(f, 2 * i)) {
			i = 2 * i;
		} else if (is_stale(f, 2 * i + 1)) {
			i = 2 * i + 1;
		} else {
			play(f, i);
			i /= 2;
		}
	}
}

static uint32_t sooner(const lb_finder_t *f, uint32_t a, uint32_t b)
{
	const lb_lane_t *lanes = f->schedule->model->lanes;
	const lb_load_t *loads = f->schedule->loads;

	return loads[b].end_sec + f->work_sec / lanes[b].speed <
			       loads[a].end_sec + f->work_sec / lanes[a].speed
		       ? b
		       : a;
}

uint32_t lb_finder_best(lb_finder_t *f, uint32_t task, double work_sec)
{
	const lb_model_t *model = f->schedule->model;
	const lb_node_span_t *span;
	uint32_t lane;

	replay(f, work_sec);
	if (!lb_is_restricted(model, task))
		return f->matches[1].winner;
	span = model->allowed[task].spans;
	lane = model->first_lane[span->first];
	for (uint32_t i = 0; i < model->allowed[task].count; i++, span++) {
		uint32_t low =
			model->lane_count + model->first_lane[span->first];
		uint32_t high =
			model->lane_count + model->first_lane[span->last + 1];

		for (; low < high; low /= 2, high /= 2) {
			if (low % 2)
				lane = sooner(f, lane,
					      f->matches[low++].winner);
			if (high % 2)
				lane = sooner(f, lane,
					      f->matches[--high].winner);
		}
	}
	return lane;
}

uint32_t lb_finder_earliest(const lb_finder_t *f)
{
	return f->matches[1].earliest;
}

uint32_t lb_finder_earliest_on(const lb_finder_t *f, uint32_t node)
{
	const lb_model_t *model = f->schedule->model;
	uint32_t lane = model->first_lane[node];
	uint32_t low = model->lane_count + lane;
	uint32_t high = low + lb_node_width(model, node);

	for (; low < high; low /= 2, high /= 2) {
		if (low % 2)
			lane = earlier(f, lane, f->matches[low++].earliest);
		if (high % 2)
			lane = earlier(f, lane, f->matches[--high].earliest);
	}
	return lane;
}
