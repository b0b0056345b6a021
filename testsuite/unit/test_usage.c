/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The counters of running steps as load. */

#include <math.h>
#include <stdlib.h>

#include "core/knowledge/levels.h"
#include "core/knowledge/usage.h"
#include "core/knowledge/visits.h"
#include "suite.h"

#define NOW 1000.0
#define LIFE 15.0
#define SAMPLE(value) ((lb_sample_t){(value), NOW, LIFE})

static lb_step_use_t step(uint64_t id, double at_sec, double cpu_sec,
			  double packets)
{
	lb_step_use_t use = {.id = id, .at_sec = at_sec, .resident_mb = 100};

	for (lb_counter_t c = 0; c < LB_COUNTER_COUNT; c++)
		use.counters[c] = use.rates[c] = NAN;
	use.counters[LB_COUNTER_CPU_SEC] = cpu_sec;
	use.counters[LB_COUNTER_PACKETS_IN] = packets / 2;
	use.counters[LB_COUNTER_PACKETS_OUT] = packets;
	return use;
}

static lb_usage_t learn(lb_step_use_t *before, lb_step_use_t *after,
			size_t count)
{
	return lb_usage_learn(&(lb_steps_t){before, count},
			      &(lb_steps_t){after, count}, NOW, LIFE);
}

START_TEST(test_steps_add_up_but_the_nodes_traffic_counts_once)
{
	lb_step_use_t before[] = {step(1, 0, 10, 0), step(2, 0, 0, 700)};
	lb_step_use_t after[] = {step(2, 10, 5, 1700), step(1, 10, 30, 1000)};
	lb_usage_t usage = learn(before, after, 2);

	ck_assert_double_eq(usage.of[LB_USED_CPUS].value, 2.5);
	ck_assert_double_eq(usage.of[LB_USED_MB].value, 200);
	ck_assert_double_eq(usage.of[LB_USED_PACKETS].value, 100);
	ck_assert(lb_is_live(&usage.of[LB_USED_PACKETS], NOW + LIFE - 1));
	ck_assert(!lb_is_live(&usage.of[LB_USED_PACKETS], NOW + LIFE));
	ck_assert(!lb_is_live(&usage.of[LB_USED_NET_BPS], NOW));
	ck_assert(!lb_is_live(&usage.of[LB_USED_FILE_BPS], NOW));
}

/* Another step, too short a time, and counters that have begun again. */
START_TEST(test_a_rate_needs_two_good_samples)
{
	lb_step_use_t before = step(1, 0, 50, 5000);
	lb_step_use_t after[] = {step(2, 10, 60, 6000), step(1, 0.1, 60, 6000),
				 step(1, 10, 1, 100)};
	lb_usage_t usage = learn(&before, &after[_i], 1);

	ck_assert(!lb_is_live(&usage.of[LB_USED_CPUS], NOW));
	ck_assert(!lb_is_live(&usage.of[LB_USED_PACKETS], NOW));
	ck_assert(lb_is_live(&usage.of[LB_USED_MB], NOW));
}

/* Whichever sample is off, in either direction. */
START_TEST(test_a_miscounted_process_never_inflates_the_traffic)
{
	lb_step_use_t before = step(0, 0, 0, 0);
	lb_usage_t usage;

	for (int visit = 0; visit < 8; visit++) {
		bool off = visit == _i / 2;
		double factor = !off ? 1 : _i % 2 ? 1.5 : 0.5;
		lb_step_use_t after =
			step(1, 10 * visit, 0, (1e6 + 1000 * visit) * factor);

		after.processes = off ? 5 : 3;
		usage = learn(&before, &after, 1);
		ck_assert_double_le(usage.of[LB_USED_PACKETS].value, 100);
		before = after;
	}
	ck_assert_double_eq(usage.of[LB_USED_PACKETS].value, 100);
}

START_TEST(test_usage_as_load)
{
	lb_tenancy_t node = {8, 2, .memory_mb = 1000, .bandwidth_bps = 1e9};
	lb_usage_t usage = {{[LB_USED_CPUS] = SAMPLE(6),
			     [LB_USED_MB] = SAMPLE(300),
			     [LB_USED_PACKETS] = SAMPLE(5e8 / 8 / 1514)}};
	lb_reading_t reading = lb_usage_reading(&usage, &node);

	ck_assert_double_eq(reading.of[LB_BUSY].value, 0.5);
	ck_assert_double_eq(reading.of[LB_AVAIL_MB].value, 700);
	ck_assert_double_eq_tol(reading.of[LB_NET_USED].value, 0.5, 1e-9);
	usage.of[LB_USED_CPUS].value = 2.05;
	usage.of[LB_USED_MB].value = 1200;
	usage.of[LB_USED_NET_BPS] = SAMPLE(3e9);
	reading = lb_usage_reading(&usage, &node);
	ck_assert(!lb_is_live(&reading.of[LB_BUSY], NOW));
	ck_assert_double_eq(reading.of[LB_AVAIL_MB].value, 0);
	ck_assert_double_eq(reading.of[LB_NET_USED].value, 1);
	reading = lb_usage_reading(&(lb_usage_t){0}, &node);
	for (lb_quantity_t q = 0; q < LB_QUANTITY_COUNT; q++)
		ck_assert(!lb_is_live(&reading.of[q], NOW));
}

