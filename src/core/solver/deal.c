/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a choice of nodes into a choice of lanes. */

#include <stdlib.h>

#include "core/solver/search.h"

static double duration_sec(const lb_model_t *model, const uint32_t *node_of,
			   uint32_t task)
{
	uint32_t node = node_of[task];
	double sec = lb_alone_sec(model, task, model->first_lane[node]);

	LB_EACH_TIE (pair, &model->pairs, task)
		sec += pair->cost_sec *
		       lb_tie_scale(model, node, node_of[pair->to]);
	return sec;
}

int lb_deal(lb_search_t *search, const uint32_t *node_of)
{
	const lb_model_t *model = &search->model;
	lb_schedule_t *schedule = &search->schedule;
	lb_keyed_t *order = malloc(model->task_count * sizeof(*order));
	bool wide = lb_is_wide(model);
	uint32_t count = 0;

	if (!order)
		return -1;
	for (uint32_t t = 0; t < model->task_count; t++)
		if (node_of[t] != LB_NONE)
			order[count++] = (lb_keyed_t){
				-duration_sec(model, node_of, t), t};
	lb_schedule_clear(schedule);
	if (wide) {
		lb_sort_keyed(order, count);
		lb_finder_reset(&search->finder, model->work_sec[0]);
	}
	/* Known durations keep partners not yet placed out of the choice. */
	for (uint32_t i = 0; i < count; i++) {
		uint32_t task = order[i].index, node = node_of[task];

		lb_schedule_put(
			schedule, task,
			wide ? lb_finder_earliest_on(&search->finder, node)
			     : node,
			-order[i].key);
		if (wide)
			lb_finder_keep(&search->finder, schedule);
		else
			lb_schedule_keep(schedule);
	}
	if (!wide)
		lb_finder_reset(&search->finder, model->work_sec[0]);
	free(order);
	return 0;
}
