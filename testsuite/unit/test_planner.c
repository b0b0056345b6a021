/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole arrays, re-planned at every event, on simulated time. */

#include <math.h>
#include <stdlib.h>

#include "planner_sim.h"
#include "suite.h"

#define SEEDS 12

static sim_t random_array(int seed)
{
	static const double speeds[] = {0.5, 1, 1, 2, 2, 4};
	sim_t sim = {.node_count = COUNT(speeds), .task_count = 14};

	srand48(seed);
	for (uint32_t i = 0; i < sim.node_count; i++)
		sim.speed[i] = speeds[(i + seed) % COUNT(speeds)];
	for (uint32_t k = 0; k < sim.task_count; k++)
		sim.work[k] = 3 * exp(3 * drand48());
	return sim;
}

static double optimum_sec(const sim_t *sim)
{
	lb_node_t nodes[SIM_MAX_NODES];
	lb_problem_t problem = {.nodes = nodes,
				.node_count = sim->node_count,
				.work_sec = sim->work,
				.task_count = sim->task_count,
				.setup_sec = LB_SETUP_SEC};
	lb_error_t err;
	lb_plan_t *plan;
	double sec;

	for (uint32_t i = 0; i < sim->node_count; i++)
		nodes[i] = (lb_node_t){sim->speed[i], 1, NULL};
	plan = lb_solve(&problem, &(lb_solve_options_t){0}, &err);
	ck_assert(plan && plan->optimal);
	sec = plan->makespan_sec;
	lb_plan_free(plan);
	return sec;
}

START_TEST(test_exact_hints_in_any_unit_come_close_to_the_optimum)
{
	static const double units[] = {1, 1e-9, 1 / 3600.0, 1 / 60.0, 1e6};
	sim_t sim = random_array(_i);
	double hints[SIM_MAX_TASKS], best_sec = optimum_sec(&sim);

	sim.hints = hints;
	for (size_t u = 0; u < COUNT(units); u++) {
		for (uint32_t k = 0; k < sim.task_count; k++)
			hints[k] = sim.work[k] * units[u];
		ck_assert_double_le(sim_planned(&sim).makespan_sec,
				    1.06 * best_sec);
	}
}

START_TEST(test_bad_hints_do_no_harm_on_average)
{
	double stock = 0, noisy = 0, shuffled = 0, none = 0;

	for (int seed = 0; seed < 2 * SEEDS; seed++) {
		sim_t sim = random_array(seed);
		double hints[SIM_MAX_TASKS];

		stock += sim_stock(&sim).makespan_sec;
		none += sim_planned(&sim).makespan_sec;
		sim.hints = hints;
		for (uint32_t k = 0; k < sim.task_count; k++)
			hints[k] = sim.work[k] * (drand48() < 0.5 ? 0.7 : 1.3);
		noisy += sim_planned(&sim).makespan_sec;
		for (uint32_t k = 0; k < sim.task_count; k++)
			hints[k] = sim.work[(k + 5) % sim.task_count];
		shuffled += sim_planned(&sim).makespan_sec;
	}
	ck_assert_double_lt(noisy, 0.8 * stock);
	ck_assert_double_lt(shuffled, 1.05 * stock);
	ck_assert_double_lt(none, 1.05 * stock);
}

START_TEST(test_unhinted_tail_stays_off_slow_nodes)
{
	sim_t sim = {.node_count = 2,
		     .speed = {0.25, 2},
		     .task_count = 4,
		     .work = {10, 10, 10, 10}};
	sim_result_t result = sim_planned(&sim);

	for (uint32_t k = 0; k < sim.task_count; k++)
		ck_assert_uint_eq(result.node[k], 1);
}

START_TEST(test_unhinted_tasks_start_in_index_order)
{
	sim_t sim = random_array(_i);
	sim_result_t result = sim_planned(&sim);

	for (uint32_t k = 1; k < sim.task_count; k++)
		ck_assert_double_le(result.start_sec[k - 1],
				    result.start_sec[k]);
	ck_assert_double_eq(sim.speed[result.node[0]], 4);
}

START_TEST(test_no_node_is_declined_without_a_clear_gain)
{
	sim_t sim = {.node_count = 2,
		     .speed = {1, 2.02},
		     .task_count = 2,
		     .work = {100, 100}};

	sim.hints = sim.work;
	ck_assert(!sim_planned(&sim).declined);
	sim.speed[1] = 2.2;
	ck_assert(sim_planned(&sim).declined);
}

