/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Link rates, started partners and time limits, on simulated time. */

#include <math.h>
#include <stdlib.h>

#include "planner_sim.h"
#include "suite.h"

/* Even nodes are in group 3 and odd ones in group 1, ten times as dear. */
static const uint32_t racks[SIM_MAX_NODES] = {3, 1, 3, 1, 3, 1, 3, 1};
static const double scales[] = {1, 5, 5, 5, 5, 1,  5, 10,
				5, 5, 1, 5, 5, 10, 5, 1};
static const lb_links_t links = {4, racks, scales};

static const lb_pair_t one_pair = {0, 1, 10};

START_TEST(test_partners_that_need_two_nodes_share_a_group)
{
	const lb_pair_t pairs[] = {{0, 1 + _i, 10},
				   {1 + (_i + 1) % 3, 1 + (_i + 2) % 3, 10}};
	sim_t sim = {.node_count = 4,
		     .speed = {1, 1, 1, 1},
		     .task_count = 4,
		     .work = {100, 100, 100, 100},
		     .pairs = pairs,
		     .pair_count = COUNT(pairs),
		     .links = links};
	sim_result_t result;

	sim.hints = sim.work;
	result = sim_planned(&sim);
	for (size_t p = 0; p < COUNT(pairs); p++)
		ck_assert_uint_eq(racks[result.node[pairs[p].a]],
				  racks[result.node[pairs[p].b]]);
	ck_assert_double_eq_tol(result.last_forecast_sec, 110 + LB_SETUP_SEC,
				1e-9);
}

START_TEST(test_a_free_node_is_declined_only_across_a_slow_link)
{
	sim_t sim = {.node_count = 2,
		     .speed = {1, 1},
		     .task_count = 2,
		     .work = {50, 50},
		     .pairs = &one_pair,
		     .pair_count = 1};

	sim.hints = sim.work;
	ck_assert(!sim_planned(&sim).declined);
	sim.links = links;
	ck_assert(sim_planned(&sim).declined);
}

/* The first task starts on node _i, which drains before the others are free. */
START_TEST(test_a_partner_on_a_drained_node_still_counts)
{
	sim_t sim = {.node_count = 4,
		     .speed = {1, 1, 1, 1},
		     .task_count = 2,
		     .work = {20, 20},
		     .pairs = &one_pair,
		     .pair_count = 1,
		     .links = links,
		     .busy_until_sec = {30, 30, 30, 30},
		     .claimed_sec = LB_FOREVER_SEC};
	sim_result_t result;

	sim.hints = sim.work;
	sim.busy_until_sec[_i] = 0;
	sim.drained_sec[_i] = 1;
	result = sim_planned(&sim);
	ck_assert_uint_eq(result.node[0] + result.node[1], _i + (_i ^ 2));
	ck_assert_double_eq_tol(result.last_forecast_sec,
				fmax(result.end_sec[0], result.end_sec[1]) +
					one_pair.cost_sec,
				1e-6);
}

START_TEST(test_running_partners_pay_by_their_link)
{
	static const uint32_t indices[] = {0, 1};
	lb_array_t *array = lb_array_create(indices, 2, NULL, &one_pair, 1);
	lb_estimates_t estimates;

	ck_assert(!lb_array_renumber(array, SIM_MAX_NODES));
	lb_array_start(array, &array->tasks[0], 0, 1, 0);
	lb_array_start(array, &array->tasks[1], _i, 1, 0);
	ck_assert(!lb_estimate(array, &links, 0, INFINITY, &estimates));
	for (int k = 0; k < 2; k++)
		ck_assert_double_eq(estimates.paid_sec[k],
				    ((double[]){0, 100, 10})[_i]);
	lb_estimates_clear(&estimates);
	lb_array_free(array);
}

/*
 * Tasks take 20 s on node 0, and 80 s on node 1, which is free once the first
 * has completed.
 */
static sim_t slow_and_fast(double time_limit_sec)
{
	sim_t sim = {.node_count = 2,
		     .speed = {4, 1},
		     .task_count = 20,
		     .busy_until_sec = {0, 25},
		     .claimed_sec = LB_FOREVER_SEC,
		     .time_limit_sec = time_limit_sec};

	for (uint32_t k = 0; k < sim.task_count; k++)
		sim.work[k] = 80;
	return sim;
}

static uint32_t count_overruns(const sim_t *sim)
{
	sim_result_t result = sim_planned(sim);
	uint32_t count = 0;

	for (uint32_t k = 0; k < sim->task_count; k++)
		count += result.end_sec[k] - result.start_sec[k] > 60;
	return count;
}

START_TEST(test_no_task_goes_where_its_time_would_run_out)
{
	sim_t sim = slow_and_fast(INFINITY);
	double hints[SIM_MAX_TASKS];

	if (_i & 1)
		sim.work[3] = sim.work[9] = 10;
	sim.throttle = _i & 2;
	/* Planned as the slower one, it is still the one that will do. */
	sim.net_heavy[0] = _i & 4;
	sim.pairs = &(lb_pair_t){0, 1, 0.1};
	sim.pair_count = 1;
	for (uint32_t k = 0; k < sim.task_count; k++)
		hints[k] = sim.work[k] * 1e6;
	sim.hints = hints;
	ck_assert_uint_gt(count_overruns(&sim), 0);
	sim.time_limit_sec = 60;
	ck_assert_uint_eq(count_overruns(&sim), 0);
}

