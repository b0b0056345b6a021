/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The solver's small tools, against plain versions; and the baselines. */

#include <math.h>

#include "core/solver/keyed.h"
#include "core/solver/subset_sum.h"
#include "solver_case.h"

START_TEST(test_sort)
{
	static const double bases[] = {0,      -0.0,   1,	 -1,
				       1e-310, -1e300, INFINITY, -INFINITY};
	static lb_keyed_t items[700];
	static double keys[COUNT(items)];

	for (case_number = 0; case_number < 300; case_number++) {
		uint32_t count = below(COUNT(items)), style = below(5);
		double step = below(2) ? 1 : 1e-9;

		for (uint32_t i = 0; i < count; i++) {
			keys[i] = bases[below(COUNT(bases))] *
				  (1 + step * amount(style));
			items[count - 1 - i] = (lb_keyed_t){keys[i], i};
		}
		lb_sort_keyed(items, count);
		for (uint32_t i = 0; i < count; i++) {
			EXPECT(items[i].key == keys[items[i].index]);
			EXPECT(!i || items[i - 1].key < items[i].key ||
			       (items[i - 1].key == items[i].key &&
				items[i - 1].index < items[i].index));
		}
	}
}
END_TEST

static double miss(const double *terms, uint32_t bits, double aim)
{
	for (; bits; bits >>= 1, terms++)
		aim -= bits & 1 ? *terms : 0;
	return fabs(aim);
}

START_TEST(test_nearest_sum)
{
	static lb_sums_t scratch;

	for (case_number = 0; case_number < 1000; case_number++) {
		uint32_t count = case_number ? 1 + below(11) : LB_MAX_TERMS;
		uint32_t style = below(5), bits;
		double terms[LB_MAX_TERMS] = {0}, least = INFINITY;
		double aim = amount(style) * (below(7) - 3.0);

		for (uint32_t i = 0; i < count; i++)
			terms[i] = below(2) ? amount(style) : -amount(style);
		for (bits = 1; bits < 1U << count; bits++)
			least = fmin(least, miss(terms, bits, aim));
		bits = lb_nearest_sum(&scratch, terms, count, aim);
		EXPECT(bits && bits < 1U << count);
		EXPECT(miss(terms, bits, aim) <= least + 1e-9);
	}
}
END_TEST

static double baseline_sec(const lb_problem_t *p, lb_algorithm_t algorithm)
{
	lb_solve_options_t options = {.algorithm = algorithm,
				      .max_steps = 100000};
	lb_plan_t *plan = lb_solve(p, &options, NULL);
	double sec;

	ck_assert_ptr_nonnull(plan);
	sec = plan->makespan_sec;
	lb_plan_free(plan);
	return sec;
}

/* The optimum is 5: 4 and 1 on the slow node. */
START_TEST(test_list_baselines)
{
	const lb_node_t nodes[] = {{1, 1, NULL}, {2, 1, NULL}};
	const double work_sec[] = {4, 7, 1, 3};
	lb_problem_t p = {.nodes = nodes,
			  .node_count = 2,
			  .work_sec = work_sec,
			  .task_count = 4};

	ck_assert_double_eq(baseline_sec(&p, LB_ALGORITHM_LPT), 5);
	/* 1 and 3 go to the fast node, 4 to either, and 7 to the fast one. */
	ck_assert_double_eq(baseline_sec(&p, LB_ALGORITHM_MIN_MIN), 5.5);
	/* Fast, slow, fast, and at equal ratios fast again. */
	ck_assert_double_eq(baseline_sec(&p, LB_ALGORITHM_WLCA), 7);
}
END_TEST

/* The paper's estimate misleads it here. LTGA starts from LPT, and gains. */
START_TEST(test_search_baselines)
{
	const lb_node_t nodes[] = {{1, 1, NULL}, {1, 1, NULL}};
	const double work_sec[] = {1, 1, 1};
	const lb_pair_t pairs[] = {{0, 1, 1}, {0, 2, 1}, {1, 2, 1}};
	lb_problem_t p = {.nodes = nodes,
			  .node_count = 2,
			  .work_sec = work_sec,
			  .task_count = 3,
			  .pairs = pairs,
			  .pair_count = 3};

	ck_assert_double_eq(baseline_sec(&p, LB_ALGORITHM_PAPER), 4);
	ck_assert_double_eq(baseline_sec(&p, LB_ALGORITHM_LPT), 4);
	ck_assert_double_eq(baseline_sec(&p, LB_ALGORITHM_LTGA), 3);
}
END_TEST

/* Without pairs its estimate is sound, so a fair copy finds the optimum. */
START_TEST(test_paper_is_exact_without_pairs)
{
	for (int i = 0; i < 300; i++) {
		lb_solve_options_t options = {.algorithm = LB_ALGORITHM_PAPER};
		uint32_t lane[MAX_TASKS] = {0};
		lb_plan_t *plan;
		case_t c;

		make_case(&c, i);
		if (c.problem.pair_count)
			continue;
		plan = solve_and_check(&c, &options, lane);
		EXPECT(same(plan->makespan_sec, c.optimum_sec));
		lb_plan_free(plan);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("parts");

	tcase_add_test(cases, test_sort);
	tcase_add_test(cases, test_nearest_sum);
	tcase_add_test(cases, test_list_baselines);
	tcase_add_test(cases, test_search_baselines);
	tcase_add_test(cases, test_paper_is_exact_without_pairs);
	return run_suite("solver parts", cases);
}
