/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calendars in real time zones, by example and against a model of minutes. */

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "core/knowledge/calendar_windows.h"
#include "suite.h"

#define HOUR_SEC 3600.0
#define AHEAD_MIN (15 * LB_DAY_MIN)
#define MAX_WINDOWS 24
#define SUNDAY_MIN (6 * LB_DAY_MIN)

static void use_zone(const char *zone)
{
	setenv("TZ", zone, 1);
	tzset();
}

static struct tm wall_clock(int64_t time_sec)
{
	time_t time = time_sec;
	struct tm local;

	localtime_r(&time, &local);
	return local;
}

static int32_t offset(int64_t time_sec)
{
	return (int32_t) wall_clock(time_sec).tm_gmtoff;
}

static double utc(const char *text)
{
	struct tm parts = {0};

	ck_assert(strptime(text, "%Y-%m-%d %H:%M", &parts));
	return (double) timegm(&parts);
}

static lb_calendar_t *make(const lb_window_t *windows, size_t count)
{
	const lb_window_t *clash[2];
	lb_calendar_t *calendar = lb_calendar_new(windows, count, clash);

	ck_assert_ptr_nonnull(calendar);
	return calendar;
}

static lb_calendar_t *daily(int days, int from_hour, int to_hour)
{
	lb_window_t windows[7];

	for (int day = 0; day < days; day++)
		windows[day] = (lb_window_t){day * LB_DAY_MIN + from_hour * 60,
					     day * LB_DAY_MIN + to_hour * 60,
					     0.7, false};
	return make(windows, days);
}

START_TEST(test_office_hours)
{
	lb_calendar_t *office = daily(5, 9, 18);
	double now_sec = utc("2026-01-05 07:30"); /* Monday, 08:30 in Berlin */
	lb_outlook_t outlook;

	use_zone("Europe/Berlin");
	outlook = lb_calendar_outlook(office, now_sec, offset);
	ck_assert(isnan(outlook.busy) && outlook.rise_count == 1);
	ck_assert_double_eq(outlook.until_sec, now_sec + 1800);
	ck_assert_double_eq(outlook.rises[0].at_sec, now_sec + 1800);
	ck_assert_double_eq(outlook.rises[0].longest_gap_sec, 63 * HOUR_SEC);
	ck_assert_double_eq(
		lb_calendar_opens_sec(office, now_sec, 0.1, 1800, offset),
		now_sec);
	ck_assert_double_eq(
		lb_calendar_opens_sec(office, now_sec, 0.1, 1801, offset),
		utc("2026-01-05 17:00"));
	ck_assert_double_eq(lb_calendar_opens_sec(office, now_sec, 0.1,
						  63 * HOUR_SEC, offset),
			    utc("2026-01-09 17:00"));
	ck_assert(isinf(lb_calendar_opens_sec(office, now_sec, 0.1,
					      64 * HOUR_SEC, offset)));
	ck_assert_double_eq(
		lb_calendar_opens_sec(office, now_sec, 0.7, INFINITY, offset),
		now_sec);
	lb_calendar_free(office);
}
END_TEST

START_TEST(test_touching_windows_are_one)
{
	lb_calendar_t *always = daily(7, 0, 24);
	double now_sec = utc("2026-03-25 12:00");
	lb_outlook_t outlook;

	use_zone("Europe/Berlin");
	outlook = lb_calendar_outlook(always, now_sec, offset);
	ck_assert(outlook.busy == 0.7 && !outlook.rise_count);
	ck_assert(
		isinf(lb_calendar_opens_sec(always, now_sec, 0.69, 0, offset)));
	lb_calendar_free(always);
}
END_TEST

START_TEST(test_skipped_and_repeated_hour)
{
	lb_calendar_t *night = make(
		&(lb_window_t){SUNDAY_MIN + 120, SUNDAY_MIN + 150, 0.5, false},
		1);

	use_zone("Europe/Berlin");
	ck_assert_double_eq(
		lb_calendar_outlook(night, utc("2026-03-28 12:00"), offset)
			.rises[0]
			.at_sec,
		utc("2026-04-05 00:00"));
	ck_assert_double_eq(
		lb_calendar_outlook(night, utc("2026-10-25 00:10"), offset)
			.rises[0]
			.at_sec,
		utc("2026-10-25 01:00"));
	ck_assert_double_eq(lb_calendar_opens_sec(night,
						  utc("2026-10-25 00:10"), 0,
						  HOUR_SEC, offset),
			    utc("2026-10-25 01:30"));
	lb_calendar_free(night);
}
END_TEST

