/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Among nodes that are alike, hands the plan's tasks to the first ones. */

#include <stdlib.h>

#include "core/solver/search.h"

typedef struct {
	const lb_model_t *model;
	uint32_t node;
	bool anchored, used;
} twin_t;

static int compare_twins(const void *left, const void *right)
{
	const twin_t *a = left, *b = right;
	int order = lb_compare_nodes(a->model, a->node, b->node);

	return order ? order : (a->node > b->node) - (a->node < b->node);
}

/* An anchor makes its node unlike any other, so those are left out. */
static uint32_t list_nodes(const lb_search_t *search, twin_t *twins)
{
	const lb_model_t *model = &search->model;
	uint32_t count = 0;

	for (uint32_t i = 0; i < model->node_count; i++)
		twins[i] = (twin_t){.model = model, .node = i};
	for (uint32_t t = 0; t < model->task_count; t++) {
		twins[model->lanes[search->best_lane[t]].node].used = true;
		LB_EACH_TIE (anchor, &model->anchors, t)
			twins[anchor->to].anchored = true;
	}
	for (uint32_t i = 0; i < model->node_count; i++)
		if (!twins[i].anchored)
			twins[count++] = twins[i];
	qsort(twins, count, sizeof(*twins), compare_twins);
	return count;
}

static void renumber(lb_search_t *search, twin_t *twins, uint32_t *shift)
{
	const lb_model_t *model = &search->model;
	uint32_t count = list_nodes(search, twins), next = 0;

	for (uint32_t i = 0; i < count; i++) {
		if (lb_compare_nodes(model, twins[next].node, twins[i].node))
			next = i;
		if (twins[i].used)
			shift[twins[i].node] =
				model->first_lane[twins[i].node] -
				model->first_lane[twins[next++].node];
	}
	for (uint32_t t = 0; t < model->task_count; t++)
		search->best_lane[t] -=
			shift[model->lanes[search->best_lane[t]].node];
}

int lb_use_first_nodes(lb_search_t *search)
{
	twin_t *twins = calloc(search->model.node_count, sizeof(*twins));
	uint32_t *shift = calloc(search->model.node_count, sizeof(*shift));
	int rc = twins && shift ? 0 : -1;

	if (!rc)
		renumber(search, twins, shift);
	free(twins);
	free(shift);
	return rc;
}
