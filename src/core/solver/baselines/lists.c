/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The baselines that place one task at a time. They know nothing of ties. */

#include <stdlib.h>

#include "core/solver/baselines/baselines.h"

/* Lanes with equal connections for their weight differ by the weight. */
#define TIE_BREAK 1e-9

static void place(lb_search_t *search, uint32_t task)
{
	const lb_model_t *model = &search->model;
	uint32_t lane =
		lb_finder_best(&search->finder, task, model->work_sec[task]);

	lb_schedule_put(&search->schedule, task, lane,
			model->setup_sec + model->work_sec[task] /
						   model->lanes[lane].speed);
	lb_finder_keep(&search->finder, &search->schedule);
}

void lb_finish_by_lpt(lb_search_t *search)
{
	lb_finder_reset(&search->finder, search->model.work_sec[0]);
	for (uint32_t t = 0; t < search->model.task_count; t++)
		if (search->schedule.lane_of[t] == LB_NONE)
			place(search, t);
	lb_search_offer(search, search->schedule.lane_of);
}

/* Longest task first, each to the lane that ends it first. */
int lb_lpt(lb_search_t *search)
{
	lb_schedule_clear(&search->schedule);
	lb_finish_by_lpt(search);
	return 0;
}

/*
 * Min-min takes next the task that can end first. As a lane's speed scales all
 * tasks alike, that is the shortest one.
 */
int lb_min_min(lb_search_t *search)
{
	lb_schedule_clear(&search->schedule);
	lb_finder_reset(&search->finder, 0);
	for (uint32_t t = search->model.task_count; t--;)
		place(search, t);
	lb_search_offer(search, search->schedule.lane_of);
	return 0;
}

uint32_t *lb_given_order(const lb_model_t *model)
{
	uint32_t *order = calloc(model->task_count, sizeof(*order));

	for (uint32_t t = 0; order && t < model->task_count; t++)
		order[model->task_id[t]] = t;
	return order;
}

/*
 * Weighted least connections: in the order given, each task goes to the lane
 * with the fewest tasks for its speed. The schedule's ends hold that ratio, in
 * which a lane that is not yet ready has one task.
 */
int lb_wlca(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	lb_schedule_t *s = &search->schedule;
	uint32_t *order = lb_given_order(model);

	if (!order)
		return -1;
	lb_schedule_clear(s);
	for (uint32_t l = 0; l < model->lane_count; l++)
		s->loads[l].end_sec =
			(model->lanes[l].ready_sec > 0) / model->lanes[l].speed;
	lb_finder_reset(&search->finder, TIE_BREAK);
	for (uint32_t i = 0; i < model->task_count; i++) {
		uint32_t lane =
			lb_finder_best(&search->finder, order[i], TIE_BREAK);

		lb_schedule_put(s, order[i], lane,
				1 / model->lanes[lane].speed);
		lb_finder_keep(&search->finder, s);
	}
	free(order);
	lb_search_offer(search, s->lane_of);
	return 0;
}
