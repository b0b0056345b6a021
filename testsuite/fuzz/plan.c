/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The inputs of `lbhoa plan` and `lbhoa sbatch`, as far as a plan. */

#include "cli/sbatch/script.h"
#include "formats/comm/comm.h"
#include "formats/plan_writers.h"
#include "formats/work_file.h"
#include "fuzz.h"

/* Larger problems would only slow the fuzzer. */
#define MAX_SOLVED 64
#define STEPS 200

static void solve(const lb_instance_t *instance)
{
	const lb_problem_t *problem = &instance->problem;
	lb_solve_options_t options = {.max_steps = STEPS,
				      .memory_bytes = 1 << 16,
				      .warm_node = instance->planned.items};
	lb_error_t err = {""};
	lb_plan_t *plan = lb_solve(problem, &options, &err);

	if (!plan) {
		fuzz_refused(&err);
		return;
	}
	assert(isfinite(plan->makespan_sec));
	assert(plan->lower_bound_sec <= plan->makespan_sec);
	for (uint32_t t = 0; t < problem->task_count; t++) {
		const lb_placement_t *task = &plan->tasks[t];

		assert(task->node < problem->node_count);
		assert(task->lane < problem->nodes[task->node].slots);
		assert(task->end_sec <= plan->makespan_sec);
	}
	lb_plan_write_json(fuzz_sink, instance, plan, "lbhoa", 0);
	lb_plan_write_table(fuzz_sink, instance, plan);
	lb_plan_write_gantt(fuzz_sink, instance, plan, 80);
	lb_plan_write_svg(fuzz_sink, instance, plan, &err);
	lb_plan_free(plan);
}

/* JSON, then the value of --speeds. */
void fuzz_instance(fuzz_input_t *input)
{
	lb_instance_t instance = {0};
	lb_error_t err = {""};

	if ((input->second &&
	     lb_instance_read_speeds(&instance,
				     strsep(&(char *){input->second}, "\n"),
				     &err)) ||
	    lb_instance_read_json(&instance, input->text, &err) ||
	    lb_instance_finish(&instance, &err))
		fuzz_refused(&err);
	else if (instance.slot_count <= MAX_SOLVED &&
		 instance.tasks.count <= MAX_SOLVED)
		solve(&instance);
	lb_instance_clear(&instance);
}

static void read_comm(const char *text, lb_tasks_t *tasks)
{
	lb_error_t err = {""};
	const lb_pair_t *pairs;
	lb_comm_t comm;

	lb_comm_is_in_table(text);
	if (lb_comm_parse(text, lb_comm_form("-", text), tasks, &comm, &err)) {
		fuzz_refused(&err);
		return;
	}
	pairs = comm.pairs.items;
	for (size_t p = 0; p < comm.pairs.count; p++) {
		assert(pairs[p].a < pairs[p].b);
		assert(lb_tasks_find(tasks, pairs[p].a));
		assert(lb_tasks_find(tasks, pairs[p].b));
		assert(isfinite(pairs[p].cost_sec) && pairs[p].cost_sec > 0);
	}
	free(comm.pairs.items);
}

/* A work file and then a comm file; or either alone. */
void fuzz_tables(fuzz_input_t *input)
{
	lb_tasks_t tasks = {0};
	lb_error_t err = {""};

	if (lb_work_parse(input->text, &tasks, &err)) {
		fuzz_refused(&err);
		lb_tasks_clear(&tasks);
	}
	for (size_t t = 0; t < tasks.count; t++) {
		const lb_task_t *task = &tasks.items[t];

		assert(task->work >= 0 && task->work <= LB_MAX_VALUE);
		assert(!t || task[-1].index < task->index);
	}
	if (!input->second)
		lb_tasks_clear(&tasks);
	read_comm(input->second ? input->second : input->text, &tasks);
	lb_tasks_clear(&tasks);
}

static void read_array(const char *spec)
{
	lb_tasks_t tasks = {0}, again = {0};
	lb_error_t err = {""};

	if (lb_tasks_parse_array(spec, &tasks, &err)) {
		fuzz_refused(&err);
	} else if (tasks.count <= MAX_SOLVED) {
		char *text = lb_tasks_format_array(&tasks);

		assert(!lb_tasks_parse_array(text, &again, NULL));
		assert(again.count == tasks.count);
		for (size_t t = 0; t < tasks.count; t++)
			assert(again.items[t].index == tasks.items[t].index);
		free(text);
	}
	lb_tasks_clear(&again);
	lb_tasks_clear(&tasks);
}

void fuzz_script(fuzz_input_t *input)
{
	char *words[] = {(char *) fuzz_file(input->data, input->len), NULL};
	lb_request_t request = {
		.script = words, .work_path = "work", .comm_path = "comm"};
	lb_error_t err = {""};
	lb_script_t script;

	if (lb_script_load(&request, &script, &err)) {
		fuzz_refused(&err);
	} else {
		assert(script.hints_offset <= script.text.len);
		lb_script_drop_hints(&script, &request);
		if (script.options.array)
			read_array(script.options.array);
	}
	lb_script_clear(&script);
}
