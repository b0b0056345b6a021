/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An agent's measurements as load. */

#include "core/knowledge/measured.h"
#include "suite.h"

#define NOW 1000.0
#define SAMPLE(value) ((lb_sample_t){(value), NOW, 30})

static double busy(const lb_sample_t *measured, lb_allocation_t allocation)
{
	return lb_measured_reading(measured, &allocation).of[LB_BUSY].value;
}

START_TEST(test_jobs_count_only_beyond_their_cpus)
{
	lb_sample_t measured[LB_MEASURE_COUNT] = {
		[LB_OTHER_SHARE] = SAMPLE(0.125),
		[LB_JOBS_SHARE] = SAMPLE(0.75)};

	ck_assert_double_eq(busy(measured, (lb_allocation_t){8, 8, 0, 0}),
			    0.125);
	ck_assert_double_eq(busy(measured, (lb_allocation_t){8, 6, 0, 0}),
			    0.125);
	ck_assert_double_eq(busy(measured, (lb_allocation_t){8, 2, 0, 0}),
			    0.625);
}

START_TEST(test_a_job_that_has_ended_leaves_no_echo)
{
	lb_sample_t measured[LB_MEASURE_COUNT] = {
		[LB_OTHER_SHARE] = SAMPLE(0), [LB_JOBS_SHARE] = SAMPLE(1)};

	for (int ago = -5; ago < LB_MEASURE_WINDOW_SEC; ago++)
		ck_assert_double_eq(
			busy(measured, (lb_allocation_t){4, 0, NOW - ago, 0}),
			0);
	ck_assert_double_eq(
		busy(measured, (lb_allocation_t){4, 1, NOW - 20, 0}), 0.75);
}

START_TEST(test_one_thread_that_uses_a_whole_quota_is_one_cpu)
{
	lb_sample_t measured[LB_MEASURE_COUNT] = {[LB_OTHER_SHARE] = SAMPLE(0),
						  [LB_JOBS_SHARE] = SAMPLE(1),
						  [LB_JOBS_THREADS] =
							  SAMPLE(1)};

	ck_assert_double_eq(busy(measured, (lb_allocation_t){2, 1, 0, 0}), 0);
	measured[LB_JOBS_THREADS].value = 6;
	ck_assert_double_eq(busy(measured, (lb_allocation_t){2, 1, 0, 0}), 0.5);
}

START_TEST(test_network_use_is_of_the_configured_bandwidth_first)
{
	lb_sample_t measured[LB_MEASURE_COUNT] = {[LB_NET_BPS] = SAMPLE(5e8)};
	lb_allocation_t node = {.cpus = 1};

	ck_assert_double_eq(
		lb_measured_reading(measured, &node).of[LB_NET_USED].life_sec,
		0);
	measured[LB_LINK_BPS] = SAMPLE(1e10);
	ck_assert_double_eq(
		lb_measured_reading(measured, &node).of[LB_NET_USED].value,
		0.05);
	node.bandwidth_bps = 1e9;
	ck_assert_double_eq(
		lb_measured_reading(measured, &node).of[LB_NET_USED].value,
		0.5);
}

int main(void)
{
	TCase *cases = tcase_create("load");

	tcase_add_test(cases, test_jobs_count_only_beyond_their_cpus);
	tcase_add_test(cases, test_a_job_that_has_ended_leaves_no_echo);
	tcase_add_test(cases,
		       test_one_thread_that_uses_a_whole_quota_is_one_cpu);
	tcase_add_test(cases,
		       test_network_use_is_of_the_configured_bandwidth_first);
	return run_suite("measured", cases);
}
