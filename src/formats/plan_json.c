/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/plan_writers.h"
#include "formats/text.h"

static double node_of(const lb_placement_t *task)
{
	return task->node;
}

static double lane_of(const lb_placement_t *task)
{
	return task->lane;
}

static double start_of(const lb_placement_t *task)
{
	return task->start_sec;
}

static double end_of(const lb_placement_t *task)
{
	return task->end_sec;
}

static void write_list(FILE *out, const char *key, const lb_plan_t *plan,
		       double (*value_of)(const lb_placement_t *))
{
	fprintf(out, ",\n \"%s\": [", key);
	for (uint32_t k = 0; k < plan->task_count; k++)
		fprintf(out, "%s%s", k ? ", " : "",
			lb_number_text(value_of(&plan->tasks[k])).text);
	fputc(']', out);
}

void lb_plan_write_json(FILE *out, const lb_plan_t *plan, const char *algorithm,
			double solve_sec)
{
	fprintf(out,
		"{\"version\": 1, \"makespan\": %s, \"lower_bound\": %s, "
		"\"optimal\": %s",
		lb_number_text(plan->makespan_sec).text,
		lb_number_text(plan->lower_bound_sec).text,
		plan->optimal ? "true" : "false");
	fprintf(out, ",\n \"algorithm\": \"%s\", \"seconds\": %.9f", algorithm,
		solve_sec);
	write_list(out, "assignment", plan, node_of);
	write_list(out, "lane", plan, lane_of);
	write_list(out, "start", plan, start_of);
	write_list(out, "end", plan, end_of);
	fputs("}\n", out);
}