START_TEST(test_a_throttle_keeps_the_lane_that_a_long_task_needs)
{
	sim_t sim = {.node_count = 3,
		     .speed = {2, 1, 1},
		     .task_count = 6,
		     .work = {110, 110, 70, 5, 5, 5},
		     .busy_until_sec = {0, 56, 56},
		     .claimed_sec = LB_FOREVER_SEC,
		     .throttle = 2,
		     .time_limit_sec = 60};

	sim.hints = sim.work;
	ck_assert_uint_eq(count_overruns(&sim), 0);
}

START_TEST(test_work_in_no_known_unit_bars_nothing)
{
	sim_t sim = slow_and_fast(60);
	sim_result_t result;

	sim.hints = sim.work;
	sim.busy_until_sec[1] = 0;
	result = sim_planned(&sim);
	ck_assert_uint_eq(count_overruns(&sim), 1);
	for (uint32_t k = 0; k < sim.task_count; k++)
		ck_assert(result.node[k] == 0 || result.start_sec[k] == 0);
}

START_TEST(test_a_time_limit_strands_no_task)
{
	sim_t sim = slow_and_fast(10);

	/* No node would do. */
	ck_assert_uint_gt(count_overruns(&sim), 0);

	/* The one that would do goes away. */
	sim = slow_and_fast(60);
	sim.drained_sec[0] = 30;
	ck_assert_uint_eq(count_overruns(&sim), sim.task_count - 2);
}

/* The short task gives the unit. The fast node always seems about to be free.
 */
START_TEST(test_waiting_for_a_node_that_is_fast_enough_is_bounded)
{
	sim_t sim = {.node_count = 3,
		     .speed = {1, 1, 4},
		     .task_count = 2,
		     .work = {1, 80},
		     .busy_until_sec = {0, 0, INFINITY},
		     .claimed_sec = 2,
		     .throttle = _i,
		     .time_limit_sec = 60,
		     .max_wait_sec = 300};
	sim_result_t result;

	sim.hints = sim.work;
	result = sim_planned(&sim);
	ck_assert_double_eq_tol(result.start_sec[1], sim.max_wait_sec, 3);
}

static bool one_in(long count)
{
	return lrand48() % count == 0;
}

/* Node 0 is free by then, and stays. */
#define FREE_BY_SEC 40

static sim_t random_cluster(void)
{
	sim_t sim = {.node_count = 1 + lrand48() % SIM_MAX_NODES,
		     .claimed_sec = one_in(2) ? 2 : LB_FOREVER_SEC,
		     .links = one_in(4) ? (lb_links_t){0} : links};

	for (uint32_t i = 0; i < sim.node_count; i++) {
		sim.speed[i] = 1 << lrand48() % 4;
		sim.cpus[i] = 1 + lrand48() % 3;
		sim.net_heavy[i] = one_in(4);
		if (one_in(3))
			sim.busy_until_sec[i] =
				i && one_in(2) ? INFINITY
					       : FREE_BY_SEC * drand48();
		if (i && one_in(3))
			sim.drained_sec[i] = 1 + FREE_BY_SEC * drand48();
	}
	return sim;
}

/* Never later than one task at a time, after all the waiting allowed. */
START_TEST(test_no_mix_of_links_limits_and_drains_strands_a_task)
{
	lb_pair_t pairs[SIM_MAX_TASKS];
	double hints[SIM_MAX_TASKS], latest_sec, unit;
	sim_t sim;

	srand48(_i);
	sim = random_cluster();
	sim.task_count = 2 + lrand48() % 24;
	sim.throttle = one_in(2) ? 1 + lrand48() % 4 : 0;
	sim.time_limit_sec = 1 + 20 * drand48();
	sim.max_wait_sec = 20;
	sim.pairs = pairs;
	sim.hints = one_in(4) ? NULL : hints;
	unit = one_in(2) ? 1 : 1e6;
	latest_sec = FREE_BY_SEC + sim.max_wait_sec + 2;
	for (uint32_t k = 0; k < sim.task_count; k++) {
		sim.work[k] = 20 * drand48();
		hints[k] =
			one_in(8) ? 0 : unit * sim.work[k] * (0.5 + drand48());
		latest_sec += LB_SETUP_SEC + sim.work[k];
		if (k && !one_in(3))
			pairs[sim.pair_count++] =
				(lb_pair_t){lrand48() % k, k, 5 * drand48()};
	}
	ck_assert_double_le(sim_planned(&sim).makespan_sec, latest_sec);
}

int main(void)
{
	TCase *cases = tcase_create("model");

	tcase_add_loop_test(
		cases, test_partners_that_need_two_nodes_share_a_group, 0, 3);
	tcase_add_test(cases,
		       test_a_free_node_is_declined_only_across_a_slow_link);
	tcase_add_loop_test(
		cases, test_a_partner_on_a_drained_node_still_counts, 0, 4);
	tcase_add_loop_test(cases, test_running_partners_pay_by_their_link, 0,
			    3);
	tcase_add_loop_test(
		cases, test_no_task_goes_where_its_time_would_run_out, 0, 8);
	tcase_add_test(cases,
		       test_a_throttle_keeps_the_lane_that_a_long_task_needs);
	tcase_add_test(cases, test_work_in_no_known_unit_bars_nothing);
	tcase_add_test(cases, test_a_time_limit_strands_no_task);
	tcase_add_loop_test(
		cases, test_waiting_for_a_node_that_is_fast_enough_is_bounded,
		0, 2);
	tcase_add_loop_test(
		cases, test_no_mix_of_links_limits_and_drains_strands_a_task, 0,
		200);
	return run_suite("planner", cases);
}
