/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Problems too large for brute force, where runs must agree with each other. */

#include <math.h>
#include <string.h>

#include "solver_case.h"

#define CASES 150
#define AMPLE_STEPS 200000

static double clock_sec, clock_step_sec;

static double tick_sec(void)
{
	return clock_sec += clock_step_sec;
}

/* The makespan of an earlier run caps the bounds of the later ones. */
static double run(case_t *c, const lb_solve_options_t *options, uint32_t *node)
{
	uint32_t lane[MAX_TASKS] = {0};
	lb_plan_t *plan = solve_and_check(c, options, lane);
	double sec = plan->makespan_sec;

	c->optimum_sec = fmin(c->optimum_sec, sec);
	for (uint32_t t = 0; t < plan->task_count; t++)
		node[t] = plan->tasks[t].node;
	lb_plan_free(plan);
	return sec;
}

START_TEST(test_runs_agree)
{
	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {.seed = i,
					      .max_steps = AMPLE_STEPS};
		uint32_t first[MAX_TASKS] = {0}, node[MAX_TASKS] = {0};
		double first_sec, warm_sec;
		case_t c;

		make_large_case(&c, i);
		first_sec = run(&c, &options, first);
		run(&c, &options, node);
		EXPECT(!memcmp(first, node, sizeof(node)));

		options.max_steps = 1U << below(16);
		options.warm_node = first;
		warm_sec = run(&c, &options, node);
		EXPECT(at_most(warm_sec, first_sec) ||
		       c.lane_count > c.problem.node_count);

		options.warm_node = NULL;
		for (; options.algorithm < LB_ALGORITHM_COUNT;
		     options.algorithm++)
			run(&c, &options, node);
	}
}
END_TEST

/* The time may run out at any reading of the clock, and a stage go without. */
START_TEST(test_any_deadline)
{
	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {.now_sec = tick_sec, .seed = i};
		uint32_t node[MAX_TASKS] = {0};
		case_t c;

		make_large_case(&c, CASES + i);
		for (int readings = 128; readings;
		     readings = readings * 2 / 3) {
			clock_step_sec = pow(10, -3.0 - below(5));
			options.budget_sec = (readings - 1) * clock_step_sec;
			run(&c, &options, node);
		}
	}
}
END_TEST

/* Squares of such times overflow or vanish. */
START_TEST(test_extreme_times)
{
	static const double scales[] = {0, 5e-324, 1e-300, 1e-160, 1e-30,
					1, 1e30,   1e160,  1e230};

	for (int i = 0; i < 4 * CASES; i++) {
		lb_solve_options_t options = {.seed = i,
					      .max_steps = AMPLE_STEPS / 4};
		uint32_t node[MAX_TASKS] = {0};
		double work_scale, pair_scale, speed_scale;
		case_t c;

		make_large_case(&c, 2 * CASES + i);
		work_scale = scales[below(COUNT(scales))];
		pair_scale = scales[below(COUNT(scales))];
		speed_scale = scales[4 + below(3)];
		for (uint32_t t = 0; t < c.problem.task_count; t++)
			c.work_sec[t] *= t % 8 || i % 2 ? work_scale : 1;
		for (size_t p = 0; p < c.problem.pair_count; p++)
			c.pairs[p].cost_sec *= pair_scale;
		c.nodes[0].speed *= speed_scale;
		run(&c, &options, node);
		options.max_steps = 1U << below(12);
		run(&c, &options, node);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("large");

	tcase_add_test(cases, test_runs_agree);
	tcase_add_test(cases, test_any_deadline);
	tcase_add_test(cases, test_extreme_times);
	return run_suite("solver, large problems", cases);
}
