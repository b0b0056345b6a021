/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the stages of the search in turn, and writes out the best plan. */

#include "core/solver/solver.h"

#include <math.h>
#include <stdlib.h>

#include "core/solver/search.h"
#include "core/solver/validate.h"

static int improve(lb_search_t *search)
{
	if (lb_search_proven(search))
		return 0;
	lb_meter_stage(&search->meter, 1, 1e5 * search->model.task_count * 100);
	return lb_anneal(search);
}

static int run_stages(lb_search_t *search, const lb_solve_options_t *options)
{
	if (lb_greedy(search, options->warm_node))
		return -1;
	lb_meter_stage(&search->meter, 0.2, INFINITY);
	lb_raise_bound(search);
	if (options->algorithm == LB_ALGORITHM_GREEDY)
		return 0;
	return improve(search);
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
