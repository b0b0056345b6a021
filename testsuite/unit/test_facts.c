/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What lbhoad makes of reports: facts, relative speeds and time stamps. */

#include <math.h>
#include <stdlib.h>

#include "core/knowledge/facts.h"
#include "core/knowledge/speeds.h"
#include "core/knowledge/stamps.h"
#include "suite.h"

#define T0 1.8e9
#define DAY 86400.0
#define MAX_NODES 200

static lb_facts_t facts;
static double bench[MAX_NODES], configured[MAX_NODES], speed[MAX_NODES];
static bool disturbed[MAX_NODES];
static lb_stamps_t stamps;

static void learn(lb_measure_t measure, double value, double confidence,
		  double now_sec)
{
	double values[LB_MEASURE_COUNT];

	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++)
		values[m] = m == measure ? value : NAN;
	lb_facts_learn(&facts, values, confidence, 10, now_sec);
}

static double sure(lb_measure_t measure, double now_sec)
{
	return lb_fact_confidence(&facts.of[measure], now_sec);
}

static double learn_speed(double value, double confidence, double now_sec)
{
	learn(LB_CORE_SPEED, value, confidence, now_sec);
	return facts.of[LB_CORE_SPEED].sample.value;
}

START_TEST(load_ages_and_expires_and_hardware_lasts)
{
	learn(LB_LINK_BPS, 1e9, 0, T0);
	learn(LB_OTHER_SHARE, 0.5, 0, T0);
	ck_assert(sure(LB_OTHER_SHARE, T0) == 1);
	ck_assert(sure(LB_OTHER_SHARE, T0 + 10) >
		  sure(LB_OTHER_SHARE, T0 + 30));
	ck_assert(sure(LB_OTHER_SHARE, T0 + 30) > 0);
	ck_assert(sure(LB_OTHER_SHARE, T0 + 40) == 0);
	ck_assert(sure(LB_OTHER_SHARE, T0 - 40) == 0);
	ck_assert(sure(LB_LINK_BPS, T0 + 6 * DAY) > 0);
	ck_assert(sure(LB_LINK_BPS, T0 + 8 * DAY) == 0);
	learn(LB_OTHER_SHARE, 0.52, 0, T0 + 1);
	ck_assert(facts.of[LB_OTHER_SHARE].sample.value == 0.52);
	learn(LB_JOBS_SHARE, 0.1, 0, T0 + 2);
	ck_assert(sure(LB_OTHER_SHARE, T0 + 2) == 0);
}
END_TEST

START_TEST(speeds_fuse_by_confidence)
{
	ck_assert(learn_speed(90, 0, T0) == 0);
	ck_assert(learn_speed(50, 0.3, T0) == 50);
	ck_assert(learn_speed(100, 1, T0) == 100);
	for (int i = 0; i < 1000; i++)
		ck_assert(learn_speed(i % 2 ? 50 : 95, 0.3, T0 + i) == 100);
	ck_assert_double_eq_tol(learn_speed(104, 1, T0 + 1000), 102, 0.01);
	ck_assert(learn_speed(60, 1, T0 + 1010) == 60);
	ck_assert(learn_speed(30, 0.3, T0 + 6 * DAY) == 30);
}
END_TEST

static void scale(size_t count)
{
	lb_node_speed_t all[MAX_NODES];

	for (size_t n = 0; n < count; n++)
		all[n] = (lb_node_speed_t){bench[n], configured[n], speed[n], n,
					   disturbed[n]};
	lb_speeds_scale(all, count);
	for (size_t n = 0; n < count; n++)
		speed[all[n].node] = all[n].speed;
}

static double noisy(double value, double share)
{
	return value * (1 + share * (2 * drand48() - 1));
}

START_TEST(equal_hardware_is_exactly_equal_and_steady)
{
	size_t classes = 1 + _i % 3, count = 6 * (1 + _i);
	double first[3];

	srand48(_i);
	for (int round = 0; round < 20; round++) {
		for (size_t n = 0; n < count; n++)
			bench[n] = noisy(400 * pow(1.2, (double) (n % classes)),
					 0.02);
		scale(count);
		for (size_t n = 0; n < count; n++)
			ck_assert(speed[n] == speed[n % classes]);
		ck_assert(speed[(classes - 1) / 2] == 1);
		for (size_t c = 0; c < classes; c++) {
			if (!round)
				first[c] = speed[c];
			ck_assert(count < 100 || speed[c] == first[c]);
		}
	}
}
END_TEST

