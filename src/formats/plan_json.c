/* SPDX-License-Identifier: GPL-2.0-or-later */

#include <json.h>
#include <limits.h>

#include "formats/label.h"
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

static void write_name(FILE *out, const char *name)
{
	json_object *text =
		name ? json_object_new_string(lb_label(name, INT_MAX).text)
		     : NULL;

	fputs(json_object_to_json_string_ext(text,
					     JSON_C_TO_STRING_NOSLASHESCAPE),
	      out);
	json_object_put(text);
}

/* Which task each position is, since a table need not be in that order. */
static void write_labels(FILE *out, const lb_tasks_t *tasks)
{
	bool has_names = false;

	fputs(",\n \"index\": [", out);
	for (size_t k = 0; k < tasks->count; k++) {
		fprintf(out, "%s%u", k ? ", " : "", tasks->items[k].index);
		has_names |= tasks->items[k].name != NULL;
	}
	fputc(']', out);
	if (!has_names)
		return;
	fputs(",\n \"name\": [", out);
	for (size_t k = 0; k < tasks->count; k++) {
		fputs(k ? ", " : "", out);
		write_name(out, tasks->items[k].name);
	}
	fputc(']', out);
}

void lb_plan_write_json(FILE *out, const lb_instance_t *instance,
			const lb_plan_t *plan, const char *algorithm,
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
	if (!instance->has_json_tasks)
		write_labels(out, &instance->tasks);
	fputs("}\n", out);
}
