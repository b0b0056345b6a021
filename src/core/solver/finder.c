/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/finder.h"

#include <stdlib.h>

#define NEVER (-1.0)

int lb_finder_init(lb_finder_t *f, const lb_schedule_t *schedule)
{
	size_t lanes = schedule->model->lane_count;

	f->schedule = schedule;
	f->matches = malloc(2 * lanes * sizeof(*f->matches));
	if (!f->matches)
		return -1;
	for (uint32_t l = 0; l < lanes; l++)
		f->matches[lanes + l] = (lb_match_t){NEVER, l, l};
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
	match->replay_work_sec =
		lb_max(left->replay_work_sec, right->replay_work_sec);
	match->winner = early;
	if (lanes[late].speed > lanes[early].speed) {
		double crossing_sec =
			(loads[late].end_sec - loads[early].end_sec) /
			(1 / lanes[early].speed - 1 / lanes[late].speed);

		if (f->work_sec > crossing_sec) {
			match->winner = late;
			match->replay_work_sec =
				lb_max(match->replay_work_sec, crossing_sec);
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
	return f->matches[index].replay_work_sec >= f->work_sec;
}

uint32_t lb_finder_best(lb_finder_t *f, double work_sec)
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
	return f->matches[1].winner;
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