START_TEST(test_jobs_that_have_ended_leave_no_echo)
{
	static const struct {
		lb_tenancy_t node;
		bool cpus, traffic;
	} cases[] = {{{4, 1, .job_ended_sec = NOW - 1}, true, true},
		     {{4, 1, .job_ended_sec = NOW + 1}, false, true},
		     {{4, 1, .empty_sec = NOW + 1}, false, false},
		     {{.cpus = 4}, false, false}};
	lb_usage_t usage = {
		{[LB_USED_CPUS] = SAMPLE(4), [LB_USED_PACKETS] = SAMPLE(9)}};

	usage = lb_usage_current(&usage, &cases[_i].node);
	ck_assert(lb_is_live(&usage.of[LB_USED_CPUS], NOW) == cases[_i].cpus);
	ck_assert(lb_is_live(&usage.of[LB_USED_PACKETS], NOW) ==
		  cases[_i].traffic);
}

START_TEST(test_accounting_hides_no_worse_figure_of_the_next_source)
{
	lb_load_sources_t trusted = {
		{LB_LOAD_ACCOUNTING, LB_LOAD_SLURM, LB_LOAD_WEEK}, 3};
	lb_reading_t readings[LB_LOAD_SOURCE_COUNT] = {
		[LB_LOAD_ACCOUNTING].of = {SAMPLE(0.25), SAMPLE(500)},
		[LB_LOAD_SLURM].of = {SAMPLE(0.5), SAMPLE(800)},
		[LB_LOAD_WEEK].of = {SAMPLE(0.9)}};

	ck_assert_int_eq(lb_believe(&trusted, readings, LB_BUSY, NOW).source,
			 LB_LOAD_SLURM);
	ck_assert_int_eq(
		lb_believe(&trusted, readings, LB_AVAIL_MB, NOW).source,
		LB_LOAD_ACCOUNTING);
}

START_TEST(test_levels_follow_a_change_but_not_noise)
{
	srand48(1);
	for (int watts = 20; watts < 2000; watts += 7) {
		uint16_t level = lb_power_level(watts, 0);

		for (int i = 0; i < 20; i++)
			ck_assert_uint_eq(
				lb_power_level(
					watts * (0.96 + 0.08 * drand48()),
					level),
				level);
		ck_assert_uint_gt(lb_power_level(watts * 1.2, level), level);
		ck_assert_uint_lt(lb_power_level(watts / 1.2, level), level);
		ck_assert_uint_eq(lb_power_level(0, level), 0);
	}
	ck_assert_uint_eq(lb_file_level(7e6, 0), 0);
	ck_assert_uint_eq(lb_file_level(9e6, 0), 1);
	ck_assert_uint_eq(lb_file_level(NAN, 3), 0);
}

START_TEST(test_asking_is_bounded_and_figures_outlive_a_round)
{
	for (size_t nodes = 1; nodes <= 100000; nodes *= 10) {
		size_t asks = nodes * lb_steps_per_visit(nodes);
		double round_sec = lb_round_sec(asks, 0.01, asks);

		ck_assert_uint_ge(asks, nodes);
		ck_assert_double_le((double) asks / round_sec, LB_ASKS_PER_SEC);
		ck_assert_double_gt(lb_visit_life_sec(round_sec, 0.01),
				    round_sec);
	}
	/* A slow controller or node is asked less often. */
	ck_assert_double_eq(lb_round_sec(10, 2, 10), 100);
	ck_assert_double_eq(lb_rest_sec(10), 200);
}

int main(void)
{
	TCase *cases = tcase_create("usage");

	tcase_add_test(cases,
		       test_steps_add_up_but_the_nodes_traffic_counts_once);
	tcase_add_loop_test(cases, test_a_rate_needs_two_good_samples, 0, 3);
	tcase_add_loop_test(
		cases, test_a_miscounted_process_never_inflates_the_traffic, 0,
		10);
	tcase_add_test(cases, test_usage_as_load);
	tcase_add_loop_test(cases, test_jobs_that_have_ended_leave_no_echo, 0,
			    4);
	tcase_add_test(
		cases,
		test_accounting_hides_no_worse_figure_of_the_next_source);
	tcase_add_test(cases, test_levels_follow_a_change_but_not_noise);
	tcase_add_test(cases,
		       test_asking_is_bounded_and_figures_outlive_a_round);
	return run_suite("usage", cases);
}
