/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Problems whose size or shape a small random case cannot have. */

#include "core/solver/multilevel/steps.h"
#include "core/solver/search.h"
#include "solver_case.h"

#define TASKS 500000
#define NODES 5000
#define TIES 60000

static double work_sec[TASKS], clock_sec, clock_step_sec;
static lb_node_t nodes[NODES];
static lb_pair_t pairs[TIES];
static lb_anchor_t anchors[TIES];

static double tick_sec(void)
{
	return clock_sec += clock_step_sec;
}

static lb_problem_t make_problem(uint32_t task_count, uint32_t node_count)
{
	for (uint32_t i = 0; i < node_count; i++)
		nodes[i] = (lb_node_t){.speed = 1 + i % 4 * 0.5, .slots = 1};
	for (uint32_t t = 0; t < task_count; t++)
		work_sec[t] = 10 + below(9000) / 100.0;
	return (lb_problem_t){.nodes = nodes,
			      .node_count = node_count,
			      .work_sec = work_sec,
			      .task_count = task_count,
			      .pairs = pairs,
			      .anchors = anchors};
}

/* Light pairs between the neighbours in rows of 100. */
static void add_grid(lb_problem_t *p)
{
	for (uint32_t t = 100; t < p->task_count; t++) {
		pairs[p->pair_count++] = (lb_pair_t){t, t - 1, 0.1};
		pairs[p->pair_count++] = (lb_pair_t){t, t - 100, 0.1};
	}
}

typedef struct {
	double makespan_sec, lower_bound_sec;
} result_t;

static result_t solve(const lb_problem_t *p, lb_solve_options_t options)
{
	lb_error_t err;
	lb_plan_t *plan = lb_solve(p, &options, &err);
	result_t result;

	ck_assert_ptr_nonnull(plan);
	result = (result_t){plan->makespan_sec, plan->lower_bound_sec};
	lb_plan_free(plan);
	return result;
}

/* Two lanes take 3 + 3 and 2 + 2 + 2, where longest-first needs 7. */
START_TEST(test_long_sums_keep_bounds_true)
{
	static const int units_ms[] = {100, 300, 700, 1100, 13};
	lb_problem_t p = make_problem(TASKS, NODES);

	for (uint32_t i = 0; i < NODES; i++)
		nodes[i] =
			(lb_node_t){.speed = 1, .slots = TASKS / 5 * 2 / NODES};
	for (case_number = 0; case_number < (int) COUNT(units_ms);
	     case_number++) {
		int unit_ms = units_ms[case_number];
		result_t plan;

		for (uint32_t t = 0; t < TASKS; t++)
			work_sec[t] =
				(t < TASKS / 5 * 2 ? 3 : 2) * unit_ms / 1e3;
		plan = solve(&p, (lb_solve_options_t){
					 .algorithm = LB_ALGORITHM_GREEDY});
		EXPECT(same(plan.lower_bound_sec, 6 * unit_ms / 1e3));
	}
}
END_TEST

static void expect_near_lpt(const lb_problem_t *p, double ratio)
{
	double lpt_sec =
		solve(p, (lb_solve_options_t){.algorithm = LB_ALGORITHM_LPT})
			.makespan_sec;

	clock_step_sec = 1e-5;
	for (int readings = 0; readings < 1000; readings = 3 * readings + 4) {
		lb_solve_options_t options = {.now_sec = tick_sec,
					      .budget_sec = readings *
							    clock_step_sec};

		EXPECT(solve(p, options).makespan_sec <= ratio * lpt_sec);
	}
}

/* Short of time, the search starts without a greedy plan to fall back on. */
START_TEST(test_hasty_plans_are_level)
{
	static const double late_sec = 86400;
	lb_problem_t p = make_problem(12000, 2000);

	case_number = 0;
	add_grid(&p);
	expect_near_lpt(&p, 1.2);

	case_number = 1;
	p.node_count = 200;
	for (uint32_t i = 0; i < p.node_count; i += 3)
		nodes[i].ready_sec = &late_sec;
	expect_near_lpt(&p, 1.2);

	case_number = 2;
	p = make_problem(12000, 600);
	p.pair_count = 1;
	p.setup_sec = 50;
	expect_near_lpt(&p, 1.2);

	case_number = 3;
	for (uint32_t t = 0; t < p.task_count; t++)
		work_sec[t] = 0;
	expect_near_lpt(&p, 1.2);
}
END_TEST

