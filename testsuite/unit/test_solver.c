/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The solver's contract, by example. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/solver/solver.h"
#include "suite.h"

static const lb_node_t three_nodes[] = {
	{1, 1, NULL}, {1, 1, NULL}, {1, 1, NULL}};
static const lb_solve_options_t unlimited = {0};

static lb_plan_t *solve(const lb_problem_t *problem,
			const lb_solve_options_t *options)
{
	lb_error_t err = {""};
	lb_plan_t *plan = lb_solve(problem, options, &err);

	ck_assert_msg(plan, "%s", err.text);
	return plan;
}

static void expect_optimum(const lb_problem_t *problem,
			   const lb_solve_options_t *options, double sec)
{
	lb_plan_t *plan = solve(problem, options);

	ck_assert_double_eq_tol(plan->makespan_sec, sec, 1e-9);
	ck_assert_double_eq(plan->lower_bound_sec, plan->makespan_sec);
	ck_assert(plan->optimal);
	lb_plan_free(plan);
}

static void expect_error(const lb_problem_t *problem,
			 const lb_solve_options_t *options, const char *text)
{
	lb_error_t err = {""};

	ck_assert_ptr_null(lb_solve(problem, options, &err));
	ck_assert_msg(strstr(err.text, text), "no '%s' in '%s'", text,
		      err.text);
}

/* The paper's own estimate gives 4 here. */
START_TEST(test_three_tasks_all_paired)
{
	const double work_sec[] = {1, 1, 1};
	const lb_pair_t pairs[] = {{0, 1, 1}, {0, 2, 1}, {1, 2, 1}};
	lb_problem_t p = {.nodes = three_nodes,
			  .node_count = 2,
			  .work_sec = work_sec,
			  .task_count = 3,
			  .pairs = pairs,
			  .pair_count = 3};

	expect_optimum(&p, &unlimited, 3);
}
END_TEST

START_TEST(test_nothing_to_do)
{
	const double work_sec[] = {0, 0, 0};
	lb_problem_t p = {0};

	expect_optimum(&p, &unlimited, 0);
	p = (lb_problem_t){.nodes = three_nodes,
			   .node_count = 2,
			   .work_sec = work_sec,
			   .task_count = 3};
	expect_optimum(&p, &unlimited, 0);
	lb_plan_free(NULL);
}
END_TEST

START_TEST(test_bad_numbers)
{
	const double bad[] = {NAN, INFINITY, -INFINITY, -1};
	double ready_sec[] = {0, 0}, work_sec[] = {1, 1};
	lb_node_t node = {1, 2, ready_sec};
	lb_pair_t pair = {0, 1, 1};
	lb_anchor_t anchor = {0, 0, 1};
	lb_problem_t p = {.nodes = &node,
			  .node_count = 1,
			  .work_sec = work_sec,
			  .task_count = 2,
			  .pairs = &pair,
			  .pair_count = 1,
			  .anchors = &anchor,
			  .anchor_count = 1};
	const struct {
		double *field;
		const char *text;
	} fields[] = {
		{&node.speed, "node 0: speed"},
		{&ready_sec[1], "node 0: ready"},
		{&work_sec[1], "task 1: work"},
		{&pair.cost_sec, "pair 0: cost"},
		{&anchor.cost_sec, "anchor 0: cost"},
		{&p.setup_sec, "setup"},
	};

	for (size_t f = 0; f < COUNT(fields); f++) {
		for (size_t i = 0; i < COUNT(bad); i++) {
			*fields[f].field = bad[i];
			expect_error(&p, &unlimited, fields[f].text);
		}
		*fields[f].field = 1e308;
		expect_error(&p, &unlimited, "overflow");
		*fields[f].field = 1;
	}
	node.speed = 0;
	expect_error(&p, &unlimited, "above 0");
	node.speed = 1e-300;
	expect_error(&p, &unlimited, "overflow");
	node.speed = 1e-320;
	expect_error(&p, &unlimited, "too small");
}
END_TEST

