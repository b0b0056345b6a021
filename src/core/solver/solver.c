/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes a first plan, has it improved, and writes out the best. */

#include "core/solver/solver.h"

#include <math.h>
#include <stdlib.h>

#include "core/solver/baselines/baselines.h"
#include "core/solver/validate.h"

#define BOUND_SHARE 0.2
#define BASELINE_BOUND_SHARE 0.02
#define POLISH_SHARE 0.15
#define POLISH_SWEEPS 16
/* A greedy start for pairs takes about this many sweeps, or else is poor. */
#define GREEDY_SWEEPS 100
#define GREEDY_SHARE 0.1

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

/* Lanes with several tasks each leave nothing idle for a polish to use. */
static bool is_crowded(const lb_model_t *model)
{
	return lb_has_several_per_lane(model) && !lb_is_quick(model);
}

/* Whether each node is ready before the work, spread evenly, would be done. */
static bool needs_all_nodes(const lb_model_t *model)
{
	double speed = 0, ready_sec = 0;

	for (uint32_t l = 0; l < model->lane_count; l++) {
		speed += model->lanes[l].speed;
		ready_sec = lb_max(ready_sec, model->lanes[l].ready_sec);
	}
	return ready_sec <= model->total_work_sec / speed;
}

/*
 * Short of time, the multilevel search does better to start from nothing.
 * But only a plan tells it which nodes are ready too late to use.
 */
static int start(lb_search_t *search, const lb_solve_options_t *options)
{
	const lb_model_t *model = &search->model;
	bool by_levels = options->algorithm == LB_ALGORITHM_LBHOA &&
			 lb_pair_ends(model) && is_crowded(model);

	lb_meter_stage(&search->meter,
		       !by_levels	   ? 1
		       : lb_is_wide(model) ? 0.3
					   : GREEDY_SHARE,
		       INFINITY);
	if (by_levels && !options->warm_node && lb_is_plain(model) &&
	    lb_search_sweeps(search) < GREEDY_SWEEPS && needs_all_nodes(model))
		return 0;
	search->is_refined = options->warm_node;
	return lb_greedy(search, options->warm_node);
}

/*
 * Reading the problem took sweep_sec. Writing the plan takes no longer, and a
 * polish a few times that, so the search must stop that much early.
 */
static int run_stages(lb_search_t *search, const lb_solve_options_t *options)
{
	lb_meter_t *meter = &search->meter;
	double start_sec = meter->read_sec, deadline_sec;
	double polish_share = is_crowded(&search->model) ? 0.02 : POLISH_SHARE;

	search->sweep_sec = lb_meter_now_sec(meter) - start_sec;
	deadline_sec = meter->deadline_sec - search->sweep_sec;
	meter->deadline_sec = deadline_sec;
	if (options->algorithm > LB_ALGORITHM_GREEDY)
		return run_baseline(search, options->algorithm);
	if (start(search, options))
		return -1;
	lb_meter_stage(meter, BOUND_SHARE, INFINITY);
	lb_raise_bound(search);
	if (options->algorithm == LB_ALGORITHM_GREEDY)
		return 0;
	meter->deadline_sec -= fmin(POLISH_SWEEPS * search->sweep_sec,
				    polish_share * options->budget_sec);
	lb_meter_stage(meter, 1, INFINITY);
	if (search->best_sec == INFINITY ? lb_multilevel(search)
					 : lb_improve(search))
		return -1;
	meter->max_ticks = INFINITY;
	meter->deadline_sec =
		lb_is_quick(&search->model) ? INFINITY : deadline_sec;
	if (lb_meter_now_sec(meter) + search->sweep_sec >= meter->deadline_sec)
		return 0;
	return lb_polish(search);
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
