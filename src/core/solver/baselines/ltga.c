/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * LTGA, a genetic algorithm whose fitness goes through a linear transformation.
 * The LBHOA paper gives only that name, so the rest is the textbook's: a gene
 * is a task's lane; parents are drawn by roulette; uniform crossover; about one
 * mutation for each child; the best plan always survives. It starts from LPT's
 * plan and random ones, and sees the true makespan, ties included.
 */

#include <stdlib.h>
#include <string.h>

#include "core/solver/baselines/baselines.h"
#include "core/solver/random.h"

#define MAX_POPULATION 48
#define MIN_POPULATION 4
#define CROSSOVER_PERCENT 80
/* The best plan is this many times as likely a parent as the mean one. */
#define BEST_OVER_MEAN 2.0
/* Generations without a gain. This ends a search that has no budget. */
#define PATIENCE 20000

typedef struct {
	lb_search_t *search;
	uint32_t size;
	uint32_t *parents, *children;
	double fitness[MAX_POPULATION], wheel[MAX_POPULATION];
} ltga_t;

static uint32_t *member(const ltga_t *g, uint32_t *generation, uint32_t index)
{
	return generation + (size_t) index * g->search->model.task_count;
}

static void mutate(ltga_t *g, uint32_t *genes, uint32_t task)
{
	const lb_model_t *model = &g->search->model;
	uint32_t lane = lb_random_below(&g->search->random, model->lane_count);

	if (lb_may_use(model, task, model->lanes[lane].node))
		genes[task] = lane;
}

/* Lines the fitnesses up so that their mean stays and none is below 0. */
static void make_wheel(ltga_t *g)
{
	double mean = 0, best = 0, worst = INFINITY, slope = 0, sum = 0;

	for (uint32_t i = 0; i < g->size; i++) {
		mean += g->fitness[i] / g->size;
		best = lb_max(best, g->fitness[i]);
		worst = lb_min(worst, g->fitness[i]);
	}
	if (worst < mean && mean < best)
		slope = lb_min((BEST_OVER_MEAN - 1) / (best - mean),
			       1 / (mean - worst));
	for (uint32_t i = 0; i < g->size; i++)
		g->wheel[i] = sum += 1 + slope * (g->fitness[i] - mean);
}

static const uint32_t *spin(ltga_t *g)
{
	double at = g->wheel[g->size - 1] * lb_random_share(&g->search->random);
	uint32_t i = 0;

	while (i + 1 < g->size && g->wheel[i] <= at)
		i++;
	return member(g, g->parents, i);
}

static void breed(ltga_t *g, uint32_t *child)
{
	uint64_t *random = &g->search->random;
	uint32_t tasks = g->search->model.task_count;
	const uint32_t *mother = spin(g), *father = mother;

	if (lb_random_below(random, 100) < CROSSOVER_PERCENT)
		father = spin(g);
	for (uint32_t t = 0; t < tasks; t++) {
		child[t] = lb_random_below(random, 2) ? mother[t] : father[t];
		if (!lb_random_below(random, tasks))
			mutate(g, child, t);
	}
}

/* Makes the next generation. Returns false when the budget is spent. */
static bool renew(ltga_t *g, bool first)
{
	lb_search_t *search = g->search;
	const lb_model_t *model = &search->model;
	uint32_t *parents = g->parents;

	for (uint32_t i = 0; i < g->size; i++) {
		uint32_t *child = member(g, g->children, i);
		double sec;

		if (!lb_meter_spend(&search->meter,
				    4 * model->task_count +
					    lb_tie_total(model)))
			return false;
		if (first || !i)
			memcpy(child, search->best_lane,
			       model->task_count * sizeof(*child));
		else
			breed(g, child);
		for (uint32_t t = 0; first && i && t < model->task_count; t++)
			mutate(g, child, t);
		sec = lb_search_cost_sec(search, child);
		/* An equal plan is taken too, so that it can drift. */
		if (sec <= search->best_sec)
			lb_search_adopt(search, child, sec);
		g->fitness[i] = 1 / sec;
	}
	g->parents = g->children;
	g->children = parents;
	make_wheel(g);
	return true;
}

int lb_ltga(lb_search_t *search)
{
	size_t tasks = search->model.task_count;
	size_t room = search->memory_bytes / (2 * tasks * sizeof(uint32_t));
	ltga_t g = {.search = search,
		    .size = (uint32_t) lb_max(MIN_POPULATION,
					      lb_min(MAX_POPULATION, room))};
	uint32_t *genes = calloc(2 * tasks * g.size, sizeof(*genes));
	double best_sec = INFINITY;

	if (!genes)
		return -1;
	g.parents = genes;
	g.children = genes + tasks * g.size;
	lb_lpt(search);
	for (int idle = 0; idle < PATIENCE && search->best_sec > 0 &&
			   renew(&g, best_sec == INFINITY);
	     idle++) {
		if (search->best_sec < best_sec)
			idle = 0;
		best_sec = search->best_sec;
	}
	free(genes);
	return 0;
}
