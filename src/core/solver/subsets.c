/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/subsets.h"

void lb_subsets_init(lb_subsets_t *s, lb_search_t *search)
{
	const lb_model_t *model = &search->model;

	s->search = search;
	for (uint32_t t = model->task_count; t--;) {
		s->rest_sec[t] = s->rest_sec[t + 1] + model->work_sec[t];
		LB_EACH_TIE (pair, &model->pairs, t)
			s->pair_sec[t][pair->to] += pair->cost_sec;
	}
}

void lb_subsets_start(lb_subsets_t *s, uint32_t lane, double limit_sec,
		      double min_work_sec)
{
	const lb_model_t *model = &s->search->model;
	lb_prefix_t *root = &s->prefixes[0];

	for (uint32_t t = 0; t < model->task_count; t++)
		s->alone_sec[t] = lb_alone_sec(model, t, lane);
	*root = (lb_prefix_t){.set.end_sec = model->lanes[lane].ready_sec,
			      .tie_sec = {root->row_sec, root->row_sec}};
	s->depth = 0;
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
		to->set.tasks |= (uint64_t) 1 << task;
		to->set.work_sec += model->work_sec[task];
		to->set.end_sec += s->alone_sec[task];
	}
	if (to->set.end_sec >= s->limit_sec ||
	    to->set.work_sec + s->rest_sec[task + 1] < s->min_work_sec)
		return false;
	to->tried = 0;
	to->tie_sec[0] = from->tie_sec[0];
	to->tie_sec[1] = from->tie_sec[1];
	if (lb_tie_count(&model->pairs, task)) {
		spread_pairs(s, to, in, &lost_sec, &owed_sec);
		s->search->meter.ticks += (model->task_count - task) / 2;
	}
	return to->set.end_sec + owed_sec < s->limit_sec &&
	       to->set.work_sec + (s->limit_sec - to->set.end_sec - lost_sec) *
					  s->speed >=
		       s->min_work_sec;
}

const lb_subset_t *lb_subsets_next(lb_subsets_t *s)
{
	int tasks = (int) s->search->model.task_count;

	while (s->depth >= 0) {
		lb_prefix_t *prefix = &s->prefixes[s->depth];

		if (s->depth == tasks) {
			s->depth--;
			if (!lb_meter_spend(&s->search->meter, 1))
				break;
			if (prefix->set.tasks)
				return &prefix->set;
		} else if (prefix->tried == 2) {
			s->depth--;
			if (!lb_meter_spend(&s->search->meter, 3))
				break;
		} else if (decide(s, !prefix->tried++)) {
			s->depth++;
		}
	}
	return NULL;
}
