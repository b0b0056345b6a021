/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Work, forecasts, types and weeks, learned from the history. */

#include <stdlib.h>

#include "core/knowledge/calendar_windows.h"
#include "core/learn/forecast.h"
#include "core/learn/median.h"
#include "core/learn/remarks.h"
#include "core/learn/usage.h"
#include "core/learn/week.h"
#include "core/learn/work.h"
#include "past_fixture.h"

#define TASKS 40

static double work[TASKS], other[TASKS];
static lb_work_t table;

static void learn_work(void)
{
	static lb_past_t copy[MOST_RUNS];

	learn();
	memcpy(copy, world.runs, world.count * sizeof(*copy));
	free(table.tasks);
	ck_assert(!lb_work_learn(&table, copy, world.count, &world.paces));
}

static void assert_work(const double *truth, double share)
{
	learn_work();
	ck_assert_uint_eq(table.count, TASKS);
	for (uint32_t k = 0; k < TASKS; k++) {
		ck_assert_uint_eq(table.tasks[k].index, k);
		assert_near(table.tasks[k].work_sec, truth[k], share);
	}
}

static void begin_mixed(int seed)
{
	begin(seed, 4, 2);
	for (uint32_t n = 0; n < 4; n++)
		world.machines[n].speed = world.speeds[n] = 0.5 * (n + 1);
	log_normal(work, TASKS, 300, 0.8);
	log_normal(other, TASKS, 100, 0.8);
}

START_TEST(medians_are_those_of_sorting)
{
	double values[31], copy[31];
	size_t count = 1 + (size_t) _i % 31;

	begin(_i, 0, 0);
	for (size_t i = 0; i < count; i++)
		values[i] = lb_random_below(&world.seed, 1 + (uint32_t) _i);
	for (size_t n = 0; n < count; n++) {
		size_t below = 0, above = 0;
		double nth = lb_nth_least(memcpy(copy, values, sizeof(copy)),
					  count, n);

		for (size_t i = 0; i < count; i++) {
			below += values[i] < nth;
			above += values[i] > nth;
		}
		ck_assert(below <= n && above < count - n);
	}
	ck_assert(2 * lb_median(memcpy(copy, values, sizeof(copy)), count) ==
		  lb_nth_least(values, count, count / 2) +
			  lb_nth_least(values, count, (count - 1) / 2));
}
END_TEST

START_TEST(one_run_gives_the_work_and_more_refine_it)
{
	begin_mixed(_i);
	run_array(1, work, TASKS);
	assert_work(work, 0.2);
	run_array(1, work, TASKS);
	run_array(1, work, TASKS);
	assert_work(work, 0.12);
	ck_assert_uint_eq(table.run_count, 3);
}
END_TEST

START_TEST(runs_cut_short_change_nothing)
{
	lb_past_t *runs;

	begin_mixed(_i);
	run_array(1, work, TASKS);
	runs = run_array(1, work, TASKS);
	for (int k = 0; k < TASKS; k += 2) {
		runs[k].elapsed_sec /= 10;
		runs[k].resumed = _i % 5 == LB_RUN_COMPLETED;
		runs[k].outcome = _i % 5;
	}
	assert_work(work, 0.2);
}
END_TEST

START_TEST(a_task_that_timed_out_needs_more_than_it_had)
{
	begin_mixed(1);
	run_array(1, work, TASKS)[7].outcome = LB_RUN_TIMED_OUT;
	learn_work();
	ck_assert(table.tasks[7].work_sec > 1.1 * work[7]);
}
END_TEST

START_TEST(a_partial_run_rescales_the_rest)
{
	begin_mixed(_i);
	run_array(1, work, TASKS);
	for (int k = 0; k < TASKS; k++)
		work[k] *= 3;
	run_array(1, work, 10);
	assert_work(work, 0.25);
}
END_TEST

START_TEST(a_reused_name_means_its_last_work_unless_it_always_changes)
{
	begin_mixed(_i);
	run_array(1, work, TASKS);
	run_array(1, other, TASKS);
	assert_work(other, 0.3);
	run_array(1, log_normal(work, TASKS, 200, 0.8), TASKS);
	learn_work();
	ck_assert(table.erratic && !table.count);
	run_array(1, work, TASKS);
	assert_work(work, 0.2);
}
END_TEST

/* Some tasks had the node to themselves; a sleeper's CPU time is noise. */
START_TEST(cpu_time_steadies_only_tasks_that_compute)
{
	lb_past_t *runs;

	begin_mixed(_i);
	world.noise = 0;
	runs = run_array(1, work, TASKS);
	for (int k = 0; k < TASKS; k++) {
		runs[k].cpu_sec = (float) (_i % 2 ? work[k] / 10
						  : 0.1 * exp(0.2 * normal()));
		if (_i % 2 && k >= TASKS - 2)
			runs[k].elapsed_sec /= 2;
	}
	assert_work(work, 0.1);
}
END_TEST

