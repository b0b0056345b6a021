/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/partial.h"

#include <stdlib.h>

int lb_partial_init(lb_partial_t *p, const lb_model_t *model)
{
	size_t tasks = model->task_count;

	*p = (lb_partial_t){.model = model};
	p->path = calloc(tasks, sizeof(*p->path));
	p->lane_of = calloc(tasks, sizeof(uint32_t));
	p->end_sec = calloc(model->lane_count, sizeof(double));
	p->count = calloc(model->lane_count, sizeof(uint32_t));
	p->trail = calloc(tasks + lb_pair_ends(model), sizeof(*p->trail));
	p->trail_size = calloc(tasks + 1, sizeof(uint32_t));
	if (!p->path || !p->lane_of || !p->end_sec || !p->count || !p->trail ||
	    !p->trail_size)
		return -1;
	for (uint32_t t = 0; t < tasks; t++)
		p->lane_of[t] = LB_NONE;
	for (uint32_t l = 0; l < model->lane_count; l++)
		p->end_sec[l] = model->lanes[l].ready_sec;
	return 0;
}

void lb_partial_free(lb_partial_t *p)
{
	if (!p)
		return;
	free(p->path);
	free(p->lane_of);
	free(p->end_sec);
	free(p->count);
	free(p->trail);
	free(p->trail_size);
}

static void charge(lb_partial_t *p, uint32_t lane, double sec)
{
	p->trail[p->trail_size[p->depth]++] =
		(lb_keyed_t){p->end_sec[lane], lane};
	p->end_sec[lane] += sec;
}

void lb_partial_assign(lb_partial_t *p, lb_choice_t choice)
{
	const lb_model_t *model = p->model;
	uint32_t node = model->lanes[choice.lane].node;
	double sec = lb_alone_sec(model, choice.task, choice.lane);

	p->path[p->depth++] = choice;
	p->trail_size[p->depth] = p->trail_size[p->depth - 1];
	LB_EACH_TIE (pair, &model->pairs, choice.task) {
		uint32_t other = p->lane_of[pair->to];

		if (other != LB_NONE && model->lanes[other].node != node) {
			double cost_sec =
				pair->cost_sec *
				lb_link_scale(&model->links, node,
					      model->lanes[other].node);

			sec += cost_sec;
			charge(p, other, cost_sec);
		}
	}
	charge(p, choice.lane, sec);
	p->lane_of[choice.task] = choice.lane;
	p->count[choice.lane]++;
}

void lb_partial_retract(lb_partial_t *p, uint32_t depth)
{
	for (uint32_t i = p->trail_size[p->depth]; i-- > p->trail_size[depth];)
		p->end_sec[p->trail[i].index] = p->trail[i].key;
	while (p->depth > depth) {
		lb_choice_t choice = p->path[--p->depth];

		p->lane_of[choice.task] = LB_NONE;
		p->count[choice.lane]--;
	}
}
