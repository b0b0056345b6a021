/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When the agent reports, and when it runs its benchmark. */

#include <math.h>
#include <stdlib.h>

#include "agent/pace.h"
#include "agent/speed.h"
#include "suite.h"

static lb_pace_t pace;
static lb_agent_report_t report;
static lb_sample_t sample = {
	.values = {[LB_MEM_AVAILABLE_MB] = 1000,
		   [LB_LINK_BPS] = 1e9,
		   [LB_CORE_SPEED] = 1},
	.capacity_cpus = 2,
	.quota_cpus = INFINITY,
};
static double now_sec;

/* Take the next sample. Returns whether a report went. */
static bool step(void)
{
	now_sec += lb_pace_period_sec(&pace);
	lb_pace_add(&pace, &sample);
	if (!lb_pace_due(&pace, now_sec, &report))
		return false;
	lb_pace_sent(&pace, now_sec, drand48());
	return true;
}

static void step_to_report(void)
{
	while (!step())
		ck_assert_double_lt(now_sec, 1e4);
}

static const struct {
	lb_measure_t measure;
	bool urgent;
	double from, to, cpus;
} changes[] = {
	{LB_OTHER_SHARE, true, 0, 1, 2},
	{LB_OTHER_SHARE, true, 0.08, 0.12, 2},
	{LB_OTHER_SHARE, true, 0.62, 0.58, 2},
	{LB_OTHER_SHARE, false, 0.099, 0.101, 2},
	{LB_OTHER_SHARE, false, 0.3, 0.35, 2},
	{LB_OTHER_SHARE, true, 0.3, 0.35, 20},
	{LB_OTHER_SHARE, true, 0.3, NAN, 2},
	{LB_JOBS_SHARE, true, 1, 0, 2},
	{LB_JOBS_SHARE, false, 1, 0.9, 2},
	{LB_JOBS_THREADS, true, 1, 2, 2},
	{LB_MEM_AVAILABLE_MB, true, 1000, 500, 2},
	{LB_MEM_AVAILABLE_MB, false, 1000, 950, 2},
	{LB_NET_BPS, true, 0, 5e8, 2},
	{LB_NET_BPS, false, 0, 5e6, 2},
	{LB_CORE_SPEED, true, 1, 0.5, 2},
	{LB_CORE_SPEED, false, 1, 1.02, 2},
};

START_TEST(test_a_change_takes_three_samples)
{
	lb_measure_t measure = changes[_i].measure;
	double to = changes[_i].to;

	sample.capacity_cpus = changes[_i].cpus;
	if (measure == LB_JOBS_THREADS)
		sample.quota_cpus = changes[_i].cpus;
	sample.values[measure] = changes[_i].from;
	step_to_report();
	sample.values[measure] = to;
	ck_assert(!step());
	ck_assert(!step());
	ck_assert_int_eq(step(), changes[_i].urgent);
	ck_assert_int_eq(report.urgent, changes[_i].urgent);
	ck_assert(isnan(to) ? isnan(report.values[measure])
			    : report.values[measure] == to);
}
END_TEST

START_TEST(test_bursts_and_gaps_move_nothing)
{
	static const double pattern[] = {1,   0.9, 0.2, 0, 0,	0.2,
					 NAN, NAN, 0.2, 1, NAN, 0.2};

	sample.values[LB_OTHER_SHARE] = 0.2;
	step_to_report();
	for (size_t i = 0; i < 5 * COUNT(pattern); i++) {
		sample.values[LB_OTHER_SHARE] = pattern[i % COUNT(pattern)];
		step();
		ck_assert(!report.urgent);
		ck_assert_double_eq(report.values[LB_OTHER_SHARE], 0.2);
	}
}
END_TEST

/* The change comes too late to show in the first sample after it. */
static double delay_sec(double other_share)
{
	double start_sec = now_sec;

	step();
	sample.values[LB_OTHER_SHARE] = other_share;
	while (!step() || report.values[LB_OTHER_SHARE] != other_share)
		ck_assert_double_lt(now_sec, 1e4);
	return now_sec - start_sec;
}

