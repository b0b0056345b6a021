/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The decision to move a job, its keys and hint, and the record of it. */

#include <math.h>

#include "config_fixture.h"
#include "formats/move_note.h"
#include "suite.h"

#define NOW 10000.0

static const lb_move_rules_t rules = {
	.above = 0.6, .below = 0.1, .after_sec = 120};

static lb_move_node_t node_of(uint32_t cpus, uint32_t held_cpus, double speed,
			      double busy)
{
	return (lb_move_node_t){.cpus = cpus,
				.held_cpus = held_cpus,
				.speed = speed,
				.busy = busy,
				.eases_sec = INFINITY,
				.rises_sec = INFINITY};
}

static lb_move_job_t job_of(double done_sec, double left_sec)
{
	return (lb_move_job_t){1, INFINITY, done_sec, left_sec, 120};
}

static bool pays(lb_move_job_t job, lb_move_node_t from, lb_move_node_t to)
{
	lb_move_balance_t balance;

	return lb_move_weigh(&job, &from, &to, NOW, &balance);
}

START_TEST(only_unbroken_load_makes_a_source)
{
	lb_move_node_t node = node_of(1, 1, 1, 0.9);

	lb_move_watch(&rules, &node, 0);
	lb_move_watch(&rules, &node, 119);
	ck_assert(!lb_move_is_source(&rules, &node, 119));
	ck_assert(lb_move_is_source(&rules, &node, 120));
	node.busy = 0.6;
	lb_move_watch(&rules, &node, 121);
	ck_assert(!lb_move_is_source(&rules, &node, 121));
	node.busy = 0.9;
	lb_move_watch(&rules, &node, 122);
	ck_assert(!lb_move_is_source(&rules, &node, 241));
	ck_assert(lb_move_is_source(&rules, &node, 242));
	ck_assert(lb_move_load_came_with(&rules, &node, 3));
	ck_assert(!lb_move_load_came_with(&rules, &node, 2));
	node.guessed = true;
	lb_move_watch(&rules, &node, 243);
	ck_assert(!lb_move_is_source(&rules, &node, 243));
}
END_TEST

START_TEST(a_target_is_light_and_has_room)
{
	lb_move_node_t node = node_of(4, 2, 1, 0.1);

	ck_assert(lb_move_is_target(&rules, &node, 2));
	ck_assert(!lb_move_is_target(&rules, &node, 3));
	node.busy = 0.11;
	ck_assert(!lb_move_is_target(&rules, &node, 1));
}
END_TEST

START_TEST(the_manuals_example)
{
	lb_move_node_t from = node_of(2, 2, 1, 0.8), to = node_of(2, 0, 1, 0);
	lb_move_job_t job = job_of(600, 900);
	lb_move_balance_t balance;

	ck_assert(lb_move_weigh(&job, &from, &to, NOW, &balance));
	ck_assert_double_eq_tol(balance.gain_sec, 3600, 1e-6);
	ck_assert_double_eq_tol(balance.loss_sec, 720, 1e-6);
}
END_TEST

START_TEST(each_thing_that_keeps_a_job_where_it_is)
{
	const lb_move_node_t heavy = node_of(2, 2, 1, 0.8);
	const lb_move_node_t idle = node_of(2, 0, 1, 0);
	lb_move_node_t from = heavy, to = idle;
	lb_move_job_t job = job_of(600, 900);

	ck_assert(!pays(job_of(600, 100), heavy, idle));
	ck_assert(!pays(job_of(0, 20), heavy, idle));
	ck_assert(!pays(job, node_of(64, 2, 1, 0.8), idle));
	ck_assert(!pays(job, heavy, node_of(2, 0, 0.3, 0)));
	from.eases_sec = NOW + 600;
	ck_assert(!pays(job, from, idle));
	to.rises_sec = NOW + 1600;
	ck_assert(!pays(job, heavy, to));
	job.time_limit_sec = 1499;
	ck_assert(!pays(job, heavy, idle));
}
END_TEST

START_TEST(work_done_allows_for_the_slow_spell)
{
	lb_move_node_t node = node_of(1, 1, 2, 0.75);

	lb_move_watch(&rules, &node, NOW - 100);
	ck_assert_double_eq_tol(lb_move_work_done(&node, 300, NOW), 450, 1e-9);
	ck_assert_double_eq_tol(lb_move_work_done(&node, 40, NOW), 20, 1e-9);
}
END_TEST

