/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts a draft to the solver, starting from the array's last plan. */

#include <math.h>

#include "core/planner/posed.h"

/* Up to this many tasks, a few milliseconds may well find the optimum. */
#define FEW_TASKS 100
#define MOST_REPLAN_SEC 0.004
#define LEAST_REPLAN_SEC 0.0006
#define REPLAN_SEC_PER_TASK (LEAST_REPLAN_SEC / 1000)

double lb_replan_budget_sec(uint32_t pending_count)
{
	double few_sec = MOST_REPLAN_SEC * FEW_TASKS / fmax(pending_count, 1);
	double many_sec = REPLAN_SEC_PER_TASK * pending_count;

	return fmin(fmax(fmax(few_sec, many_sec), LEAST_REPLAN_SEC),
		    MOST_REPLAN_SEC);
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
	lb_plan_free(plan);
	return 0;
}

int lb_draft_solve(lb_draft_t *draft, lb_error_t *err)
{
	lb_posed_t posed = {0};
	int rc = 0;

	draft->makespan_sec = draft->running_end_sec;
	for (uint32_t t = 0; t < draft->pending_count; t++)
		draft->placed[t].node = LB_NO_NODE;
	if (lb_pose(draft, &posed))
		rc = lb_fail(err, "out of memory");
	else if (posed.usable_count)
		rc = _solve(draft, &posed, err);
	lb_posed_clear(&posed);
	return rc;
}
