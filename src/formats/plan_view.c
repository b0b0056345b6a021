/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/plan_view.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

static lb_label_t name_or(const char *name, const char *prefix,
			  uint32_t position, int max_columns)
{
	char number[32];

	if (name && *name)
		return lb_label(name, max_columns);
	snprintf(number, sizeof(number), "%s%u", prefix, position);
	return lb_label(number, max_columns);
}

lb_label_t lb_view_node(const lb_instance_t *instance, uint32_t node,
			int max_columns)
{
	return name_or(lb_instance_node_name(instance, node), "node", node,
		       max_columns);
}

lb_label_t lb_view_task(const lb_instance_t *instance, uint32_t task,
			int max_columns)
{
	return name_or(lb_instance_task_name(instance, task), "",
		       instance->tasks.items[task].index, max_columns);
}

lb_label_t lb_view_summary(const lb_instance_t *instance, const lb_plan_t *plan)
{
	uint32_t nodes = instance->problem.node_count;
	char line[256], quality[96] = "proven optimal";

	if (!plan->optimal)
		snprintf(
			quality, sizeof(quality),
			"lower bound %s s (gap %.2f%%)",
			lb_view_time(plan, plan->lower_bound_sec).text,
			100 - 100 * lb_view_share(plan, plan->lower_bound_sec));
	snprintf(line, sizeof(line),
		 "%u task%s on %u node%s: makespan %s s, %s", plan->task_count,
		 plan->task_count == 1 ? "" : "s", nodes, nodes == 1 ? "" : "s",
		 lb_view_time(plan, plan->makespan_sec).text, quality);
	return lb_label(line, INT_MAX);
}

lb_number_text_t lb_view_time(const lb_plan_t *plan, double time_sec)
{
	double span_sec = plan->makespan_sec;
	lb_number_text_t time;

	if (span_sec < 0.1 || span_sec >= 1e9)
		snprintf(time.text, sizeof(time.text), "%.4g", time_sec);
	else
		snprintf(time.text, sizeof(time.text), "%.*f",
			 (int) fmax(0, fmin(4, 3 - floor(log10(span_sec)))),
			 time_sec);
	return time;
}

double lb_view_share(const lb_plan_t *plan, double time_sec)
{
	if (plan->makespan_sec <= 0)
		return 0;
	return fmin(1, time_sec / plan->makespan_sec);
}

double lb_view_tick_sec(double span_sec, int max_steps)
{
	double least_sec = span_sec / max_steps, decade_sec;

	if (least_sec < DBL_MIN)
		return 1;
	decade_sec = pow(10, floor(log10(least_sec)));
	if (decade_sec >= least_sec)
		return decade_sec;
	if (2 * decade_sec >= least_sec)
		return 2 * decade_sec;
	return (5 * decade_sec >= least_sec ? 5 : 10) * decade_sec;
}

size_t lb_view_lane_count(const lb_problem_t *problem)
{
	size_t lanes = 0;

	for (uint32_t i = 0; i < problem->node_count; i++)
		lanes += problem->nodes[i].slots;
	return lanes;
}
