/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Node speeds, learned from run times. */

#include "core/learn/affinity.h"
#include "past_fixture.h"

#define SEEDS 12

static double work[2000];

static void assert_nothing_learned(void)
{
	const lb_pace_t *paces = learn();

	for (uint32_t n = 0; n < world.node_count; n++)
		ck_assert_msg(!paces[n].slow &&
				      paces[n].speed == world.machines[n].speed,
			      "node %u got speed %g", n, paces[n].speed);
	ck_assert_uint_eq(world.paces.affinity_count, 0);
}

/* When that many of the node's runs from first on had ended. */
static double after_runs(const lb_past_t *first, uint32_t node, int count)
{
	for (const lb_past_t *run = first; run < world.runs + world.count;
	     run++) {
		int ended = 0;

		for (const lb_past_t *other = first;
		     other < world.runs + world.count; other++)
			ended += other->node == node &&
				 other->end_sec <= run->end_sec;
		if (run->node == node && ended >= count)
			return run->end_sec;
	}
	ck_abort_msg("node %u ran fewer than %d", node, count);
}

static void assert_only_slow(const lb_pace_t *paces, uint32_t node,
			     double share)
{
	for (uint32_t n = 0; n < world.node_count; n++)
		ck_assert_msg(paces[n].slow == (n == node),
			      "node %u has speed %g", n, paces[n].speed);
	assert_near(paces[node].speed, world.speeds[node], share);
}

static double speed_for(uint64_t app, uint32_t node)
{
	return world.paces.nodes[node].speed *
	       lb_affinity(&world.paces, app, node);
}

START_TEST(equal_nodes_stay_exactly_equal)
{
	begin(_i, 4 + 3 * _i, 1 + _i % 4);
	for (uint64_t name = 1; name <= 3; name++) {
		log_normal(work, 300, 5.0 * name * name, 0.4 * (name - 1));
		for (int again = 0; again < 3; again++)
			run_array(name, work, 300);
	}
	assert_nothing_learned();
}
END_TEST

/* Of the tasks that start together, the short ones end first. */
START_TEST(wide_nodes_stay_equal_while_an_array_runs)
{
	double start_sec, end_sec;

	begin(_i, 3 + _i % 4, 16);
	start_sec = world.now_sec;
	run_array(1, log_normal(work, 100 + 30 * _i, 100, 0.7), 100 + 30 * _i);
	end_sec = world.now_sec;
	for (int tenth = 1; tenth <= 10; tenth++) {
		world.now_sec = start_sec + (end_sec - start_sec) * tenth / 10;
		assert_nothing_learned();
	}
}
END_TEST

START_TEST(work_that_grows_with_the_index_is_no_speed)
{
	begin(_i, 4, 16);
	for (int k = 0; k < 64; k++)
		work[k] = 20 + (_i % 2 ? k : 64 - k) * (_i + 1);
	run_array(1, work, 64);
	assert_nothing_learned();
}
END_TEST

START_TEST(a_name_that_is_reused_is_no_speed)
{
	begin(_i, 6, 2);
	for (int again = 0; again < 5; again++)
		run_array(1, log_normal(work, 60, 10 + 40 * (again % 2), 0.7),
			  60);
	assert_nothing_learned();
}
END_TEST

START_TEST(long_tasks_planned_onto_fast_nodes_do_not_make_them_slow)
{
	begin(_i, 6, 1);
	for (uint32_t n = 0; n < 6; n++)
		world.machines[n] =
			(lb_machine_t){.speed = world.speeds[n] = n < 2 ? 4 : 1,
				       .speed_given = true};
	run_array(1, log_normal(work, 100, 20, 0), 100);
	world.last_id++;
	for (uint32_t k = 0; k < 60; k++)
		record(2, k, k % 6, world.now_sec + k, k % 6 < 2 ? 200 : 10)
			->by_work = true;
	world.now_sec += 1000;
	assert_nothing_learned();
}
END_TEST

START_TEST(runs_that_are_not_clean_say_nothing)
{
	lb_past_t *runs;

	begin(_i, 4, 1);
	world.speeds[2] = 0.4;
	runs = run_array(1, log_normal(work, 100, 20, 0), 100);
	for (lb_past_t *run = runs; run < runs + 100; run++) {
		if (run->node != 2)
			continue;
		run->outcome = _i < 4 ? LB_RUN_FAILED + _i : LB_RUN_COMPLETED;
		run->disturbed = _i == 4;
		run->resumed = _i == 5;
		run->node_count = _i == 6 ? 2 : 1;
	}
	assert_nothing_learned();
}
END_TEST