START_TEST(test_last_rise_stands_for_the_rest)
{
	double now_sec = utc("2026-01-05 00:00");
	lb_window_t windows[6];
	lb_calendar_t *stairs;
	lb_outlook_t outlook;

	for (int i = 0; i < 6; i++)
		windows[i] = (lb_window_t){60 * (i + 1), 60 * (i + 2),
					   (i + 1) / 10.0, false};
	stairs = make(windows, 6);
	use_zone("UTC");
	outlook = lb_calendar_outlook(stairs, now_sec, offset);
	ck_assert_uint_eq(outlook.rise_count, 4);
	ck_assert_double_eq(outlook.rises[3].at_sec, now_sec + 4 * HOUR_SEC);
	ck_assert_double_eq(outlook.rises[3].busy, 0.6);
	ck_assert_double_eq(outlook.rises[3].longest_gap_sec, 167 * HOUR_SEC);
	lb_calendar_free(stairs);
}
END_TEST

/* The model: the level of each minute, straight from the windows as given. */
typedef struct {
	lb_window_t windows[MAX_WINDOWS];
	size_t count;
	double now_sec;
	int64_t start_sec;	      /* of the minute that holds now_sec */
	double levels[AHEAD_MIN + 1]; /* -1 outside the windows */
	int minutes;
} model_t;

static double model_level(const model_t *model, int64_t time_sec)
{
	struct tm local = wall_clock(time_sec);
	int64_t weekly_min = (local.tm_wday + 6) % 7 * LB_DAY_MIN +
			     local.tm_hour * 60 + local.tm_min;
	int64_t dated_min = timegm(&local) / 60;
	double level = -1;

	for (size_t i = 0; i < model->count; i++) {
		const lb_window_t *window = &model->windows[i];
		int64_t at_min = window->dated ? dated_min : weekly_min;

		if (at_min < window->from_min || at_min >= window->to_min)
			continue;
		if (window->dated)
			return window->busy;
		level = window->busy;
	}
	return level;
}

/* When a minute starts, kept between now and the horizon. */
static double edge_sec(const model_t *model, int minute)
{
	return fmin(
		fmax((double) model->start_sec + 60.0 * minute, model->now_sec),
		model->now_sec + LB_CALENDAR_AHEAD_SEC);
}

static double model_gap_sec(const model_t *model, double busy)
{
	double longest_sec = 0;

	for (int minute = 0, first = 0; minute < model->minutes; minute++) {
		if (model->levels[minute] >= busy)
			first = minute + 1;
		longest_sec = fmax(longest_sec, edge_sec(model, minute + 1) -
							edge_sec(model, first));
	}
	return longest_sec;
}

static double model_opens_sec(const model_t *model, double max_busy,
			      double duration_sec)
{
	double opens_sec = INFINITY;
	int blocked = model->minutes;

	for (int minute = model->minutes - 1; minute >= 0; minute--) {
		if (model->levels[minute] > max_busy)
			blocked = minute;
		else if (edge_sec(model, blocked) - edge_sec(model, minute) >=
			 duration_sec)
			opens_sec = edge_sec(model, minute);
	}
	return blocked == model->minutes ? model->now_sec : opens_sec;
}

static void check_outlook(const model_t *model, const lb_outlook_t *outlook)
{
	double highest = 0;
	uint32_t count = 0;

	ck_assert_double_eq(isnan(outlook->busy) ? -1 : outlook->busy,
			    model->levels[0]);
	ck_assert_double_gt(outlook->until_sec, model->now_sec);
	for (int minute = 1; minute < model->minutes; minute++) {
		double level = model->levels[minute];

		if (level == model->levels[minute - 1])
			continue;
		ck_assert_double_le(outlook->until_sec,
				    edge_sec(model, minute));
		if (level <= highest)
			continue;
		highest = level;
		if (count < LB_MAX_RISES)
			ck_assert_double_eq(outlook->rises[count].at_sec,
					    edge_sec(model, minute));
		if (count < LB_MAX_RISES - 1)
			ck_assert_double_eq(outlook->rises[count].busy, level);
		count++;
	}
	ck_assert_uint_eq(outlook->rise_count,
			  count < LB_MAX_RISES ? count : LB_MAX_RISES);
	if (count)
		ck_assert_double_eq(
			outlook->rises[outlook->rise_count - 1].busy, highest);
	for (uint32_t r = 0; r < outlook->rise_count; r++)
		ck_assert_double_eq(
			outlook->rises[r].longest_gap_sec,
			model_gap_sec(model, outlook->rises[r].busy));
}

static bool clashes(const lb_window_t *a, const lb_window_t *b)
{
	return a->dated == b->dated && a->busy != b->busy &&
	       a->from_min < b->to_min && b->from_min < a->to_min;
}

/* Many have an edge in the small hours of the day on which the clocks change.
 */
