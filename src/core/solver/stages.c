/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which method suits a problem is not known beforehand, so they take turns,
 * briefly at first. A method that does not apply returns at once.
 */

#include "core/solver/search.h"

/* Exact search seldom ends above this many tasks, so it gets less time. */
#define FEW_TASKS 40

typedef struct {
	int (*run)(lb_search_t *search);
	double share; /* of the budget that is left */
	double max_ticks_per_task;
	double min_sweeps; /* with less, the stage is left out */
} stage_t;

static const stage_t few_tasks[] = {{lb_refill, 0.1, 2e3, 0},
				    {lb_anneal, 0.15, 4e3, 0},
				    {lb_best_first, 0.2, 1e4, 0},
				    {lb_refill, 0.3, 3e4, 0},
				    {lb_multilevel, 0.3, 5e4, 0},
				    {lb_anneal, 0.1, 2e4, 0},
				    {lb_cover, 0.4, 5e5, 0},
				    {lb_best_first, 0.3, 1e5, 0},
				    {lb_refill, 0.3, 1e5, 0},
				    {lb_multilevel, 0.3, 2e5, 0},
				    {lb_anneal, 0.15, 1e5, 0},
				    {lb_pair_bound, 0.3, 1e6, 0},
				    {lb_cover, 0.5, 1e7, 0},
				    {lb_refill, 0.2, 1e7, 0},
				    {lb_multilevel, 0.2, 1e7, 0},
				    {lb_anneal, 0.1, 1e7, 0},
				    {lb_best_first, 0.9, INFINITY, 0},
				    {lb_anneal, 1, 1e7, 0},
				    {0}};

static const stage_t no_pairs[] = {{lb_refill, 0.3, 3e4, 50},
				   {lb_best_first, 0.03, 1e4, 50},
				   {lb_cover, 0.15, 5e5, 50},
				   {lb_refill, 0.6, 1e7, 50},
				   {lb_cover, 0.4, 1e7, 50},
				   {lb_anneal, 0.2, 1e7, 200},
				   {lb_best_first, 0.2, INFINITY, 50},
				   {lb_refill, 1, 1e7, 0},
				   {0}};

static const stage_t narrow_nodes[] = {{lb_multilevel, 0.03, 3e4, 1000},
				       {lb_best_first, 0.02, 1e5, 500},
				       {lb_cover, 0.03, 1e7, 500},
				       {lb_pair_bound, 0.15, 1e6, 300},
				       {lb_multilevel, 1, 2e7, 0},
				       {lb_cover, 0.5, 1e8, 500},
				       {lb_best_first, 0.5, INFINITY, 500},
				       {lb_multilevel, 1, 1e9, 500},
				       {0}};

/* The multilevel search chooses nodes, and annealing then settles the lanes. */
static const stage_t wide_nodes[] = {
	{lb_anneal, 0.02, 4e3, 20},	{lb_best_first, 0.02, 1e5, 500},
	{lb_pair_bound, 0.1, 1e6, 300}, {lb_multilevel, 0.6, 1e7, 10},
	{lb_anneal, 0.95, 1e7, 0},	{lb_best_first, 0.2, INFINITY, 500},
	{lb_anneal, 1, 1e7, 0},		{0}};

static const stage_t *choose_stages(const lb_model_t *model)
{
	if (model->task_count <= FEW_TASKS)
		return few_tasks;
	if (!lb_pair_ends(model))
		return no_pairs;
	return lb_is_wide(model) ? wide_nodes : narrow_nodes;
}

int lb_improve(lb_search_t *search)
{
	lb_meter_t *meter = &search->meter;

	for (const stage_t *stage = choose_stages(&search->model);
	     stage->run && !lb_search_proven(search) && !lb_meter_spent(meter);
	     stage++) {
		lb_meter_stage(meter, stage->share,
			       stage->max_ticks_per_task *
				       search->model.task_count);
		/* A stage takes about half a sweep to set up and put away. */
		if (lb_search_sweeps(search) >= stage->min_sweeps &&
		    meter->stage.stop_sec - meter->stage.start_sec >=
			    search->sweep_sec / 2 &&
		    stage->run(search))
			return -1;
	}
	return 0;
}