/* Those that happen to span a tick all show 1 s, on fast and slow nodes. */
START_TEST(jobs_too_short_to_time_do_not_level_the_known_speeds)
{
	double work_sec = 0.3 + 0.1 * _i;
	/* Single jobs, one array, or many small ones. */
	uint32_t size = (uint32_t[]){1, 900, 6}[_i % 3];

	begin(_i, 6, 2);
	world.noise = _i % 2 ? 0.04 : 0.4;
	for (uint32_t n = 0; n < 6; n++)
		world.machines[n].speed = world.speeds[n] = 1 << n % 3;
	for (uint32_t j = 0; j < 900; j++) {
		world.last_id += j % size == 0;
		world.now_sec += 3 + lb_random_share(&world.seed);
		record(1, size == 1 ? LB_NO_TASK : j % size, j % 6,
		       world.now_sec, work_sec);
	}
	learn();
	for (uint32_t n = 0; n < 6; n++)
		assert_near(speed_for(1, n), world.speeds[n], 0.2);
}
END_TEST

START_TEST(tasks_with_nothing_to_do_do_not_silence_the_others)
{
	begin(_i, 5, 2);
	world.speeds[1] = 0.4;
	for (int k = 0; k < 300; k++)
		work[k] = lb_random_share(&world.seed) < 0.3 ? 0.01 : 60;
	run_array(1, work, 300);
	assert_only_slow(learn(), 1, 0.15);
}
END_TEST

START_TEST(speeds_and_work_are_fitted_together)
{
	static const double speeds[] = {1, 0.5, 2, 4, 1, 2, 0.7, 1};
	const lb_pace_t *paces;

	begin(_i, 8, 2);
	memcpy(world.speeds, speeds, sizeof(speeds));
	log_normal(work, 200, 60, 0.8);
	run_array(1, work, 200);
	run_array(1, work, 200);
	paces = learn();
	for (uint32_t n = 0; n < 8; n++) {
		assert_near(paces[n].speed, speeds[n], 0.12);
		ck_assert(!paces[n].slow);
	}
}
END_TEST

START_TEST(the_admins_speeds_stand_and_set_the_scale)
{
	const lb_pace_t *paces;

	begin(_i, 4, 1);
	world.speeds[3] = 2;
	world.machines[0] = (lb_machine_t){.speed = 10, .speed_given = true};
	world.machines[1] = (lb_machine_t){.speed = 7, .speed_given = true};
	world.machines[2] = (lb_machine_t){.speed = 8, .speed_given = true};
	run_array(1, log_normal(work, 100, 60, 0), 100);
	paces = learn();
	ck_assert(paces[0].speed == 10 && paces[1].speed == 7 &&
		  !paces[1].learned);
	assert_near(paces[3].speed, 16, 0.1);
}
END_TEST

/* Short and long tasks, few and many lanes, with and without a past. */
START_TEST(a_slowed_node_is_flagged_within_ten_tasks)
{
	uint32_t node = _i % 3;
	const lb_past_t *first;

	begin(_i, 3 + _i % 5, 1 + _i % 4);
	for (uint32_t n = 0; n < world.node_count; n++)
		world.machines[n].speed_given = _i % 7 < 3;
	log_normal(work, 600, _i % 2 ? 2 : 100, _i < 20 ? 0 : 0.6);
	if (_i >= 10)
		run_array(1, work, 600);
	world.speeds[node] = 0.4;
	first = run_array(_i < 15 ? 2 : 1, work, 600);
	assert_only_slow(learn_at(after_runs(first, node, 10)), node, 0.3);
	assert_only_slow(learn(), node, 0.15);
}
END_TEST

START_TEST(one_job_that_takes_longer_on_two_of_its_equals)
{
	const lb_pace_t *paces;

	begin(_i, 8, 1);
	world.speeds[2] = world.speeds[5] = 1 / 2.4;
	for (uint32_t j = 0; j < 64; j++) {
		world.last_id++;
		world.now_sec = record(1, LB_NO_TASK, (j * 3 + j / 8) % 8,
				       world.now_sec, 600)
					->end_sec;
	}
	paces = learn();
	for (uint32_t n = 0; n < 8; n++) {
		ck_assert_int_eq(paces[n].slow, n == 2 || n == 5);
		assert_near(paces[n].speed, world.speeds[n], 0.1);
	}
}
END_TEST

START_TEST(single_jobs_whose_work_changes_are_no_speed)
{
	begin(_i, 4, 1);
	for (uint32_t j = 0; j < 60 + (uint32_t) _i % 2; j++) {
		world.last_id++;
		world.now_sec =
			record(1, LB_NO_TASK, j < 40 || j == 60 ? j % 4 : 1,
			       world.now_sec, j < 40 ? 100 : 300)
				->end_sec;
	}
	assert_nothing_learned();
}
END_TEST

START_TEST(a_flag_goes_when_the_node_recovers_or_is_long_avoided)
{
	begin(_i, 5, 2);
	log_normal(work, 150, 30, _i % 2 ? 0 : 0.5);
	run_array(1, work, 150);
	world.speeds[1] = 0.4;
	run_array(1, work, 150);
	assert_only_slow(learn(), 1, 0.15);
	ck_assert(!learn_at(world.now_sec + 2 * 86400)[1].slow);
	assert_near(world.paces.nodes[1].speed, 1, 0.01);
	world.speeds[1] = 1;
	run_array(1, work, 150);
	ck_assert(!learn()[1].slow);
	assert_near(world.paces.nodes[1].speed, 1, 0.15);
}
END_TEST