START_TEST(test_slots_do_not_shorten_a_long_task)
{
	sim_t sim = {.node_count = 2,
		     .speed = {1, 3},
		     .cpus = {16, 1},
		     .task_count = 9,
		     .work = {8, 8, 8, 8, 30, 8, 8, 8, 8}};
	sim_result_t result;

	sim.hints = sim.work;
	result = sim_planned(&sim);
	ck_assert_uint_eq(result.node[4], 1);
	ck_assert_double_eq_tol(result.makespan_sec, 10 + LB_SETUP_SEC, 1e-9);
}

START_TEST(test_heavy_pairs_stay_together_across_plans)
{
	static const lb_pair_t pairs[] = {
		{0, 3, 50}, {3, 5, 50}, {1, 2, 50}, {2, 4, 50}};
	sim_t sim = {.node_count = 3,
		     .speed = {1, 1, 1},
		     .task_count = 6,
		     .work = {5, 5, 5, 5, 5, 5},
		     .pairs = pairs,
		     .pair_count = COUNT(pairs)};
	sim_result_t result;

	sim.hints = sim.work;
	result = sim_planned(&sim);
	for (size_t p = 0; p < COUNT(pairs); p++)
		ck_assert_uint_eq(result.node[pairs[p].a],
				  result.node[pairs[p].b]);
	ck_assert_uint_ne(result.node[0], result.node[1]);
}

START_TEST(test_heavy_network_nodes_come_last_for_arrays_with_pair_costs)
{
	static const lb_pair_t pair = {0, 1, 0.1};
	sim_t sim = {.node_count = 3,
		     .speed = {4, 1, 1},
		     .net_heavy = {true},
		     .task_count = 2,
		     .work = {40, 40},
		     .pairs = &pair};
	sim_result_t result;

	sim.hints = sim.work;
	ck_assert_uint_eq(sim_planned(&sim).node[0], 0);

	sim.pair_count = 1;
	result = sim_planned(&sim);
	ck_assert(result.node[0] != 0 && result.node[1] != 0);

	sim.net_heavy[1] = sim.net_heavy[2] = true;
	ck_assert_uint_eq(sim_planned(&sim).node[0], 0);
}

START_TEST(test_a_binding_throttle_takes_the_fastest_at_once)
{
	sim_t sim = random_array(_i);
	sim_result_t result;

	sim.hints = sim.work;
	sim.throttle = 1 + _i % 3;
	result = sim_planned(&sim);
	ck_assert_uint_le(result.declined, sim.throttle);
	for (uint32_t k = 0; k < sim.task_count; k++)
		ck_assert_double_ge(sim.speed[result.node[k]], 2);
}

START_TEST(test_waiting_for_other_jobs_is_bounded)
{
	sim_t sim = {.node_count = 2,
		     .speed = {1, 10},
		     .task_count = 1,
		     .work = {20},
		     .busy_until_sec = {0, 3},
		     .claimed_sec = 2};

	sim.hints = sim.work;
	ck_assert_uint_eq(sim_planned(&sim).node[0], 1);

	/* The fast node always seems about to be free, and never is. */
	sim.busy_until_sec[1] = INFINITY;
	ck_assert_double_le(sim_planned(&sim).start_sec[0], 21);
	sim.max_wait_sec = 5;
	ck_assert_double_le(sim_planned(&sim).start_sec[0], 5);
}

START_TEST(test_a_task_that_drags_on_is_not_waited_for)
{
	static const double hints[] = {10, 10};
	sim_t sim = {.node_count = 2,
		     .speed = {1, 5},
		     .task_count = 2,
		     .work = {5000, 5000},
		     .hints = hints,
		     .max_wait_sec = 60};
	sim_result_t result = sim_planned(&sim);

	ck_assert_double_le(fmax(result.start_sec[0], result.start_sec[1]), 65);
}