static lb_window_t random_window(int64_t change_sec, unsigned *seed)
{
	int64_t change_day_min =
		(change_sec + offset(change_sec)) / 86400 * LB_DAY_MIN;
	lb_window_t window = {.busy = rand_r(seed) % 11 / 10.0,
			      .dated = rand_r(seed) % 3 == 0};

	if (rand_r(seed) % 3)
		window.from_min =
			window.dated ? change_day_min +
					       (rand_r(seed) % 480 - 240) * 60
				     : rand_r(seed) % 168 * 60;
	else
		window.from_min = (window.dated ? change_day_min : SUNDAY_MIN) +
				  rand_r(seed) % 16 * 15;
	window.to_min = window.from_min +
			(1 + rand_r(seed) % 8) * (rand_r(seed) % 2 ? 15 : 360);
	if (!window.dated && window.to_min > LB_WEEK_MIN)
		window.to_min = LB_WEEK_MIN;
	return window;
}

/* Adds windows, and checks that just those which clash are refused. */
static void draw_windows(model_t *model, int64_t change_sec, unsigned *seed)
{
	model->count = 0;
	for (int left = rand_r(seed) % MAX_WINDOWS; left; left--) {
		lb_window_t *added = &model->windows[model->count];
		const lb_window_t *clash[2];
		lb_calendar_t *calendar;
		bool bad = false;

		*added = random_window(change_sec, seed);
		for (size_t i = 0; i < model->count; i++)
			bad |= clashes(&model->windows[i], added);
		calendar = lb_calendar_new(model->windows, model->count + 1,
					   clash);
		ck_assert(bad == !calendar);
		ck_assert(!bad ||
			  (clash[1] == added && clashes(clash[0], added)));
		model->count += !bad;
		lb_calendar_free(calendar);
	}
}

static const struct {
	const char *zone, *utc;
	int shift_min;
} changes[] = {
	{"Europe/Berlin", "2026-03-29 01:00", 60},
	{"Europe/Berlin", "2026-10-25 01:00", -60},
	{"America/New_York", "2026-03-08 07:00", 60},
	{"America/New_York", "2026-11-01 06:00", -60},
	{"Australia/Lord_Howe", "2026-04-04 15:00", -30},
	{"Australia/Lord_Howe", "2026-10-03 15:30", 30},
	/* Back across midnight, and a whole day skipped. */
	{"America/Sao_Paulo", "2018-02-18 02:00", -60},
	{"Pacific/Apia", "2011-12-30 10:00", LB_DAY_MIN},
};

START_TEST(test_against_the_model)
{
	static const double durations_sec[] = {0,
					       1,
					       1800,
					       3600,
					       6 * HOUR_SEC,
					       48 * HOUR_SEC,
					       200 * HOUR_SEC,
					       INFINITY};
	static model_t model;
	int64_t change_sec = (int64_t) utc(changes[_i].utc);
	unsigned seed = _i + 1;

	use_zone(changes[_i].zone);
	ck_assert_msg(offset(change_sec) - offset(change_sec - 1) ==
			      changes[_i].shift_min * 60,
		      "no such change in %s: is tzdata installed?",
		      changes[_i].zone);
	for (int round = 0; round < 60; round++) {
		int before_min = rand_r(&seed) % 2
					 ? rand_r(&seed) % AHEAD_MIN
					 : (rand_r(&seed) % 16 - 6) * 15;
		lb_calendar_t *calendar;
		lb_outlook_t outlook;

		draw_windows(&model, change_sec, &seed);
		model.start_sec = change_sec - 60 * (int64_t) before_min;
		model.now_sec = (double) model.start_sec + round % 2 * 59.5;
		model.minutes = AHEAD_MIN + round % 2;
		for (int minute = 0; minute < model.minutes; minute++)
			model.levels[minute] = model_level(
				&model,
				model.start_sec + 60 * (int64_t) minute);

		calendar = make(model.windows, model.count);
		outlook = lb_calendar_outlook(calendar, model.now_sec, offset);
		check_outlook(&model, &outlook);
		for (size_t i = 0; i < COUNT(durations_sec); i++) {
			double max_busy = rand_r(&seed) % 11 / 10.0;

			ck_assert_double_eq(
				lb_calendar_opens_sec(calendar, model.now_sec,
						      max_busy,
						      durations_sec[i], offset),
				model_opens_sec(&model, max_busy,
						durations_sec[i]));
		}
		lb_calendar_free(calendar);
	}
}
END_TEST

int main(void)
{
	TCase *cases = tcase_create("calendar");

	tcase_add_test(cases, test_office_hours);
	tcase_add_test(cases, test_touching_windows_are_one);
	tcase_add_test(cases, test_skipped_and_repeated_hour);
	tcase_add_test(cases, test_last_rise_stands_for_the_rest);
	tcase_add_loop_test(cases, test_against_the_model, 0, COUNT(changes));
	return run_suite("calendar", cases);
}
