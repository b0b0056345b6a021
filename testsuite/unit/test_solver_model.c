/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random problems, checked against trying every assignment. */

#include <math.h>

#include "core/solver/search.h"
#include "solver_case.h"

#define CASES 1500

/* No task without ties waits for a lane while a free one would end it sooner.
 */
static void check_no_needless_wait(const case_t *c, const lb_plan_t *plan,
				   const uint32_t *lane)
{
	bool used[MAX_NODES * MAX_SLOTS] = {false};

	if (c->problem.pair_count || c->problem.anchor_count ||
	    c->problem.allowed)
		return;
	for (uint32_t t = 0; t < plan->task_count; t++)
		used[lane[t]] = true;
	for (uint32_t l = 0; l < c->lane_count; l++)
		for (uint32_t t = 0; !used[l] && t < plan->task_count; t++)
			EXPECT(at_most(
				plan->tasks[t].end_sec,
				ready_sec(c, c->lane_node[l], c->lane_slot[l]) +
					c->problem.setup_sec +
					c->work_sec[t] /
						c->nodes[c->lane_node[l]]
							.speed));
}

START_TEST(test_any_budget_is_truthful_and_no_limit_proves)
{
	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {.seed = i};
		uint32_t lane[MAX_TASKS] = {0};
		lb_plan_t *plan;
		case_t c;

		make_case(&c, i);
		plan = solve_and_check(&c, &options, lane);
		EXPECT(plan->optimal);
		check_no_needless_wait(&c, plan, lane);
		lb_plan_free(plan);

		options.max_steps = 1U << below(10);
		options.memory_bytes = 1U << below(12);
		lb_plan_free(solve_and_check(&c, &options, lane));

		while (++options.algorithm < LB_ALGORITHM_COUNT)
			lb_plan_free(solve_and_check(&c, &options, lane));
	}
}
END_TEST

/* With one lane for each node, a warm start states a whole plan. */
START_TEST(test_never_worse_than_the_warm_start)
{
	for (int i = 0; i < CASES; i++) {
		uint32_t warm[MAX_TASKS] = {0}, lane[MAX_TASKS] = {0};
		lb_solve_options_t options = {0};
		lb_plan_t *plan;
		case_t c;

		make_case(&c, CASES + i);
		plan = solve_and_check(&c, &options, lane);
		for (uint32_t t = 0; t < plan->task_count; t++)
			warm[t] = plan->tasks[t].node;
		lb_plan_free(plan);

		options =
			(lb_solve_options_t){.max_steps = 1, .warm_node = warm};
		plan = solve_and_check(&c, &options, lane);
		if (c.lane_count == c.problem.node_count)
			EXPECT(same(plan->makespan_sec, c.optimum_sec));
		lb_plan_free(plan);

		for (uint32_t t = 0; t < c.problem.task_count; t++)
			warm[t] = below(2) ? LB_NO_NODE
					   : below(c.problem.node_count);
		lb_plan_free(solve_and_check(&c, &options, lane));
	}
}
END_TEST

/*
 * Local search solves problems this small, which would hide a fault in an exact
 * search. So each runs alone, told only of a plan worse than the optimum.
 */
static bool finds_optimum(const case_t *c, int (*stage)(lb_search_t *),
			  const lb_solve_options_t *options)
{
	lb_search_t search = {0};
	bool proven;

	lb_meter_init(&search.meter, options);
	EXPECT(!lb_search_init(&search, &c->problem, options));
	search.best_sec = c->optimum_sec * (below(2) ? 1.000001 : 3) + 1e-9;
	lb_meter_stage(&search.meter, 1, INFINITY);
	EXPECT(!stage(&search));
	proven = lb_search_proven(&search);
	EXPECT(at_most(search.bound_sec, c->optimum_sec));
	EXPECT(!proven || same(search.best_sec, c->optimum_sec));
	lb_search_free(&search);
	return proven;
}

static int bound_stage(lb_search_t *search)
{
	lb_raise_bound(search);
	return 0;
}

START_TEST(test_each_exact_method_alone)
{
	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {0};
		case_t c;

		make_case(&c, 2 * CASES + i);
		EXPECT(!finds_optimum(&c, bound_stage, &options));
		EXPECT(finds_optimum(&c, lb_best_first, &options));
		EXPECT(finds_optimum(&c, lb_cover, &options) ||
		       c.lane_count > c.problem.node_count ||
		       c.problem.links.group_count);

		options.memory_bytes = 1U << below(12);
		EXPECT(finds_optimum(&c, lb_best_first, &options));
		finds_optimum(&c, lb_cover, &options);

		options.max_steps = 1U << below(8);
		finds_optimum(&c, lb_best_first, &options);
		finds_optimum(&c, lb_cover, &options);
	}
}
END_TEST

