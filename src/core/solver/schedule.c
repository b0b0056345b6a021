/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/schedule.h"

#include <stdlib.h>

#define TICKS_PER_MOVE 8

int lb_schedule_init(lb_schedule_t *s, const lb_model_t *model)
{
	size_t tasks = model->task_count;

	*s = (lb_schedule_t){.model = model};
	s->lane_of = malloc(4 * tasks * sizeof(uint32_t));
	s->loads = malloc(model->lane_count * sizeof(*s->loads));
	s->touches = malloc(model->lane_count * sizeof(*s->touches));
	if (!s->lane_of || !s->loads || !s->touches)
		return -1;
	s->node_of = s->lane_of + tasks;
	s->next = s->node_of + tasks;
	s->previous = s->next + tasks;
	return 0;
}

void lb_schedule_free(lb_schedule_t *s)
{
	if (!s)
		return;
	free(s->lane_of);
	free(s->loads);
	free(s->touches);
}

static void set_lane(lb_schedule_t *s, uint32_t task, uint32_t lane)
{
	s->lane_of[task] = lane;
	s->node_of[task] =
		lane == LB_NONE ? LB_NONE : s->model->lanes[lane].node;
}

static void link_task(lb_schedule_t *s, uint32_t task)
{
	lb_load_t *load = &s->loads[s->lane_of[task]];

	if (load->head == LB_NONE)
		load->head = s->previous[task] = task;
	s->previous[task] = s->previous[load->head];
	s->next[task] = load->head;
	s->next[s->previous[task]] = task;
	s->previous[load->head] = task;
}

static void unlink_task(lb_schedule_t *s, uint32_t task, uint32_t lane)
{
	uint32_t next = s->next[task];

	s->next[s->previous[task]] = next;
	s->previous[next] = s->previous[task];
	s->loads[lane].head = next == task ? LB_NONE : next;
}

void lb_schedule_clear(lb_schedule_t *s)
{
	const lb_model_t *model = s->model;

	for (uint32_t l = 0; l < model->lane_count; l++)
		s->loads[l] = (lb_load_t){.end_sec = model->lanes[l].ready_sec,
					  .head = LB_NONE};
	for (uint32_t t = 0; t < model->task_count; t++)
		set_lane(s, t, LB_NONE);
}

double lb_duration_sec(const lb_model_t *model, const uint32_t *lane_of,
		       uint32_t task)
{
	uint32_t node = model->lanes[lane_of[task]].node;
	double sec = lb_alone_sec(model, task, lane_of[task]);

	/* Whether a pair is cut is hard to predict, so this has no branch. */
	if (!model->links.group_count && !lb_is_wide(model)) {
		static const double share[] = {1, 0};

		LB_EACH_TIE (pair, &model->pairs, task)
			sec += pair->cost_sec *
			       share[lane_of[pair->to] == node];
		return sec;
	}
	LB_EACH_TIE (pair, &model->pairs, task)
		sec += pair->cost_sec *
		       lb_link_scale(&model->links, node,
				     model->lanes[lane_of[pair->to]].node);
	return sec;
}

void lb_schedule_load(lb_schedule_t *s, const uint32_t *lane_of)
{
	lb_schedule_clear(s);
	for (uint32_t t = 0; t < s->model->task_count; t++) {
		lb_load_t *load = &s->loads[lane_of[t]];

		set_lane(s, t, lane_of[t]);
		link_task(s, t);
		load->end_sec += lb_duration_sec(s->model, lane_of, t);
		load->count++;
	}
}

static inline lb_load_t *touch(lb_schedule_t *s, uint32_t lane)
{
	lb_load_t *load = &s->loads[lane];

	if (!load->touched) {
		load->touched = true;
		s->touches[s->touch_count++] =
			(lb_touch_t){load->end_sec, load->count, lane};
	}
	return load;
}

void lb_schedule_put(lb_schedule_t *s, uint32_t task, uint32_t lane,
		     double duration_sec)
{
	lb_load_t *load = touch(s, lane);

	load->end_sec += duration_sec;
	load->count++;
	s->moves[s->move_count].task = task;
	s->moves[s->move_count++].from = s->lane_of[task];
	set_lane(s, task, lane);
}

void lb_schedule_move(lb_schedule_t *s, uint32_t task, uint32_t lane)
{
	const lb_model_t *model = s->model;
	uint32_t from = s->lane_of[task], old_node = s->node_of[task];
	uint32_t new_node = model->lanes[lane].node;
	double old_sec = 0, new_sec = 0;

	LB_EACH_TIE (pair, &model->pairs, task) {
		uint32_t node = s->node_of[pair->to];
		double was_sec =
			pair->cost_sec * lb_tie_scale(model, old_node, node);
		double is_sec =
			pair->cost_sec * lb_tie_scale(model, new_node, node);

		old_sec += was_sec;
		new_sec += is_sec;
		if (was_sec != is_sec)
			touch(s, s->lane_of[pair->to])->end_sec +=
				is_sec - was_sec;
	}
	if (from != LB_NONE) {
		lb_load_t *load = touch(s, from);

		load->end_sec -= lb_alone_sec(model, task, from) + old_sec;
		if (!--load->count)
			load->end_sec = model->lanes[from].ready_sec;
	}
	lb_schedule_put(s, task, lane,
			lb_alone_sec(model, task, lane) + new_sec);
	s->tie_change_sec += 2 * (new_sec - old_sec) +
			     (lb_anchor_sec(model, task, new_node) -
			      lb_anchor_sec(model, task, old_node));
	s->ticks += TICKS_PER_MOVE + lb_tie_count(&model->pairs, task) +
		    lb_tie_count(&model->anchors, task);
}

static void end_trial(lb_schedule_t *s)
{
	for (uint32_t i = 0; i < s->touch_count; i++)
		s->loads[s->touches[i].lane].touched = false;
	s->touch_count = s->move_count = 0;
	s->tie_change_sec = 0;
	s->ticks = 0;
}

void lb_schedule_keep(lb_schedule_t *s)
{
	for (uint32_t i = 0; i < s->move_count; i++) {
		if (s->moves[i].from != LB_NONE)
			unlink_task(s, s->moves[i].task, s->moves[i].from);
		link_task(s, s->moves[i].task);
	}
	end_trial(s);
}

void lb_schedule_undo(lb_schedule_t *s)
{
	for (uint32_t i = 0; i < s->move_count; i++)
		set_lane(s, s->moves[i].task, s->moves[i].from);
	for (uint32_t i = 0; i < s->touch_count; i++) {
		const lb_touch_t *was = &s->touches[i];

		s->loads[was->lane].end_sec = was->end_sec;
		s->loads[was->lane].count = was->count;
	}
	end_trial(s);
}