START_TEST(test_load_and_its_end_are_told_in_time)
{
	double light_sec;

	step_to_report();
	light_sec = lb_pace_period_sec(&pace);
	ck_assert_double_le(delay_sec(1), 10 - 1.5);
	ck_assert_double_gt(lb_pace_period_sec(&pace), light_sec);
	ck_assert_double_le(LB_PACE_SAMPLES * lb_pace_period_sec(&pace),
			    LB_MEASURE_WINDOW_SEC);
	ck_assert_double_le(delay_sec(0), 15 - 1.5);
}
END_TEST

START_TEST(test_heartbeats_vary_and_keep_their_promise)
{
	double shortest = INFINITY, longest = 0;

	sample.values[LB_OTHER_SHARE] = _i;
	step_to_report();
	for (int i = 0; i < 200; i++) {
		double last_sec = now_sec, promised_sec = report.next_sec;

		step_to_report();
		ck_assert(!report.urgent);
		ck_assert_double_le(now_sec - last_sec, promised_sec);
		shortest = fmin(shortest, now_sec - last_sec);
		longest = fmax(longest, now_sec - last_sec);
	}
	ck_assert_double_ge(shortest, 7);
	ck_assert_double_lt(shortest, longest);
}
END_TEST

START_TEST(test_shares_fit_the_node)
{
	for (int i = 0; i < 2000; i++) {
		sample.values[LB_OTHER_SHARE] = drand48();
		sample.values[LB_JOBS_SHARE] =
			1 - sample.values[LB_OTHER_SHARE];
		if (step())
			ck_assert_double_le(
				report.values[LB_OTHER_SHARE] +
					report.values[LB_JOBS_SHARE],
				1 + 1e-9);
	}
}
END_TEST

START_TEST(test_the_benchmark_waits_for_quiet)
{
	lb_speed_t speed = {0};

	sample.values[LB_JOBS_SHARE] = 1;
	for (int i = 0; i < LB_SPEED_RESULTS; i++) {
		ck_assert(lb_speed_due(&speed, &sample, 0));
		lb_speed_record(&speed, &sample, 0, 1.5);
	}
	ck_assert_double_lt(speed.confidence, 0.5);
	ck_assert(!lb_speed_due(&speed, &sample, 60));

	sample.values[LB_JOBS_SHARE] = 0;
	ck_assert(lb_speed_due(&speed, &sample, 60));
	lb_speed_record(&speed, &sample, 60, 2);
	ck_assert_double_eq(speed.confidence, 1);
	ck_assert(!lb_speed_due(&speed, &sample, 600));

	for (int i = 0; i < LB_SPEED_RESULTS; i++) {
		ck_assert_double_eq(lb_speed_value(&speed, &sample), 2);
		lb_speed_record(&speed, &sample, 1000, 1);
	}
	sample.quota_cpus = 3;
	ck_assert_double_eq(lb_speed_value(&speed, &sample), 1);
	sample.quota_cpus = 0.25;
	ck_assert_double_eq(lb_speed_value(&speed, &sample), 0.25);
}
END_TEST

START_TEST(test_only_a_node_never_seen_quiet_is_measured_busy)
{
	lb_speed_t speed = {0};
	bool once_quiet = _i < LB_SPEED_RESULTS;

	for (int sec = 0; sec < 3600; sec++) {
		sample.values[LB_JOBS_SHARE] = !(once_quiet && sec == _i);
		if (lb_speed_due(&speed, &sample, sec))
			lb_speed_record(&speed, &sample, sec, sec < 60 ? 1 : 2);
	}
	ck_assert_int_eq(speed.confidence == 1, once_quiet);
	ck_assert_uint_eq(speed.runs, LB_SPEED_RESULTS + (once_quiet ? 0 : 3));
	ck_assert_double_eq(lb_speed_value(&speed, &sample),
			    once_quiet ? 1 : 2);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("pace");

	tcase_add_loop_test(cases, test_a_change_takes_three_samples, 0,
			    COUNT(changes));
	tcase_add_test(cases, test_bursts_and_gaps_move_nothing);
	tcase_add_test(cases, test_load_and_its_end_are_told_in_time);
	tcase_add_loop_test(cases, test_heartbeats_vary_and_keep_their_promise,
			    0, 2);
	tcase_add_test(cases, test_shares_fit_the_node);
	tcase_add_test(cases, test_the_benchmark_waits_for_quiet);
	tcase_add_loop_test(cases,
			    test_only_a_node_never_seen_quiet_is_measured_busy,
			    0, LB_SPEED_RESULTS + 1);
	return run_suite("agent pace", cases);
}