/* However large the array, a stale plan is not kept for lack of time. */
START_TEST(test_stale_warm_plans_are_replaced)
{
	static uint32_t warm_node[20000];
	lb_problem_t p = make_problem(COUNT(warm_node), 500);
	lb_solve_options_t options = {.now_sec = tick_sec};
	double cold_sec;

	clock_step_sec = 1e-5;
	cold_sec = solve(&p, options).makespan_sec;
	options.warm_node = warm_node;
	for (case_number = 1; case_number <= 500; case_number += 499) {
		for (uint32_t t = 0; t < p.task_count; t++)
			warm_node[t] = t % case_number;
		EXPECT(solve(&p, options).makespan_sec <= cold_sec);
	}
}
END_TEST

/* The ticks that refining reports, when it may have one. */
static uint64_t refine_ticks(const lb_problem_t *p)
{
	lb_solve_options_t options = {0};
	uint64_t random = 1;
	lb_meter_t meter;
	lb_model_t model;
	lb_parts_t parts;
	lb_graph_t *graph;

	EXPECT(!lb_model_init(&model, p, NULL));
	EXPECT(!lb_parts_init(&parts, &model, INFINITY));
	graph = lb_graph_of_tasks(&model);
	ck_assert_ptr_nonnull(graph);
	for (uint32_t v = 0; v < graph->count; v++)
		graph->node_of[v] = v ? 1 + v % (p->node_count - 1) : 0;
	lb_meter_init(&meter, &options);
	lb_meter_stage(&meter, 1, 1);
	EXPECT(!lb_refine(&parts, graph,
			  &(lb_effort_t){&meter, &random, 1, 1, 0}));
	lb_graph_free(graph);
	lb_parts_free(&parts);
	lb_model_free(&model);
	return meter.ticks;
}

/* One trial of a task with many ties is much work, and must end the stage. */
START_TEST(test_hubs_are_metered)
{
	for (case_number = 0; case_number < 2; case_number++) {
		lb_problem_t p = make_problem(40, case_number ? 20 : 1000);
		uint64_t ticks;

		for (uint32_t i = 0; i < TIES; i++) {
			pairs[i] = (lb_pair_t){0, 1 + i % 39, 1};
			anchors[i] = (lb_anchor_t){
				.task = 0, .node = i % 20, .cost_sec = 1};
		}
		work_sec[0] = 100;
		p.pair_count = case_number ? 1 : TIES;
		p.anchor_count = case_number ? TIES : 0;
		ticks = refine_ticks(&p);
		EXPECT(ticks >= TIES / 2 && ticks <= 5 * (uint64_t) TIES);
	}
}
END_TEST

/* Clustering and growing draw random numbers, and cannot be cut short. */
START_TEST(test_no_cycle_starts_without_time)
{
	for (int readings = 1; readings <= 10; readings += 9) {
		lb_solve_options_t options = {
			.now_sec = tick_sec, .budget_sec = readings, .seed = 1};
		lb_problem_t p = make_problem(1000, 20);
		lb_search_t search = {.sweep_sec = 1};

		add_grid(&p);
		clock_step_sec = 0;
		lb_meter_init(&search.meter, &options);
		lb_meter_stage(&search.meter, 1, INFINITY);
		EXPECT(!lb_search_init(&search, &p, &options));
		EXPECT(!lb_greedy(&search, NULL));
		lb_meter_stage(&search.meter, 1, INFINITY);
		clock_step_sec = 0.1;
		EXPECT(!lb_multilevel(&search));
		EXPECT((search.random == options.seed) == (readings == 1));
		lb_search_free(&search);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("shapes");

	tcase_add_test(cases, test_long_sums_keep_bounds_true);
	tcase_add_test(cases, test_hasty_plans_are_level);
	tcase_add_test(cases, test_stale_warm_plans_are_replaced);
	tcase_add_test(cases, test_hubs_are_metered);
	tcase_add_test(cases, test_no_cycle_starts_without_time);
	return run_suite("solver, awkward shapes", cases);
}