START_TEST(test_bad_counts_and_indices)
{
	const double work_sec[] = {1, 1};
	uint32_t warm[] = {0, LB_NO_NODE};
	lb_solve_options_t options = {.warm_node = warm};
	lb_node_t node = {1, 1, NULL};
	lb_pair_t pair = {0, 1, 1};
	lb_anchor_t anchor = {0, 0, 1};
	lb_problem_t p = {.nodes = &node,
			  .node_count = 1,
			  .work_sec = work_sec,
			  .task_count = 2,
			  .pairs = &pair,
			  .pair_count = 1,
			  .anchors = &anchor,
			  .anchor_count = 1};
	const struct {
		uint32_t *field, value;
		const char *text;
	} fields[] = {
		{&node.slots, 0, "node 0: slots"},
		{&pair.a, 2, "below 2"},
		{&pair.b, 2, "below 2"},
		{&pair.b, 0, "task 0 twice"},
		{&anchor.task, 2, "anchor 0: task 2"},
		{&anchor.node, 1, "anchor 0: node 1"},
		{&warm[1], 1, "task 1: warm"},
		{&p.node_count, 0, "no nodes"},
		{&p.node_count, LB_MAX_NODES + 1, "nodes: the limit"},
		{&p.task_count, LB_MAX_TASKS + 1, "tasks: the limit"},
	};

	for (size_t f = 0; f < COUNT(fields); f++) {
		uint32_t good = *fields[f].field;

		*fields[f].field = fields[f].value;
		expect_error(&p, &options, fields[f].text);
		*fields[f].field = good;
	}
	expect_optimum(&p, &options, 2);
	p.anchor_count = LB_MAX_PAIRS + 1;
	expect_error(&p, &options, "anchors: the limit");
	p.pair_count = LB_MAX_PAIRS + 1;
	expect_error(&p, &options, "pairs: the limit");
}
END_TEST

/* Kept whole, these lanes would take tens of gigabytes. */
START_TEST(test_huge_slots)
{
	static lb_node_t nodes[20000];
	static double work_sec[40000];
	const lb_anchor_t anchors[] = {{0, 1, 100}, {1, 1, 100}};
	lb_problem_t p = {.nodes = nodes,
			  .node_count = COUNT(nodes),
			  .work_sec = work_sec,
			  .task_count = COUNT(work_sec),
			  .anchors = anchors,
			  .anchor_count = 2};

	for (size_t i = 0; i < COUNT(nodes); i++)
		nodes[i] = (lb_node_t){i < 2 ? 1 : 2, UINT32_MAX, NULL};
	for (size_t t = 0; t < COUNT(work_sec); t++)
		work_sec[t] = 8;
	expect_optimum(&p, &unlimited, 8);
	p.anchor_count = 0;
	expect_optimum(&p, &unlimited, 4);
}
END_TEST

/* The greedy start picks the lanes that a look at every lane would. */
START_TEST(test_greedy_ends_each_task_first)
{
	unsigned short seed[3] = {1, 2, (unsigned short) _i};
	lb_solve_options_t options = {.algorithm = LB_ALGORITHM_GREEDY};
	double end_sec[37][3], work_sec[600];
	lb_node_t nodes[COUNT(end_sec)];
	lb_problem_t p = {.nodes = nodes,
			  .node_count = COUNT(nodes),
			  .work_sec = work_sec,
			  .task_count = COUNT(work_sec)};
	lb_plan_t *plan;

	for (size_t i = 0; i < COUNT(nodes); i++) {
		nodes[i] =
			(lb_node_t){0.2 + erand48(seed), 1 + i % 3, end_sec[i]};
		for (size_t s = 0; s < 3; s++)
			end_sec[i][s] = 200 * erand48(seed);
	}
	for (size_t t = 0; t < COUNT(work_sec); t++)
		work_sec[t] =
			t ? work_sec[t - 1] * (1 - erand48(seed) / 50) : 100;
	plan = solve(&p, &options);
	for (size_t t = 0; t < COUNT(work_sec); t++) {
		double best_sec = INFINITY;

		for (size_t i = 0; i < COUNT(nodes); i++)
			for (size_t s = 0; s < nodes[i].slots; s++)
				best_sec = fmin(best_sec,
						end_sec[i][s] +
							work_sec[t] /
								nodes[i].speed);
		ck_assert_double_eq_tol(plan->tasks[t].end_sec, best_sec, 1e-9);
		end_sec[plan->tasks[t].node][plan->tasks[t].lane] = best_sec;
	}
	lb_plan_free(plan);
}
END_TEST