START_TEST(guesses_stay_well_within_the_limit)
{
	ck_assert_double_eq(lb_move_guess_left(600, 0, 5400), 1200);
	ck_assert_double_eq(lb_move_guess_left(600, 0, INFINITY), 600);
	ck_assert_double_eq(lb_move_guess_left(10, 0, 1e7), 70);
	ck_assert_double_eq(lb_move_guess_left(0, 0, 60), 0);
	ck_assert_double_eq(lb_move_guess_left(90, 0, 60), 0);
}
END_TEST

START_TEST(a_job_near_its_forecast_stays_on_either_side_of_it)
{
	for (int done_sec = 950; done_sec <= 1050; done_sec++) {
		double left_sec = lb_move_guess_left(done_sec, 1000, 1e6);

		ck_assert(!pays(job_of(done_sec, left_sec),
				node_of(1, 1, 1, 0.9), node_of(1, 0, 1, 0)));
	}
	ck_assert_double_eq(lb_move_guess_left(100, 1000, 1e6), 900);
	ck_assert_double_eq(lb_move_guess_left(3000, 1000, 1e6), 2000);
	ck_assert_double_eq(lb_move_guess_left(3000, 1000, 3000), 0);
}
END_TEST

/* Second by second, with the CPU time that the owner leaves shared out. */
static double run_sec(double work_sec, lb_move_node_t node)
{
	double sec = 0;

	while (work_sec > 0) {
		double busy = NOW + sec++ < node.eases_sec ? node.busy : 0;

		work_sec -= node.speed *
			    fmin((1 - busy) * node.cpus / node.held_cpus, 1);
	}
	return sec;
}

static double between(double least, double most)
{
	static unsigned short seed[3] = {1, 2, 3};

	return least + erand48(seed) * (most - least);
}

START_TEST(a_job_is_moved_just_when_it_would_end_sooner)
{
	int moved = 0;

	for (int c = 0; c < 500; c++) {
		lb_move_node_t from =
			node_of(4, (uint32_t) between(1, 5), between(0.5, 2),
				between(0.6, 0.95));
		lb_move_node_t to = node_of(4, (uint32_t) between(0, 4),
					    between(0.5, 2), between(0, 0.1));
		lb_move_job_t job = job_of(between(0, 900), between(0, 900));
		double saved_sec;
		bool move;

		if (c % 2)
			from.eases_sec = NOW + round(between(0, 3000));
		move = pays(job, from, to);
		to.held_cpus++;
		saved_sec = run_sec(job.left_sec, from) - job.wait_sec -
			    run_sec(job.done_sec + job.left_sec, to);
		ck_assert_msg(move ? saved_sec > -1 : saved_sec < 1,
			      "case %d saves %g s", c, saved_sec);
		moved += move;
	}
	ck_assert(moved > 50 && moved < 450);
}
END_TEST

START_TEST(no_job_goes_back_or_moves_for_ever)
{
	lb_move_note_t note = {0};

	ck_assert(!lb_move_note_add(&note, "a,b", "c"));
	ck_assert(lb_move_note_add(&note, "a", "b"));
	ck_assert(!lb_move_note_add(&note, "b", "a"));
	ck_assert(lb_move_note_add(&note, "b", "c"));
	ck_assert(!lb_move_note_add(&note, "c", "a"));
	ck_assert(lb_move_note_add(&note, "c", "d"));
	ck_assert(!lb_move_note_add(&note, "d", "e"));
}
END_TEST

#define STORED                                                                 \
	"lbhoa-move: format 1, from n2 to n3 at 2030-01-31T09:05:00Z, 95% "    \
	"busy, gain 900 s, loss 200 s, earlier from n1;"

