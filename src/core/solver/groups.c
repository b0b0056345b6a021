/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/groups.h"

#include <stdlib.h>

int lb_groups_init(lb_groups_t *g, const lb_model_t *model)
{
	size_t tasks = model->task_count;

	*g = (lb_groups_t){.model = model,
			   .count = model->task_count,
			   .whole = !lb_pair_ends(model)};
	g->order = malloc(tasks * sizeof(*g->order));
	g->group_of = malloc(4 * tasks * sizeof(uint32_t));
	g->work_sec = calloc(2 * tasks, sizeof(double));
	if (!g->order || !g->group_of || !g->work_sec)
		return -1;
	g->next = g->group_of + tasks;
	g->joined = g->next + tasks;
	g->near = g->joined + tasks;
	g->tie_sec = g->work_sec + tasks;
	for (uint32_t t = 0; t < tasks; t++) {
		g->order[t] = (lb_keyed_t){-model->work_sec[t], t};
		g->group_of[t] = t;
		g->next[t] = LB_NONE;
		g->work_sec[t] = model->work_sec[t];
	}
	return 0;
}

void lb_groups_free(lb_groups_t *g)
{
	if (!g)
		return;
	free(g->order);
	free(g->group_of);
	free(g->work_sec);
}

/* Lists the group's neighbours in near, with their ties in tie_sec. */
static uint32_t list_neighbours(lb_groups_t *g, uint32_t group)
{
	uint32_t count = 0;

	for (uint32_t t = group; t != LB_NONE; t = g->next[t]) {
		LB_EACH_TIE (pair, &g->model->pairs, t) {
			uint32_t other = g->group_of[pair->to];

			if (g->joined[other] != LB_NONE)
				other = g->joined[other];
			if (other == group)
				continue;
			if (g->tie_sec[other] == 0)
				g->near[count++] = other;
			g->tie_sec[other] += pair->cost_sec;
		}
	}
	return count;
}

/*
 * Light neighbours are preferred, which keeps groups compact. A group waits
 * for a later level rather than settle for a tie far weaker than its best.
 */
static void join_closest(lb_groups_t *g, uint32_t group, double max_work_sec)
{
	uint32_t count = list_neighbours(g, group), best = LB_NONE;
	double best_rating = 0, strongest_sec = 0;

	for (uint32_t i = 0; i < count; i++)
		strongest_sec = lb_max(strongest_sec, g->tie_sec[g->near[i]]);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t other = g->near[i];
		double work_sec = g->work_sec[group] + g->work_sec[other];
		double rating = g->tie_sec[other] / (work_sec + max_work_sec);

		if (work_sec <= max_work_sec &&
		    lb_same_allowed(g->model, group, other) &&
		    rating >= best_rating &&
		    g->tie_sec[other] >= strongest_sec / 4) {
			best_rating = rating;
			best = other;
		}
		g->tie_sec[other] = 0;
		g->whole = false;
	}
	if (best != LB_NONE) {
		g->joined[group] = g->joined[best] = best;
		g->work_sec[best] += g->work_sec[group];
	}
}

/* Renames the merged groups after their first tasks, and lists them. */
static void relist(lb_groups_t *g)
{
	const lb_model_t *model = g->model;
	uint32_t *first = g->near;

	for (uint32_t t = 0; t < model->task_count; t++) {
		if (g->joined[g->group_of[t]] != LB_NONE)
			g->group_of[t] = g->joined[g->group_of[t]];
		first[t] = LB_NONE;
		g->work_sec[t] = 0;
	}
	for (uint32_t t = model->task_count; t--;) {
		g->next[t] = first[g->group_of[t]];
		first[g->group_of[t]] = t;
	}
	for (uint32_t t = 0; t < model->task_count; t++) {
		g->group_of[t] = first[g->group_of[t]];
		g->work_sec[g->group_of[t]] += model->work_sec[t];
	}
	g->count = 0;
	for (uint32_t t = 0; t < model->task_count; t++)
		if (g->group_of[t] == t)
			g->order[g->count++] = (lb_keyed_t){-g->work_sec[t], t};
	lb_sort_keyed(g->order, g->count);
}

void lb_groups_merge(lb_groups_t *g, double max_work_sec)
{
	g->whole = true;
	for (uint32_t t = 0; t < g->model->task_count; t++)
		g->joined[t] = LB_NONE;
	for (uint32_t i = g->count; i--;)
		if (g->joined[g->order[i].index] == LB_NONE)
			join_closest(g, g->order[i].index, max_work_sec);
	relist(g);
}
