/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/moves.h"

#define MAX_GROUP (LB_MAX_TRIAL_MOVES / 2)

/* The less busy of two of the node's lanes. */
static uint32_t lane_on(const lb_schedule_t *s, uint32_t node, uint64_t *random)
{
	uint32_t first = s->model->first_lane[node];
	uint32_t width = lb_node_width(s->model, node), a, b;

	if (width == 1)
		return first;
	a = first + lb_random_below(random, width);
	b = first + lb_random_below(random, width);
	return s->loads[a].end_sec <= s->loads[b].end_sec ? a : b;
}

/* Mostly a lane near one of the task's partners or anchors. */
static uint32_t pick_lane(const lb_schedule_t *s, uint32_t task,
			  uint64_t *random)
{
	const lb_model_t *model = s->model;
	uint32_t ties = lb_tie_count(&model->pairs, task) +
			lb_tie_count(&model->anchors, task);

	if (!ties || !lb_random_below(random, 16))
		return lb_random_below(random, model->lane_count);
	return lane_on(s, lb_tied_node(s, task, lb_random_below(random, ties)),
		       random);
}

/* Tasks are in order of work, so a near number is a near amount of work. */
static uint32_t pick_similar(const lb_model_t *model, uint32_t task,
			     uint64_t *random)
{
	uint32_t reach = 2U << lb_random_below(random, 6);
	uint32_t other = task - reach + lb_random_below(random, 2 * reach + 1);

	return other < model->task_count ? other : task;
}

static bool has_moved(const lb_schedule_t *s, uint32_t task)
{
	for (uint32_t i = 0; i < s->move_count; i++)
		if (s->moves[i].task == task)
			return true;
	return false;
}

/* Moves the task, then partners that it would leave behind, up to size. */
static void move_group(lb_schedule_t *s, uint32_t task, uint32_t lane,
		       uint32_t size, uint64_t *random)
{
	uint32_t from = s->node_of[task], to = s->model->lanes[lane].node;
	uint32_t next = s->move_count, stop = next + size;

	lb_schedule_move(s, task, lane);
	for (; from != to && next < s->move_count && s->move_count < stop;
	     next++) {
		LB_EACH_TIE (pair, &s->model->pairs, s->moves[next].task) {
			if (s->move_count == stop)
				return;
			if (s->node_of[pair->to] == from &&
			    !has_moved(s, pair->to))
				lb_schedule_move(s, pair->to,
						 lane_on(s, to, random));
		}
	}
}

static uint32_t pick_size(uint64_t *random)
{
	uint32_t size = 2;

	while (size < MAX_GROUP && !lb_random_below(random, 3))
		size *= 2;
	return size - lb_random_below(random, size / 2);
}

/* Two short lanes trade all their tasks, which keeps their pairs together. */
static void trade_lanes(lb_schedule_t *s, uint32_t a, uint32_t b)
{
	uint32_t a_count = s->loads[a].count, b_count = s->loads[b].count;

	if (a_count + b_count > LB_MAX_TRIAL_MOVES)
		return;
	while (a_count--)
		lb_schedule_move(s, lb_next_on_lane(s, a), b);
	while (b_count--)
		lb_schedule_move(s, lb_next_on_lane(s, b), a);
}

/*
 * Half of the moves are swaps. Tasks with pairs sometimes take partners along;
 * others often swap with similar work, or one for two, to level the lanes.
 */
void lb_try_random_move(lb_schedule_t *s, uint32_t task, uint64_t *random)
{
	bool paired = lb_tie_count(&s->model->pairs, task);
	uint32_t kind = lb_random_below(random, 256);
	uint32_t from = s->lane_of[task], lane, other = LB_NONE, size = 1;

	if (kind < (paired ? 8 : 96)) {
		other = pick_similar(s->model, task, random);
		lane = s->lane_of[other];
	} else {
		lane = pick_lane(s, task, random);
		if (kind % 2)
			other = lb_next_on_lane(s, lane);
	}
	if (lane == from)
		return;
	if (kind == 255) {
		trade_lanes(s, from, lane);
		return;
	}
	if (paired && kind % 16 < 2)
		size = pick_size(random);
	move_group(s, task, lane, size, random);
	if (other == LB_NONE)
		return;
	move_group(s, other, from, size, random);
	if (!paired && kind % 4 == 1 && s->next[other] != other &&
	    !has_moved(s, s->next[other]))
		lb_schedule_move(s, s->next[other], from);
}
