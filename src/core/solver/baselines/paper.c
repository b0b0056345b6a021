/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * LBHOA as printed: best-first from nothing, with the tasks in the order given,
 * until the first complete state is taken. Its estimate is the schedule's own
 * makespan, in which partners with no lane yet count as remote.
 *
 * The paper has no budget. When the time runs out here, the state in hand is
 * completed by LPT; when the memory does, the search goes on depth-first.
 */

#include <stdlib.h>

#include "core/solver/baselines/baselines.h"
#include "core/solver/open.h"

typedef struct {
	lb_search_t *search;
	lb_partial_t partial;
	lb_open_t open;
	uint32_t *order;
	lb_keyed_t *lanes;
} paper_t;

static void load_state(paper_t *p)
{
	lb_schedule_t *s = &p->search->schedule;

	lb_schedule_clear(s);
	p->search->meter.ticks += s->model->task_count + s->model->lane_count;
	for (uint32_t i = 0; i < p->partial.depth; i++) {
		lb_schedule_move(s, p->partial.path[i].task,
				 p->partial.path[i].lane);
		p->search->meter.ticks += s->ticks;
		lb_schedule_keep(s);
	}
}

static bool expand(paper_t *p)
{
	lb_schedule_t *s = &p->search->schedule;
	uint32_t task = p->order[p->partial.depth], count = 0;
	uint32_t lanes = s->model->lane_count;

	for (uint32_t l = 0; l < lanes; l++) {
		double f_sec = 0;

		if (!lb_meter_spend(&p->search->meter, lanes))
			return false;
		if (!lb_may_use(s->model, task, s->model->lanes[l].node))
			continue;
		lb_schedule_move(s, task, l);
		for (uint32_t i = 0; i < lanes; i++)
			f_sec = lb_max(f_sec, lb_busy_until_sec(s, i));
		lb_schedule_undo(s);
		p->lanes[count++] = (lb_keyed_t){f_sec, l};
	}
	lb_sort_keyed(p->lanes, count);
	while (count--)
		lb_open_add(&p->open,
			    (lb_choice_t){task, p->lanes[count].index},
			    p->partial.depth + 1, p->lanes[count].key);
	return true;
}

int lb_paper(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	paper_t p = {.search = search, .order = lb_given_order(model)};
	int rc = -1;

	p.lanes = calloc(model->lane_count, sizeof(*p.lanes));
	if (p.order && p.lanes && !lb_partial_init(&p.partial, model) &&
	    !lb_open_init(&p.open, model, search->memory_bytes)) {
		load_state(&p);
		while (p.partial.depth < model->task_count && expand(&p)) {
			lb_open_take(&p.open, &p.partial, INFINITY);
			load_state(&p);
		}
		lb_finish_by_lpt(search);
		rc = 0;
	}
	lb_open_free(&p.open);
	lb_partial_free(&p.partial);
	free(p.lanes);
	free(p.order);
	return rc;
}