START_TEST(test_greedy_keeps_heavy_groups_whole)
{
	lb_solve_options_t options = {.algorithm = LB_ALGORITHM_GREEDY};
	lb_node_t nodes[8];
	double work_sec[32];
	lb_pair_t pairs[24];
	lb_problem_t p = {.nodes = nodes,
			  .node_count = 8,
			  .work_sec = work_sec,
			  .task_count = 32,
			  .pairs = pairs,
			  .pair_count = 24};

	for (uint32_t t = 0; t < 32; t++) {
		nodes[t % 8] = (lb_node_t){1, 4, NULL};
		work_sec[t] = 10;
		pairs[t % 24] = (lb_pair_t){t % 24, t % 24 + 8, 50};
	}
	expect_optimum(&p, &options, 10);
}
END_TEST

/* In these, one long task proves the makespan and leaves the rest open. */
START_TEST(test_pairs_stay_together_off_the_critical_lane)
{
	const lb_node_t nodes[] = {{1, 1, NULL}, {1, 1, NULL}, {1, 2, NULL}};
	const double work_sec[] = {100, 10, 10};
	const lb_pair_t pair = {1, 2, 1};
	const uint32_t warm[] = {0, 1, 2};
	lb_solve_options_t options = {.warm_node = _i ? warm : NULL};
	lb_problem_t p = {.nodes = nodes,
			  .node_count = 3,
			  .work_sec = work_sec,
			  .task_count = 3,
			  .pairs = &pair,
			  .pair_count = 1};
	lb_plan_t *plan = solve(&p, &options);

	ck_assert(plan->optimal);
	ck_assert_double_eq(plan->tasks[1].end_sec, 10);
	ck_assert_double_eq(plan->tasks[2].end_sec, 10);
	lb_plan_free(plan);
}
END_TEST

START_TEST(test_groups_stay_whole_off_the_critical_lane)
{
	unsigned short seed[3] = {3, 4, (unsigned short) _i};
	lb_node_t nodes[9];
	double work_sec[33];
	lb_pair_t pairs[24];
	lb_problem_t p = {.nodes = nodes,
			  .node_count = 9,
			  .work_sec = work_sec,
			  .task_count = 33,
			  .pairs = pairs,
			  .pair_count = 24};
	lb_plan_t *plan;

	for (uint32_t t = 0; t < 32; t++) {
		nodes[t % 9] = (lb_node_t){1, 4, NULL};
		work_sec[t] = 5 + 10 * erand48(seed);
		pairs[t % 24] = (lb_pair_t){t % 24, t % 24 + 8, 50};
	}
	work_sec[32] = 1000;
	plan = solve(&p, &unlimited);
	for (size_t i = 0; i < COUNT(pairs); i++)
		ck_assert_uint_eq(plan->tasks[pairs[i].a].node,
				  plan->tasks[pairs[i].b].node);
	lb_plan_free(plan);
}
END_TEST

START_TEST(test_no_queue_beside_a_free_lane)
{
	const double work_sec[] = {100, 10, 10};
	const uint32_t warm[] = {0, 1, 1};
	const lb_pair_t pair = {1, 2, 1};
	lb_solve_options_t options = {.warm_node = warm};
	lb_problem_t p = {.nodes = three_nodes,
			  .node_count = 3,
			  .work_sec = work_sec,
			  .task_count = 3,
			  .pairs = &pair,
			  .pair_count = _i};
	lb_plan_t *plan = solve(&p, &options);

	ck_assert_double_eq(plan->tasks[1].start_sec, 0);
	ck_assert_double_eq(plan->tasks[2].start_sec, 0);
	lb_plan_free(plan);
}
END_TEST

START_TEST(test_first_of_equal_nodes)
{
	const double work_sec[] = {10, 10};
	const uint32_t warm[] = {1, 2};
	lb_solve_options_t options = {.warm_node = warm};
	lb_problem_t p = {.nodes = three_nodes,
			  .node_count = 3,
			  .work_sec = work_sec,
			  .task_count = 2};
	lb_plan_t *plan = solve(&p, &options);

	ck_assert_uint_eq(plan->tasks[0].node + plan->tasks[1].node, 1);
	lb_plan_free(plan);
}
END_TEST

static double clock_sec;

static double tick_sec(void)
{
	return clock_sec += 1e-5;
}