START_TEST(the_stored_text_reads_back_among_others)
{
	lb_move_note_t note;
	char *text, cut[sizeof(STORED)];

	ck_assert(lb_move_note_read("lbhoa: plan; x " STORED " y", &note));
	ck_assert_double_eq(note.at_sec, 1896080700);
	ck_assert_str_eq(note.left[1], "n1");
	text = lb_move_note_write(&note);
	ck_assert_str_eq(text, STORED);
	free(text);
	for (int len = 0; len < (int) strlen(STORED); len++) {
		snprintf(cut, sizeof(cut), "%.*s", len, STORED);
		ck_assert(!lb_move_note_read(cut, &note) && !note.count);
	}
	ck_assert(!lb_move_note_read(NULL, &note));
	ck_assert(!lb_move_note_read("lbhoa-move: format 2, from a;", &note));
}
END_TEST

static bool movable(const char *comment, const char *script)
{
	lb_hints_t *hints =
		lb_hints_parse(comment, script, strlen(script), NULL);
	bool yes = hints && lb_hints_movable(hints);

	lb_hints_free(hints);
	return yes;
}

START_TEST(only_a_plain_yes_opts_in)
{
	ck_assert(movable("type:cpu,MOVE:Yes", ""));
	ck_assert(movable(NULL, "#!/bin/sh\n#LBHOA move:yes\n"));
	ck_assert(!movable("move:no", "#!/bin/sh\n#LBHOA move:yes\n"));
	ck_assert(!movable(NULL, "#!/bin/sh\ntrue\n#LBHOA move:yes\n"));
	ck_assert(!movable("remove:yes", ""));
	ck_assert(!movable("move:yse", ""));
	ck_assert(!movable("move:yes move:no", ""));
}
END_TEST

START_TEST(keys)
{
	load("CpuLight=20 CpuHeavy=80");
	ck_assert_int_eq(config->moves.mode, LB_MOVES_NO);
	ck_assert_double_eq(config->moves.below, 0.2);
	ck_assert_double_eq(config->moves.above, 0.8);
	load("moves=Dry-Run MoveAfter=0:30 MoveCoolDown=10 MoveAbove=75%");
	ck_assert_int_eq(config->moves.mode, LB_MOVES_DRY_RUN);
	ck_assert(!lb_config_moves_jobs(config));
	ck_assert_double_eq(config->moves.after_sec, 30);
	ck_assert_double_eq(config->moves.cool_down_sec, 600);
	load("Moves=yes");
	ck_assert(lb_config_moves_jobs(config));
	load("Moves=yes Mode=advise");
	ck_assert(!lb_config_moves_jobs(config));
}
END_TEST

static const example_t refused[] = {
	{"Moves=maybe", "expected no, dry-run or yes"},
	{"MoveCoolDown=0", "expected a time above 0"},
	{"MoveAfter=UNLIMITED", "expected a time above 0"},
	{"MoveAbove=50\nMoveBelow=50",
	 CONF ":2: MoveBelow=50 must be below MoveAbove=50, from " CONF
	      ":1, or moves would loop"},
	{"MoveBelow=70", "below CpuHeavy=60, its default, or moves would loop"},
	{"MoveBelow=2\nMoveAbove=8",
	 ":2: MoveAbove=8 must be above CpuLight=10, its default, or moves"}};

START_TEST(refused_keys)
{
	expect_error(refused[_i].text, refused[_i].expected);
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("moves");

	tcase_add_checked_fixture(cases, enter_folder, remove_folder);
	tcase_add_test(cases, only_unbroken_load_makes_a_source);
	tcase_add_test(cases, a_target_is_light_and_has_room);
	tcase_add_test(cases, the_manuals_example);
	tcase_add_test(cases, each_thing_that_keeps_a_job_where_it_is);
	tcase_add_test(cases, work_done_allows_for_the_slow_spell);
	tcase_add_test(cases, guesses_stay_well_within_the_limit);
	tcase_add_test(cases,
		       a_job_near_its_forecast_stays_on_either_side_of_it);
	tcase_add_test(cases, a_job_is_moved_just_when_it_would_end_sooner);
	tcase_add_test(cases, no_job_goes_back_or_moves_for_ever);
	tcase_add_test(cases, the_stored_text_reads_back_among_others);
	tcase_add_test(cases, only_a_plain_yes_opts_in);
	tcase_add_test(cases, keys);
	tcase_add_loop_test(cases, refused_keys, 0, COUNT(refused));
	return run_suite("moves", cases);
}
