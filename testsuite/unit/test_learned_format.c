/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that take what was learned from lbhoad to the plugins. */

#include <stdlib.h>
#include <string.h>

#include "core/solver/random.h"
#include "formats/learned.h"
#include "suite.h"

#define KEY "00000000000000a"

static const char stored[] = "lbhoa learned format 1 1800000000\n"
			     "speed " KEY "2 0.4 1 1\n"
			     "speed " KEY "1 2.5 2 0\n"
			     "type " KEY "3 1001 3\n"
			     "type " KEY "3 1000 1\n"
			     "app " KEY "4 " KEY "1 1.5\n"
			     "array " KEY "3 2 0=12.5 7=0.25\n"
			     "job " KEY "3 1799990000 600 0 4 33.5 1\n"
			     "end\n";

static int parse(lb_learned_t *learned, const char *text, lb_error_t *err)
{
	return lb_learned_parse(learned, text, strlen(text), err);
}

static void assert_stored(const lb_learned_t *learned)
{
	const lb_work_t *work = lb_learned_work(learned, 0xa3);

	ck_assert(learned->until_sec == 1.8e9);
	ck_assert(lb_learned_speed(learned, 0xa2)->slow);
	ck_assert(lb_learned_speed(learned, 0xa1)->speed == 2.5);
	ck_assert(lb_learned_speed(learned, 0xa1)->base_speed == 2);
	ck_assert(!lb_learned_speed(learned, 0xa3));
	ck_assert_int_eq(lb_learned_type(learned, 1001, 0xa3), LB_TYPE_MEM);
	ck_assert_int_eq(lb_learned_type(learned, 1000, 0xa3), LB_TYPE_CPU);
	ck_assert_int_eq(lb_learned_type(learned, 1002, 0xa3), LB_TYPE_NONE);
	ck_assert(lb_learned_factor(learned, 0xa4, 0xa1) == 1.5);
	ck_assert(lb_learned_factor(learned, 0xa4, 0xa2) == 1);
	ck_assert(work->count == 2 && work->tasks[1].index == 7 &&
		  work->tasks[1].work_sec == 0.25);
	ck_assert(learned->recent.count == 1 &&
		  learned->recent.jobs[0].work_sec == 33.5);
}

START_TEST(format_1_is_read_and_written)
{
	lb_learned_week_t *week;
	lb_learned_t learned;
	char *text;

	ck_assert(!parse(&learned, stored, NULL));
	assert_stored(&learned);
	week = lb_vector_grow(&learned.weeks, 1, sizeof(*week), NULL);
	week->node = UINT64_MAX;
	week->percents[9] = 70;
	week->percents[167] = LB_UNKNOWN_PERCENT;
	text = lb_learned_format(&learned);
	lb_learned_clear(&learned);
	ck_assert(!parse(&learned, text, NULL));
	assert_stored(&learned);
	ck_assert_mem_eq(lb_learned_week(&learned, UINT64_MAX)->percents + 8,
			 "\0\106\0", 3);
	ck_assert_uint_eq(lb_learned_week(&learned, UINT64_MAX)->percents[167],
			  LB_UNKNOWN_PERCENT);
	lb_learned_clear(&learned);
	free(text);
}
END_TEST

START_TEST(what_a_later_release_adds_is_passed_over)
{
	lb_learned_t learned;
	lb_error_t err;

	ck_assert(!parse(&learned,
			 "lbhoa learned format 1 0 more\nspeeds 1 2\n"
			 "speed " KEY "1 2 1 0 more\nend\n",
			 NULL));
	ck_assert(lb_learned_speed(&learned, 0xa1)->speed == 2);
	lb_learned_clear(&learned);
	ck_assert(parse(&learned, "lbhoa learned format 2 0\nend\n", &err));
	ck_assert(strstr(err.text, "has format 2"));
}
END_TEST

START_TEST(a_damaged_file_gives_nothing_or_sound_values)
{
	uint64_t seed = 1;
	lb_learned_t learned;

	for (size_t len = 0; len < strlen(stored); len++) {
		ck_assert(lb_learned_parse(&learned, stored, len, NULL));
		ck_assert_uint_eq(learned.speeds.count, 0);
	}
	for (int turn = 0; turn < 20000; turn++) {
		char text[sizeof(stored)];
		const lb_learned_speed_t *node;

		memcpy(text, stored, sizeof(text));
		text[lb_random_below(&seed, sizeof(text) - 1)] =
			"0-. \n=x"[lb_random_below(&seed, 7)];
		parse(&learned, text, NULL);
		node = lb_learned_speed(&learned, 0xa2);
		ck_assert(!node || (node->speed > 0 && node->base_speed > 0));
		ck_assert(lb_learned_factor(&learned, 0xa4, 0xa1) > 0);
		lb_learned_clear(&learned);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("all");

	tcase_add_test(cases, format_1_is_read_and_written);
	tcase_add_test(cases, what_a_later_release_adds_is_passed_over);
	tcase_add_test(cases, a_damaged_file_gives_nothing_or_sound_values);
	return run_suite("learned format", cases);
}