/* A ring of tasks, far too many to prove. */
static lb_problem_t hard_problem(void)
{
	static const lb_node_t nodes[] = {
		{1, 2, NULL}, {1.3, 1, NULL}, {0.7, 3, NULL}, {2.1, 1, NULL}};
	static double work_sec[150];
	static lb_pair_t pairs[COUNT(work_sec)];

	for (uint32_t t = 0; t < COUNT(work_sec); t++) {
		work_sec[t] = 10 + 5 * sin(t);
		pairs[t] = (lb_pair_t){t, (t + 1) % COUNT(pairs), 3};
	}
	return (lb_problem_t){.nodes = nodes,
			      .node_count = COUNT(nodes),
			      .work_sec = work_sec,
			      .task_count = COUNT(work_sec),
			      .pairs = pairs,
			      .pair_count = COUNT(pairs)};
}

START_TEST(test_stops_by_the_clock)
{
	lb_solve_options_t options = {.now_sec = tick_sec,
				      .budget_sec = 0.01 * _i};
	lb_problem_t p = hard_problem();
	lb_plan_t *plan;

	clock_sec = 0;
	plan = solve(&p, &options);
	ck_assert(!plan->optimal);
	ck_assert_double_gt(plan->lower_bound_sec, 0);
	ck_assert_double_ge(clock_sec, 0.9 * options.budget_sec);
	ck_assert_double_le(clock_sec, options.budget_sec + 1e-3);
	lb_plan_free(plan);
	options.budget_sec = NAN;
	expect_error(&p, &options, "budget");
}
END_TEST

START_TEST(test_steps_are_repeatable_and_improve_on_greedy)
{
	lb_solve_options_t options = {.max_steps = 100000, .seed = 7};
	lb_problem_t p = hard_problem();
	lb_plan_t *first = solve(&p, &options), *other = solve(&p, &options);

	for (uint32_t t = 0; t < p.task_count; t++) {
		ck_assert_uint_eq(first->tasks[t].node, other->tasks[t].node);
		ck_assert_double_eq(first->tasks[t].start_sec,
				    other->tasks[t].start_sec);
	}
	lb_plan_free(other);
	options.algorithm = LB_ALGORITHM_GREEDY;
	other = solve(&p, &options);
	ck_assert_double_lt(first->makespan_sec, other->makespan_sec);
	lb_plan_free(other);
	lb_plan_free(first);
}
END_TEST

START_TEST(test_equal_work_is_proven_without_search)
{
	static double work_sec[1000];
	const double ready_sec[] = {3, 0, 1e6};
	const lb_node_t nodes[] = {
		{1, 3, ready_sec}, {2.5, 7, NULL}, {0.3, 5, NULL}};
	lb_solve_options_t options = {.max_steps = 1};
	lb_problem_t p = {.nodes = nodes,
			  .node_count = 3,
			  .work_sec = work_sec,
			  .task_count = 1000,
			  .setup_sec = 0.5};
	lb_plan_t *plan;

	for (size_t t = 0; t < COUNT(work_sec); t++)
		work_sec[t] = M_PI;
	plan = solve(&p, &options);
	ck_assert(plan->optimal);
	lb_plan_free(plan);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("contract");

	tcase_add_test(cases, test_three_tasks_all_paired);
	tcase_add_test(cases, test_nothing_to_do);
	tcase_add_test(cases, test_bad_numbers);
	tcase_add_test(cases, test_bad_counts_and_indices);
	tcase_add_test(cases, test_huge_slots);
	tcase_add_loop_test(cases, test_greedy_ends_each_task_first, 0, 5);
	tcase_add_test(cases, test_greedy_keeps_heavy_groups_whole);
	tcase_add_loop_test(
		cases, test_pairs_stay_together_off_the_critical_lane, 0, 2);
	tcase_add_loop_test(cases, test_no_queue_beside_a_free_lane, 0, 2);
	tcase_add_loop_test(cases, test_groups_stay_whole_off_the_critical_lane,
			    0, 10);
	tcase_add_test(cases, test_first_of_equal_nodes);
	tcase_add_loop_test(cases, test_stops_by_the_clock, 0, 3);
	tcase_add_test(cases, test_steps_are_repeatable_and_improve_on_greedy);
	tcase_add_test(cases, test_equal_work_is_proven_without_search);
	return run_suite("solver", cases);
}