START_TEST(what_the_agent_has_noticed_is_not_counted_twice)
{
	begin(_i, 5, 2);
	log_normal(work, 150, 30, 0);
	run_array(1, work, 150);
	world.speeds[1] = 0.4;
	run_array(1, work, 150);
	world.machines[1].speed = 0.4;
	assert_nothing_learned();
	run_array(1, work, 150);
	assert_nothing_learned();
}
END_TEST

START_TEST(each_application_has_its_own_speeds)
{
	begin(_i, 5, 2);
	log_normal(work, 120, 30, 0);
	for (int turn = 0; turn < 2 + _i % 3; turn++) {
		world.speeds[0] = turn % 2 ? 1 : 2;
		world.speeds[1] = turn % 2 ? 2 : 1;
		run_array(1 + turn % 2, work, 120);
		/* Half of the cases run both at once. */
		world.now_sec = _i % 2 ? 1e9 : world.now_sec;
	}
	learn_at(1e9 + 3600);
	assert_near(speed_for(1, 0) / speed_for(1, 1), 2, 0.2);
	assert_near(speed_for(2, 1) / speed_for(2, 0), 2, 0.2);
	assert_near(speed_for(1, 0) / speed_for(1, 3), 2, 0.2);
}
END_TEST

static void run_as(uint64_t user, uint32_t count)
{
	lb_past_t *runs =
		run_array(user, log_normal(work, count, 100, 0.1), count);

	for (uint32_t k = 0; k < count; k++)
		runs[k].user = user;
}

START_TEST(jobs_that_quit_early_on_a_node_do_not_draw_all_others_there)
{
	begin(_i, 3 + _i % 5, 1 + _i % 3);
	world.speeds[1] = _i % 2 ? 100 : 20;
	run_as(1, 600);
	learn();
	for (uint32_t n = 0; n < world.node_count; n++)
		ck_assert_double_lt(speed_for(2, 1) / speed_for(2, n), 6);
}
END_TEST

START_TEST(a_used_node_becomes_faster_only_on_a_second_users_word)
{
	double gain = _i % 2 ? 3 : 50;

	begin(_i, 3 + _i % 5, 2);
	run_as(2, 100);
	run_as(3, 100);
	world.speeds[1] = gain;
	run_as(1, 600);
	assert_near(learn()[1].speed, 1, 0.01);
	assert_near(speed_for(2, 1), 1, 0.01);
	assert_near(speed_for(1, 1) / speed_for(1, 0), gain, 0.3);

	world.speeds[1] = _i % 2 ? gain : 1;
	run_as(2, 100);
	assert_near(learn()[1].speed, world.speeds[1], _i % 2 ? 0.4 : 0.1);
	ck_assert(!world.paces.nodes[1].slow);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_loop_test(cases, equal_nodes_stay_exactly_equal, 0, SEEDS);
	tcase_add_loop_test(cases, work_that_grows_with_the_index_is_no_speed,
			    0, SEEDS);
	tcase_add_loop_test(cases, wide_nodes_stay_equal_while_an_array_runs, 0,
			    SEEDS);
	tcase_add_loop_test(cases, a_name_that_is_reused_is_no_speed, 0, SEEDS);
	tcase_add_loop_test(
		cases, long_tasks_planned_onto_fast_nodes_do_not_make_them_slow,
		0, 3);
	tcase_add_loop_test(cases, runs_that_are_not_clean_say_nothing, 0, 7);
	tcase_add_loop_test(
		cases, jobs_too_short_to_time_do_not_level_the_known_speeds, 0,
		90);
	tcase_add_loop_test(cases,
			    tasks_with_nothing_to_do_do_not_silence_the_others,
			    0, SEEDS);
	tcase_add_loop_test(cases, speeds_and_work_are_fitted_together, 0,
			    SEEDS);
	tcase_add_loop_test(cases, the_admins_speeds_stand_and_set_the_scale, 0,
			    3);
	tcase_add_loop_test(cases, a_slowed_node_is_flagged_within_ten_tasks, 0,
			    40);
	tcase_add_loop_test(cases,
			    one_job_that_takes_longer_on_two_of_its_equals, 0,
			    SEEDS);
	tcase_add_loop_test(cases, single_jobs_whose_work_changes_are_no_speed,
			    0, SEEDS);
	tcase_add_loop_test(
		cases, a_flag_goes_when_the_node_recovers_or_is_long_avoided, 0,
		SEEDS);
	tcase_add_loop_test(
		cases, what_the_agent_has_noticed_is_not_counted_twice, 0, 3);
	tcase_add_loop_test(cases, each_application_has_its_own_speeds, 0,
			    SEEDS);
	tcase_add_loop_test(
		cases,
		jobs_that_quit_early_on_a_node_do_not_draw_all_others_there, 0,
		SEEDS);
	tcase_add_loop_test(
		cases, a_used_node_becomes_faster_only_on_a_second_users_word,
		0, SEEDS);
	return run_suite("paces", cases);
}
