/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the stages of the search in turn, and writes out the best plan. */

#include "core/solver/solver.h"

#include <math.h>
#include <stdlib.h>

#include "core/solver/baselines/baselines.h"
#include "core/solver/validate.h"

/* Exact search seldom ends above this many tasks, so it gets less time. */
#define SMALL_TASKS 40
#define BOUND_SHARE 0.2
#define BASELINE_BOUND_SHARE 0.02
#define POLISH_SHARE 0.15
#define POLISH_SWEEPS 16

typedef struct {
	int (*run)(lb_search_t *search);
	double small_share, large_share; /* of the budget that is left */
	double ticks_per_task;
} stage_t;

/*
 * Which method suits a problem is not known beforehand, so they take turns,
 * briefly at first.
 */
static const stage_t stages[] = {
	{lb_anneal, 0.15, 0.02, 4e3},	     {lb_best_first, 0.25, 0.02, 1e4},
	{lb_anneal, 0.3, 0.03, 3e4},	     {lb_cover, 0.4, 0.03, 5e5},
	{lb_best_first, 0.3, 0.02, 1e5},     {lb_anneal, 0.3, 0.3, 1e5},
	{lb_cover, 0.5, 0.05, 1e7},	     {lb_anneal, 0.3, 0.95, 1e7},
	{lb_best_first, 0.9, 0.2, INFINITY}, {lb_anneal, 1, 1, 1e7},
};

static int improve(lb_search_t *search)
{
	uint32_t tasks = search->model.task_count;

	for (size_t i = 0; i < sizeof(stages) / sizeof(*stages); i++) {
		const stage_t *stage = &stages[i];

		if (lb_search_proven(search) || lb_meter_spent(&search->meter))
			break;
		lb_meter_stage(&search->meter,
			       tasks <= SMALL_TASKS ? stage->small_share
						    : stage->large_share,
			       stage->ticks_per_task * tasks);
		/* A stage takes about a sweep to set up and put away. */
		if (search->meter.stage.stop_sec -
			    search->meter.stage.start_sec <
		    search->sweep_sec)
			continue;
		if (stage->run(search))
			return -1;
	}
	return 0;
}

static int run_baseline(lb_search_t *search, lb_algorithm_t algorithm)
{
	static int (*const baselines[])(lb_search_t *) = {
		[LB_ALGORITHM_PAPER] = lb_paper,
		[LB_ALGORITHM_LPT] = lb_lpt,
		[LB_ALGORITHM_MIN_MIN] = lb_min_min,
		[LB_ALGORITHM_WLCA] = lb_wlca,
		[LB_ALGORITHM_LTGA] = lb_ltga};

	lb_meter_stage(&search->meter, 1 - BASELINE_BOUND_SHARE, INFINITY);
	if (baselines[algorithm](search))
		return -1;
	lb_meter_stage(&search->meter, 1, INFINITY);
	lb_raise_bound(search);
	return 0;
}

/*
 * Reading the problem took sweep_sec. Writing the plan takes no longer, and a
 * polish a few times that, so the search must stop that much early.
 */
static int run_stages(lb_search_t *search, const lb_solve_options_t *options)
{
	lb_meter_t *meter = &search->meter;
	double start_sec = meter->read_sec, deadline_sec;

	search->sweep_sec = lb_meter_now_sec(meter) - start_sec;
	deadline_sec = meter->deadline_sec - search->sweep_sec;
	meter->deadline_sec = deadline_sec;
	if (options->algorithm > LB_ALGORITHM_GREEDY)
		return run_baseline(search, options->algorithm);
	if (lb_greedy(search, options->warm_node))
		return -1;
	lb_meter_stage(meter, BOUND_SHARE, INFINITY);
	lb_raise_bound(search);
	if (options->algorithm == LB_ALGORITHM_GREEDY)
		return 0;
	meter->deadline_sec -= fmin(POLISH_SWEEPS * search->sweep_sec,
				    POLISH_SHARE * options->budget_sec);
	if (improve(search))
		return -1;
	meter->max_ticks = INFINITY;
	meter->deadline_sec =
		lb_is_quick(&search->model) ? INFINITY : deadline_sec;
	return lb_meter_late(meter) ? 0 : lb_polish(search);
}

/* Times the tasks, longest first on each lane. */
static int write_plan(lb_search_t *search, lb_plan_t *plan)
{
	const lb_model_t *model = &search->model;
	lb_keyed_t *order = malloc(model->task_count * sizeof(*order));

	if (!order)
		return -1;
	for (uint32_t t = 0; t < model->task_count; t++) {
		uint32_t lane = search->best_lane[t];

		order[t] = (lb_keyed_t){
			-lb_duration_sec(model, search->best_lane, t), t};
		search->end_sec[lane] = model->lanes[lane].ready_sec;
	}
	/* Without ties, the order of work is already right on every lane. */
	if (lb_tie_total(model))
		lb_sort_keyed(order, model->task_count);
	for (uint32_t i = 0; i < model->task_count; i++) {
		uint32_t task = order[i].index, lane = search->best_lane[task];
		double start_sec = search->end_sec[lane];
		double end_sec = start_sec - order[i].key;

		plan->tasks[model->task_id[task]] = (lb_placement_t){
			model->lanes[lane].node, model->lanes[lane].slot,
			start_sec, end_sec};
		search->end_sec[lane] = end_sec;
		plan->makespan_sec = lb_max(plan->makespan_sec, end_sec);
	}
	free(order);
	plan->optimal = lb_search_proven(search);
	plan->lower_bound_sec =
		plan->optimal ? plan->makespan_sec : search->bound_sec;
	return 0;
}

lb_plan_t *lb_solve(const lb_problem_t *problem,
		    const lb_solve_options_t *options, lb_error_t *err)
{
	lb_search_t search = {0};
	lb_plan_t *plan;

	lb_meter_init(&search.meter, options);
	if (lb_validate(problem, options, err))
		return NULL;
	plan = calloc(1, sizeof(*plan) +
				 problem->task_count * sizeof(lb_placement_t));
	if (plan && !problem->task_count) {
		plan->optimal = true;
	} else if (!plan || lb_search_init(&search, problem, options) ||
		   run_stages(&search, options) || write_plan(&search, plan)) {
		lb_fail(err, "out of memory planning %u tasks on %u nodes",
			problem->task_count, problem->node_count);
		free(plan);
		plan = NULL;
	} else {
		plan->task_count = problem->task_count;
	}
	lb_search_free(&search);
	return plan;
}

void lb_plan_free(lb_plan_t *plan)
{
	free(plan);
}
