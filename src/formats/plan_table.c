/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of tasks: all of them, or of many the ones that end last. */

#include <string.h>

#include "formats/plan_view.h"
#include "formats/plan_writers.h"

#define MAX_ROWS 64
#define LAST_ROWS 10
#define TASK_COLUMNS 26
#define NODE_COLUMNS 16

static uint32_t choose_tasks(const lb_plan_t *plan, uint32_t *rows)
{
	uint32_t count = 0;

	if (plan->task_count <= MAX_ROWS) {
		for (; count < plan->task_count; count++)
			rows[count] = count;
		return count;
	}
	for (uint32_t k = 0; k < plan->task_count; k++) {
		uint32_t at = count;

		for (; at && plan->tasks[rows[at - 1]].end_sec <
				     plan->tasks[k].end_sec;
		     at--)
			rows[at] = rows[at - 1];
		rows[at] = k;
		count += count < LAST_ROWS;
	}
	return count;
}

static void widen(int *columns, lb_label_t label)
{
	if (label.columns > *columns)
		*columns = label.columns;
}

static void write_cell(FILE *out, lb_label_t label, int columns)
{
	fprintf(out, "%s%*s", label.text, columns - label.columns, "");
}

void lb_plan_write_table(FILE *out, const lb_instance_t *instance,
			 const lb_plan_t *plan)
{
	uint32_t rows[MAX_ROWS] = {0};
	uint32_t count = choose_tasks(plan, rows);
	int task_columns = (int) strlen("TASK");
	int node_columns = (int) strlen("NODE");

	for (uint32_t r = 0; r < count; r++) {
		widen(&task_columns,
		      lb_view_task(instance, rows[r], TASK_COLUMNS));
		widen(&node_columns,
		      lb_view_node(instance, plan->tasks[rows[r]].node,
				   NODE_COLUMNS));
	}
	if (count < plan->task_count)
		fprintf(out,
			"The %u tasks that end last (--json and --svg have "
			"all %u):\n",
			count, plan->task_count);
	fprintf(out, "%-*s %9s %-*s %4s %9s %9s\n", task_columns, "TASK",
		"WORK", node_columns, "NODE", "LANE", "START", "END");
	for (uint32_t r = 0; r < count; r++) {
		const lb_placement_t *task = &plan->tasks[rows[r]];

		write_cell(out, lb_view_task(instance, rows[r], TASK_COLUMNS),
			   task_columns);
		fprintf(out, " %9.6g ", instance->problem.work_sec[rows[r]]);
		write_cell(out,
			   lb_view_node(instance, task->node, NODE_COLUMNS),
			   node_columns);
		fprintf(out, " %4u %9s %9s\n", task->lane,
			lb_view_time(plan, task->start_sec).text,
			lb_view_time(plan, task->end_sec).text);
	}
}