START_TEST(a_table_fits_only_an_array_that_it_mostly_knows)
{
	lb_task_work_t tasks[] = {{1, 10}, {2, 30}, {5, 20}};
	lb_work_t known = {.tasks = tasks, .count = 3};
	double found[5];

	ck_assert(lb_work_apply(&known, (uint32_t[]){0, 1, 2, 5, 9}, 5, found));
	ck_assert_mem_eq(found, ((double[]){20, 10, 30, 20, 20}),
			 sizeof(found));
	ck_assert(
		!lb_work_apply(&known, (uint32_t[]){2, 3, 4, 5, 6}, 5, found));
	ck_assert(!lb_work_apply(&(lb_work_t){0}, (uint32_t[]){2}, 1, found));
}
END_TEST

static lb_past_t job(uint64_t name, float limit_sec, float elapsed_sec)
{
	return (lb_past_t){.name = name,
			   .cpus = 1,
			   .node_count = 1,
			   .node = LB_NO_NODE,
			   .limit_sec = limit_sec,
			   .elapsed_sec = elapsed_sec,
			   .submit_sec = world.now_sec += 100};
}

START_TEST(a_forecast_follows_like_jobs_through_a_flood_of_others)
{
	lb_recent_t recent = {0};
	lb_past_t run = job(1, 7200, 5000);
	lb_ask_t ask = lb_ask_of(&run);

	ck_assert(isnan(lb_forecast_sec(&recent, &ask, 0, 1)));
	for (int j = 0; j < 1000; j++) {
		run = j < 10 ? job(1, 7200, 5000) : job(2, 600, 20);
		run.submit_sec = 0;
		run.cpus = j < 10 ? 1 : 4;
		lb_recent_add(&recent, &run, 1);
	}
	ck_assert(lb_forecast_sec(&recent, &ask, 0, 1) == 5000);
	ck_assert(lb_forecast_sec(&recent, &ask, 0, 0.5) == 3600);
	ck_assert(isnan(lb_forecast_sec(&recent, &ask, 5001, 1)));
	ask = lb_ask_of(&run);
	ck_assert(lb_forecast_sec(&recent, &ask, 0, 1) == 20);
	ck_assert_double_eq_tol(lb_forecast_sec(&recent, &ask, 30, 1), 500,
				100);
}
END_TEST

/* An earlier job's limit and time; the next one's limit, and its forecast. */
static const float limits[][5] = {
	{1000, 1000, 2000, 2000, 2000}, {1000, 1000, 500, 500, 500},
	{100000, 10, 200000, 10, 11},	{1000, 1000, 1e7f, 9000, 9000},
	{1000, 700, 0, 700, 700},	{0, 700, 1000, 700, 700},
};

START_TEST(a_forecast_follows_the_limit_as_far_as_jobs_have_used_it)
{
	const float *row = limits[_i];
	lb_recent_t recent = {0};
	lb_past_t run = job(2, 9000, 9000);
	lb_ask_t ask;

	lb_recent_add(&recent, &run, 1);
	run = job(1, row[0], row[1]);
	for (int j = 0; j < 5; j++)
		lb_recent_add(&recent, &run, 1);
	run = job(1, row[2], 0);
	ask = lb_ask_of(&run);
	ck_assert_double_ge(lb_forecast_sec(&recent, &ask, 0, 1), row[3]);
	ck_assert_double_le(lb_forecast_sec(&recent, &ask, 0, 1), row[4]);
}
END_TEST

static const struct {
	uint32_t cpus, nodes, repeats;
	float busy_cpus, peak_mb, mbit_sec;
	lb_job_type_t type;
} uses[] = {
	{1, 1, 1, 0.98f, 200, 0, LB_TYPE_CPU},
	{8, 1, 1, 1.0f, 200, 0, LB_TYPE_CPU},
	{8, 1, 1, 7.5f, 9000, 0, LB_TYPE_PARALLEL},
	{1, 1, 1, 0.98f, 9000, 0, LB_TYPE_MEM},
	{1, 1, 1, 0.1f, 200, 400, LB_TYPE_NET},
	{1, 1, 1, 0.98f, 200, 400, LB_TYPE_CPU},
	{1, 1, 2, 0.98f, 200, 400, LB_TYPE_NET},
	{32, 2, 1, 31, 200, 800, LB_TYPE_NET},
	{1, 1, 3, 0.01f, 20, 1, LB_TYPE_NONE},
	{1, 1, 3, NAN, NAN, NAN, LB_TYPE_NONE},
};