static void start_search(lb_search_t *search, const case_t *c,
			 const lb_solve_options_t *options)
{
	*search = (lb_search_t){0};
	lb_meter_init(&search->meter, options);
	EXPECT(!lb_search_init(search, &c->problem, options));
	EXPECT(!lb_greedy(search, NULL));
	lb_meter_stage(&search->meter, 1, INFINITY);
}

/* Each is alone, so that no other stage can repair or hide what it leaves. */
START_TEST(test_each_local_search_alone)
{
	int (*const stages[])(lb_search_t *) = {lb_anneal, lb_refill,
						lb_multilevel};
	int gains = 0;

	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {.seed = i, .max_steps = 2000};
		lb_search_t search;
		double first_sec;
		case_t c;

		make_case(&c, 3 * CASES + i);
		start_search(&search, &c, &options);
		first_sec = search.best_sec;
		EXPECT(!stages[_i](&search));
		EXPECT(same(search.best_sec,
			    lb_search_cost_sec(&search, search.best_lane)));
		EXPECT(at_most(c.optimum_sec, search.best_sec));
		EXPECT(search.best_sec <= first_sec);
		gains += search.best_sec < first_sec;
		lb_search_free(&search);
	}
	ck_assert_int_ge(gains, CASES / 100);
}
END_TEST

/* Every pair of tasks may be tied, as the bound shows little for fewer. */
START_TEST(test_pair_bound_alone)
{
	int gains = 0;

	for (int i = 0; i < CASES; i++) {
		lb_solve_options_t options = {0};
		lb_search_t search;
		double scale, first_sec;
		case_t c;

		make_case(&c, 4 * CASES + i);
		scale = pow(4, below(4)) / 64;
		for (uint32_t a = 0; a < c.problem.task_count; a++)
			for (uint32_t b = 0; b < a; b++)
				if (below(4))
					c.pairs[c.problem.pair_count++] =
						(lb_pair_t){
							a, b,
							scale * amount(i % 5)};
		c.optimum_sec = brute_force_sec(&c);
		start_search(&search, &c, &options);
		lb_raise_bound(&search);
		first_sec = search.bound_sec;
		search.best_sec *= 2;
		EXPECT(!lb_pair_bound(&search));
		EXPECT(at_most(search.bound_sec, c.optimum_sec));
		gains += search.bound_sec > first_sec;
		lb_search_free(&search);
	}
	ck_assert_int_ge(gains, CASES / 20);
}
END_TEST

/* Too large for brute force, but large enough for the cover to set prices. */
START_TEST(test_exact_methods_agree)
{
	for (case_number = 0; case_number < CASES / 25; case_number++) {
		lb_node_t nodes[4];
		double work_sec[13];
		lb_pair_t pairs[20];
		lb_solve_options_t options = {0};
		lb_search_t search = {0};
		case_t c = {.problem = {.nodes = nodes,
					.node_count = 4,
					.work_sec = work_sec,
					.task_count = 13,
					.pairs = pairs,
					.pair_count = 20}};
		double scale = below(4) / 4.0;

		for (uint32_t i = 0; i < 20; i++) {
			uint32_t a = below(13);

			nodes[i % 4] = (lb_node_t){1 + below(3) / 2.0, 1, NULL};
			work_sec[i % 13] = amount(4);
			pairs[i] = (lb_pair_t){a, (a + 1 + below(12)) % 13,
					       scale * amount(2)};
		}
		lb_meter_init(&search.meter, &options);
		EXPECT(!lb_search_init(&search, &c.problem, &options) &&
		       !lb_greedy(&search, NULL));
		lb_meter_stage(&search.meter, 1, INFINITY);
		EXPECT(!lb_best_first(&search));
		c.optimum_sec = search.best_sec;
		lb_search_free(&search);
		EXPECT(finds_optimum(&c, lb_cover, &options));
		options.max_steps = 1U << below(14);
		finds_optimum(&c, lb_cover, &options);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("brute force");

	tcase_add_test(cases, test_any_budget_is_truthful_and_no_limit_proves);
	tcase_add_test(cases, test_never_worse_than_the_warm_start);
	tcase_add_test(cases, test_each_exact_method_alone);
	tcase_add_loop_test(cases, test_each_local_search_alone, 0, 3);
	tcase_add_test(cases, test_pair_bound_alone);
	tcase_add_test(cases, test_exact_methods_agree);
	return run_suite("solver model", cases);
}