START_TEST(load_neither_splits_a_class_nor_hides_one)
{
	srand48(_i);
	for (size_t n = 0; n < 90; n++) {
		/* From all nodes busy to few. */
		disturbed[n] = drand48() * _i < 1;
		bench[n] = noisy(100 * pow(2, (double) (n % 3)), 0.01) *
			   (disturbed[n] ? 1 - 0.3 * drand48() : 1);
	}
	scale(90);
	for (size_t n = 0; n < 90; n++)
		ck_assert(speed[n] == speed[n % 3]);
	ck_assert_double_eq_tol(speed[0], 0.5, 0.05);
	ck_assert(speed[1] == 1);
	ck_assert_double_eq_tol(speed[2], 2, 0.2);
}
END_TEST

START_TEST(ratios_and_order_are_kept)
{
	size_t count = 1 + 7 * _i;

	srand48(_i);
	for (size_t n = 0; n < count; n++)
		bench[n] = 100 * exp(2 * drand48());
	scale(count);
	for (size_t a = 0; a < count; a++)
		for (size_t b = 0; b < count; b++)
			if (bench[a] <= bench[b] &&
			    (speed[a] > speed[b] ||
			     fabs(log(speed[a] / speed[b] * bench[b] /
				      bench[a])) > 2 * log(1.05)))
				ck_abort_msg("nodes %zu and %zu", a, b);
}
END_TEST

START_TEST(the_scale_stays_as_agents_come_and_go)
{
	for (size_t n = 0; n < 40; n++)
		bench[n] = n && n % 4 != 3 && n % 4 != 0 ? 200 : 100;
	scale(8);
	for (size_t count = 8; count <= 40; count++) {
		scale(count);
		ck_assert(speed[0] == 1 && speed[1] == 2);
	}
	for (size_t n = 40; n < MAX_NODES; n++)
		bench[n] = 200;
	scale(MAX_NODES);
	ck_assert(speed[0] == 0.5 && speed[1] == 1);
}
END_TEST

START_TEST(configured_nodes_set_the_scale)
{
	static const double results[] = {100, 102, 206, 400, 50, 800};
	static const double given[] = {3, 0, 6, 12, 0, 1000};

	for (size_t n = 0; n < COUNT(results); n++) {
		bench[n] = results[n];
		configured[n] = given[n];
	}
	scale(COUNT(results));
	ck_assert(speed[0] == 3 && speed[1] == 3 && speed[2] == 6);
	ck_assert_double_eq_tol(speed[4], 1.5, 0.05);
}
END_TEST

static bool accepts(double sent_sec, double now_sec)
{
	return lb_stamps_accept(&stamps, (uint64_t) (sent_sec * 1e6), now_sec);
}

START_TEST(no_stamp_is_accepted_twice)
{
	for (int i = 0; i < 200; i++) {
		ck_assert(accepts(T0 + i, T0 + i));
		ck_assert(!accepts(T0 + i - 0.5, T0 + i));
	}
	for (int i = 0; i < 200; i++)
		ck_assert(!accepts(T0 + i, T0 + 280));
	lb_stamps_resume(&stamps, stamps.last_usec);
	for (int i = 0; i < 200; i++)
		ck_assert(!accepts(T0 + i, T0 + 290));
	ck_assert(accepts(T0 + 290, T0 + 290));
}
END_TEST

/* Of the node's clock alone, which munge bounds, or of every clock. */
static const double steps_sec[][2] = {{25, 0}, {285, 0}, {3605, 3605}};

START_TEST(a_clock_that_steps_back_costs_one_report)
{
	int refused = 0;

	for (int i = 0; i < 400; i++) {
		double now_sec = T0 + 10.0 * i;

		refused += !accepts(now_sec - (i >= 100) * steps_sec[_i][0],
				    now_sec - (i >= 100) * steps_sec[_i][1]);
	}
	ck_assert_int_le(refused, 1);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_test(cases, load_ages_and_expires_and_hardware_lasts);
	tcase_add_test(cases, speeds_fuse_by_confidence);
	tcase_add_loop_test(cases, equal_hardware_is_exactly_equal_and_steady,
			    0, 30);
	tcase_add_loop_test(cases, ratios_and_order_are_kept, 0, 25);
	tcase_add_test(cases, the_scale_stays_as_agents_come_and_go);
	tcase_add_test(cases, configured_nodes_set_the_scale);
	tcase_add_test(cases, no_stamp_is_accepted_twice);
	tcase_add_loop_test(cases, a_clock_that_steps_back_costs_one_report, 0,
			    COUNT(steps_sec));
	tcase_add_loop_test(cases, load_neither_splits_a_class_nor_hides_one, 0,
			    8);
	return run_suite("facts", cases);
}