START_TEST(a_type_is_what_a_job_uses_most)
{
	lb_past_t run = job(1, 0, 100);
	lb_habit_t habit = {0};
	lb_typical_t typical;

	ck_assert(!lb_typical_node(&typical, NULL, 0));
	run.cpus = uses[_i].cpus;
	run.node_count = uses[_i].nodes;
	run.cpu_sec = uses[_i].busy_cpus * 100;
	run.peak_mb = uses[_i].peak_mb;
	run.traffic_bytes = uses[_i].mbit_sec * 1e6f / 8 * 100;
	for (uint32_t r = 0; r < uses[_i].repeats; r++)
		lb_habit_add(&habit, &run, &world.paces);
	ck_assert_int_eq(lb_habit_type(&habit, &typical), uses[_i].type);
	/* A job that crashed at once says nothing. */
	run = job(1, 0, 100);
	run.outcome = LB_RUN_FAILED;
	for (int r = 0; r < 5; r++)
		lb_habit_add(&habit, &run, &world.paces);
	ck_assert_int_eq(lb_habit_type(&habit, &typical), uses[_i].type);
}
END_TEST

START_TEST(comments_name_the_application_and_tell_of_plans)
{
	lb_run_t run = {.comment = "", .admin_comment = ""};

	ck_assert_str_eq(lb_comment_app("x App:HMMer;type:cpu").text, "hmmer");
	ck_assert_str_eq(lb_comment_app("my app: is {app:x}").text, "");
	ck_assert(!lb_placed_by_work(&run));
	run.comment = "work:0=1";
	ck_assert(lb_placed_by_work(&run));
	run.admin_comment = "lbhoa: plan puts 2 tasks, equal work from hints;";
	ck_assert(!lb_placed_by_work(&run));
	run.admin_comment = "lbhoa: plan puts 2 tasks, by work from history;";
	ck_assert(lb_placed_by_work(&run));
}
END_TEST

/* 2024-01-01, a Monday. */
#define MONDAY (19723 * 24)

/* Tuesdays from 9 to 17 in the weeks whose bit is set. */
static bool learn_weeks(lb_week_t *week, int weeks, unsigned busy_weeks,
			int later)
{
	lb_diary_t diary = {0};

	for (int h = 0; h < weeks * LB_WEEK_HOURS; h++) {
		bool busy = (busy_weeks >> h / LB_WEEK_HOURS & 1) &&
			    h % LB_WEEK_HOURS >= 33 && h % LB_WEEK_HOURS < 41;

		lb_diary_note(&diary, MONDAY + h, busy ? 0.6 : 0.02);
		lb_diary_note(&diary, MONDAY + h, busy ? 0.8 : 0.08);
	}
	return lb_week_learn(week, &diary,
			     MONDAY + (weeks + later) * LB_WEEK_HOURS, 0.1);
}

START_TEST(a_week_needs_weeks_that_agree)
{
	lb_calendar_t *calendar;
	int64_t until_min;
	lb_week_t week;

	ck_assert(!learn_weeks(&week, 1, 1, 0));
	ck_assert(!learn_weeks(&week, 2, 2, 0));
	ck_assert(!learn_weeks(&week, 4, 5, 0));
	ck_assert(!learn_weeks(&week, 8, 0x1f, 0));
	ck_assert(!learn_weeks(&week, 5, 0x1f, 4));
	ck_assert(learn_weeks(&week, 2, 3, 0));
	ck_assert_float_eq_tol(week.confidences[33], 2 / 3.0f, 0.01f);
	ck_assert(learn_weeks(&week, 7, 0x6f, 0));
	for (int h = 0; h < LB_WEEK_HOURS; h++)
		ck_assert_int_eq(week.percents[h],
				 h >= 33 && h < 41 ? 70 : LB_UNKNOWN_PERCENT);
	calendar = lb_week_calendar(week.percents);
	ck_assert(lb_calendar_level(calendar, (MONDAY + 33) * 60LL,
				    &until_min) == 0.7);
	ck_assert(isnan(
		lb_calendar_level(calendar, (MONDAY + 41) * 60LL, &until_min)));
	lb_calendar_free(calendar);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_loop_test(cases, medians_are_those_of_sorting, 0, 62);
	tcase_add_loop_test(cases, one_run_gives_the_work_and_more_refine_it, 0,
			    10);
	tcase_add_loop_test(cases, runs_cut_short_change_nothing, 0, 10);
	tcase_add_test(cases, a_task_that_timed_out_needs_more_than_it_had);
	tcase_add_loop_test(cases, a_partial_run_rescales_the_rest, 0, 10);
	tcase_add_loop_test(
		cases,
		a_reused_name_means_its_last_work_unless_it_always_changes, 0,
		10);
	tcase_add_loop_test(cases, cpu_time_steadies_only_tasks_that_compute, 0,
			    10);
	tcase_add_test(cases, a_table_fits_only_an_array_that_it_mostly_knows);
	tcase_add_test(cases,
		       a_forecast_follows_like_jobs_through_a_flood_of_others);
	tcase_add_loop_test(
		cases, a_forecast_follows_the_limit_as_far_as_jobs_have_used_it,
		0, COUNT(limits));
	tcase_add_loop_test(cases, a_type_is_what_a_job_uses_most, 0,
			    COUNT(uses));
	tcase_add_test(cases, comments_name_the_application_and_tell_of_plans);
	tcase_add_test(cases, a_week_needs_weeks_that_agree);
	return run_suite("learning", cases);
}
