/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/subsets.h"

#include <math.h>

/* Each next task is the one that settles most, by its work and its pairs. */
static void order_tasks(lb_subsets_t *s, uint32_t *position)
{
	const lb_model_t *model = &s->search->model;
	double settles_sec[LB_SUBSET_TASKS] = {0}, speed = 0;

	for (uint32_t l = 0; l < model->lane_count; l++)
		speed = lb_max(speed, model->lanes[l].speed);
	for (uint32_t t = 0; t < model->task_count; t++) {
		settles_sec[t] = model->work_sec[t] / speed / 4;
		LB_EACH_TIE (pair, &model->pairs, t)
			settles_sec[t] += pair->cost_sec / 8;
	}
	for (uint32_t i = 0; i < model->task_count; i++) {
		uint32_t best = 0;

		for (uint32_t t = 1; t < model->task_count; t++)
			if (settles_sec[t] > settles_sec[best])
				best = t;
		s->order[i] = best;
		position[best] = i;
		settles_sec[best] = -INFINITY;
		LB_EACH_TIE (pair, &model->pairs, best)
			settles_sec[pair->to] += pair->cost_sec;
	}
}

static void list_tails(lb_subsets_t *s)
{
	const lb_model_t *model = &s->search->model;
	int tasks = (int) model->task_count;

	s->head_count = tasks;
	while (s->head_count > tasks / 2 &&
	       tasks - s->head_count < LB_TAIL_TASKS &&
	       !lb_is_tied(model, s->order[s->head_count - 1]))
		s->head_count--;
	s->tail_count = 1U << (tasks - s->head_count);
	for (uint32_t bits = 1; bits < s->tail_count; bits++) {
		uint32_t task = s->order[s->head_count + __builtin_ctz(bits)];

		s->tails[bits] = (lb_keyed_t){s->tails[bits & (bits - 1)].key +
						      model->work_sec[task],
					      bits};
	}
	lb_sort_keyed(s->tails, s->tail_count);
}

void lb_subsets_init(lb_subsets_t *s, lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	uint32_t position[LB_SUBSET_TASKS] = {0};

	s->search = search;
	order_tasks(s, position);
	for (uint32_t i = model->task_count; i--;) {
		s->rest_sec[i] =
			s->rest_sec[i + 1] + model->work_sec[s->order[i]];
		LB_EACH_TIE (pair, &model->pairs, s->order[i])
			s->pair_sec[i][position[pair->to]] += pair->cost_sec;
	}
	list_tails(s);
}

void lb_subsets_start(lb_subsets_t *s, uint32_t lane, double limit_sec,
		      double min_work_sec)
{
	const lb_model_t *model = &s->search->model;
	lb_prefix_t *root = &s->prefixes[0];

	for (uint32_t t = 0; t < model->task_count; t++)
		s->alone_sec[t] = lb_alone_sec(model, s->order[t], lane);
	*root = (lb_prefix_t){.set.end_sec = model->lanes[lane].ready_sec,
			      .tie_sec = {root->row_sec, root->row_sec}};
	s->depth = 0;
	s->tail = 0;
	s->speed = model->lanes[lane].speed;
	s->limit_sec = limit_sec;
	s->min_work_sec = min_work_sec;
}

/*
 * Adds the task's pairs to those of its side. Each later task then costs the
 * lane something wherever it goes: *lost_sec in pairs, *owed_sec in all.
 */
static void spread_pairs(const lb_subsets_t *s, lb_prefix_t *to, bool in,
			 double *lost_sec, double *owed_sec)
{
	const double *pair_sec = s->pair_sec[s->depth],
		     *before_sec = to->tie_sec[in];
	double lost = 0, owed = 0;

	to->tie_sec[in] = to->row_sec;
	for (uint32_t t = s->depth + 1; t < s->search->model.task_count; t++) {
		to->row_sec[t] = before_sec[t] + pair_sec[t];
		lost += lb_min(to->tie_sec[1][t], to->tie_sec[0][t]);
		owed += lb_min(to->tie_sec[1][t],
			       to->tie_sec[0][t] + s->alone_sec[t]);
	}
	*lost_sec = lost;
	*owed_sec = owed;
}

/* Decides the next task. Returns whether a wanted set can still follow. */
static bool decide(lb_subsets_t *s, bool in)
{
	const lb_model_t *model = &s->search->model;
	int task = s->depth;
	lb_prefix_t *from = &s->prefixes[task], *to = from + 1;
	double lost_sec = 0, owed_sec = 0;

	to->set = from->set;
	to->set.end_sec += from->tie_sec[!in][task];
	if (in) {
		to->set.tasks |= (uint64_t) 1 << s->order[task];
		to->set.worth_sec += model->work_sec[s->order[task]];
		to->set.end_sec += s->alone_sec[task];
	}
	if (to->set.end_sec >= s->limit_sec ||
	    to->set.worth_sec + s->rest_sec[task + 1] < s->min_work_sec)
		return false;
	to->tried = 0;
	to->tie_sec[0] = from->tie_sec[0];
	to->tie_sec[1] = from->tie_sec[1];
	if (lb_tie_count(&model->pairs, s->order[task])) {
		spread_pairs(s, to, in, &lost_sec, &owed_sec);
		s->search->meter.ticks += (model->task_count - task) / 2;
	}
	return to->set.end_sec + owed_sec < s->limit_sec &&
	       to->set.worth_sec + (s->limit_sec - to->set.end_sec - lost_sec) *
					   s->speed >=
		       s->min_work_sec;
}

static uint32_t first_tail(const lb_subsets_t *s, double work_sec)
{
	uint32_t low = 0;

	for (uint32_t half = s->tail_count / 2; half; half /= 2)
		low += s->tails[low + half - 1].key < work_sec ? half : 0;
	return low;
}

/* Completes the head with its next tail that fits, in s->set. */
static bool add_tail(lb_subsets_t *s, const lb_subset_t *head)
{
	while (s->tail < s->tail_count) {
		const lb_keyed_t *tail = &s->tails[s->tail++];

		if (head->end_sec + tail->key / s->speed >= s->limit_sec ||
		    !lb_meter_spend(&s->search->meter, 2))
			return false;
		s->set = *head;
		s->set.worth_sec += tail->key;
		for (uint32_t bits = tail->index; bits; bits &= bits - 1) {
			int at = s->head_count + __builtin_ctz(bits);

			s->set.tasks |= (uint64_t) 1 << s->order[at];
			s->set.end_sec += s->alone_sec[at];
		}
		if (s->set.tasks && s->set.end_sec < s->limit_sec &&
		    s->set.worth_sec >= s->min_work_sec)
			return true;
	}
	return false;
}

const lb_subset_t *lb_subsets_next(lb_subsets_t *s)
{
	while (s->depth >= 0) {
		lb_prefix_t *prefix = &s->prefixes[s->depth];

		if (s->depth == s->head_count && add_tail(s, &prefix->set))
			return &s->set;
		if (s->depth == s->head_count || prefix->tried == 2) {
			s->depth--;
			if (!lb_meter_spend(&s->search->meter, 3))
				break;
		} else if (decide(s, !prefix->tried++) &&
			   ++s->depth == s->head_count) {
			s->tail = first_tail(
				s, s->min_work_sec - prefix[1].set.worth_sec);
		}
	}
	return NULL;
}