START_TEST(test_extreme_hints_strand_no_task)
{
	static const double values[] = {0, 1e-300, 1e30, 1};
	sim_t sim = random_array(_i);
	double hints[SIM_MAX_TASKS], serial_sec = 0;

	for (uint32_t k = 0; k < sim.task_count; k++) {
		hints[k] = values[lrand48() % (1 + _i % COUNT(values))];
		serial_sec += LB_SETUP_SEC + sim.work[k] / 0.5;
	}
	sim.hints = hints;
	ck_assert_double_le(sim_planned(&sim).makespan_sec, serial_sec);
}

START_TEST(test_lanes_open_as_each_resource_frees)
{
	const lb_host_t host = {.speed = 1, .capacity = {{8, 1000}}};
	const lb_demand_t demand = {.resources = {{2, 300}}};
	lb_cluster_t *cluster = lb_cluster_create(&host, 1);
	lb_lane_t lanes[3];

	ck_assert_uint_eq(lb_slots(&host, &demand), 3);
	lb_cluster_hold(cluster, 0, &(lb_holding_t){{{5, 0}}, 0, 10, 1});
	lb_cluster_hold(cluster, 0, &(lb_holding_t){{{1, 300}}, 0, 20, 2});
	lb_cluster_lanes(cluster, 0, &demand, 2, lanes, 3);
	ck_assert_double_eq(lanes[0].ready_sec, 0);
	ck_assert_double_eq(lanes[1].ready_sec, 10);
	ck_assert(lanes[1].behind_others);
	ck_assert_double_eq(lanes[2].ready_sec, 20);
	ck_assert(!lanes[2].behind_others);
	lb_cluster_free(cluster);
}

/* Whether run times refute work that is log-normal, and is theirs or not. */
static bool refuted(int seed, bool same, uint32_t completed)
{
	uint32_t indices[30];
	double work[COUNT(indices)];
	lb_array_t *array;
	bool verdict;

	srand48(seed);
	for (uint32_t k = 0; k < COUNT(indices); k++) {
		indices[k] = k;
		work[k] = 10 * exp(3 * drand48());
	}
	array = lb_array_create(indices, COUNT(indices), work, NULL, 0);
	ck_assert(!lb_array_renumber(array, 1));
	for (uint32_t k = 0; k < completed; k++) {
		double speed = 0.5 + 2 * drand48();
		double real = same ? 7 * work[k] * (0.85 + 0.3 * drand48())
				   : 10 * exp(seed % 2 * 3 * drand48());

		lb_array_start(array, &array->tasks[k], 0, speed, 0);
		lb_array_end(&array->tasks[k], true, real / speed);
	}
	verdict = lb_work_is_refuted(array);
	lb_array_free(array);
	return verdict;
}

START_TEST(test_only_another_arrays_work_is_refuted)
{
	ck_assert(!refuted(_i, false, 4));
	ck_assert(refuted(_i, false, 25));
	for (uint32_t completed = 0; completed <= 30; completed++)
		ck_assert(!refuted(_i, true, completed));
}

int main(void)
{
	TCase *cases = tcase_create("arrays");

	tcase_add_loop_test(
		cases, test_exact_hints_in_any_unit_come_close_to_the_optimum,
		0, SEEDS);
	tcase_add_test(cases, test_bad_hints_do_no_harm_on_average);
	tcase_add_test(cases, test_unhinted_tail_stays_off_slow_nodes);
	tcase_add_loop_test(cases, test_unhinted_tasks_start_in_index_order, 0,
			    SEEDS);
	tcase_add_test(cases, test_no_node_is_declined_without_a_clear_gain);
	tcase_add_test(cases, test_slots_do_not_shorten_a_long_task);
	tcase_add_test(cases, test_heavy_pairs_stay_together_across_plans);
	tcase_add_test(
		cases,
		test_heavy_network_nodes_come_last_for_arrays_with_pair_costs);
	tcase_add_loop_test(cases,
			    test_a_binding_throttle_takes_the_fastest_at_once,
			    0, SEEDS);
	tcase_add_test(cases, test_waiting_for_other_jobs_is_bounded);
	tcase_add_test(cases, test_a_task_that_drags_on_is_not_waited_for);
	tcase_add_loop_test(cases, test_extreme_hints_strand_no_task, 0, SEEDS);
	tcase_add_test(cases, test_lanes_open_as_each_resource_frees);
	tcase_add_loop_test(cases, test_only_another_arrays_work_is_refuted, 0,
			    SEEDS);
	return run_suite("planner", cases);
}
