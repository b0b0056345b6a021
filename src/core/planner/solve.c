/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts a draft to the solver, starting from the array's last plan. */

#include <math.h>

#include "core/planner/posed.h"

#define FIRST_PLAN_SEC 0.030
/* Up to this many tasks, a few milliseconds may well find the optimum. */
#define FEW_TASKS 100
#define FEW_TASKS_SEC 0.004
#define LEAST_REPAIR_SEC 0.0005
#define REVIEW_SEC_PER_TASK 1e-5
#define MOST_REVIEW_SEC 0.015

double lb_plan_budget_sec(uint32_t pending_count, lb_occasion_t occasion)
{
	if (occasion == LB_PLAN_FIRST)
		return FIRST_PLAN_SEC;
	if (pending_count <= FEW_TASKS)
		return FEW_TASKS_SEC;
	if (occasion == LB_PLAN_REPAIR)
		return fmax(FEW_TASKS_SEC * FEW_TASKS / pending_count,
			    LEAST_REPAIR_SEC);
	return fmin(fmax(REVIEW_SEC_PER_TASK * pending_count, FEW_TASKS_SEC),
		    MOST_REVIEW_SEC);
}

void lb_draft_place(lb_draft_t *draft, uint32_t t, lb_placement_t placed)
{
	lb_site_t *site = &draft->sites[placed.node];

	draft->placed[t] = placed;
	draft->array->tasks[draft->pending[t]].planned_node = site->node;
	site->task_count++;
}

static int _solve(lb_draft_t *draft, const lb_posed_t *posed, lb_error_t *err)
{
	lb_solve_options_t options = draft->request->solve;
	lb_plan_t *plan;

	options.warm_node = posed->warm;
	if (!(plan = lb_solve(&posed->problem, &options, err)))
		return -1;
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		lb_placement_t placed = plan->tasks[t];

		placed.node = posed->site_of[placed.node];
		lb_draft_place(draft, t, placed);
	}
	draft->makespan_sec = fmax(draft->makespan_sec, plan->makespan_sec);
	if (plan->lower_bound_sec > 0)
		draft->gap =
			fmax(plan->makespan_sec / plan->lower_bound_sec - 1, 0);
	lb_plan_free(plan);
	return 0;
}

int lb_draft_solve(lb_draft_t *draft, lb_error_t *err)
{
	lb_posed_t posed = {0};
	int rc = 0;

	draft->makespan_sec = draft->running_end_sec;
	draft->gap = NAN;
	for (uint32_t t = 0; t < draft->pending_count; t++)
		draft->placed[t].node = LB_NO_NODE;
	if (lb_pose(draft, &posed))
		rc = lb_fail(err, "out of memory");
	else if (posed.usable_count)
		rc = _solve(draft, &posed, err);
	lb_posed_clear(&posed);
	return rc;
}
