/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/week.h"

#include <math.h>
#include <string.h>

#include "core/knowledge/calendar_windows.h"
#include "core/learn/median.h"

/* 1970-01-01 was a Thursday. */
#define EPOCH_HOUR_OF_WEEK (3 * 24)
/* A week bears a level out if it was at most this many points below it. */
#define TOLERANCE_PERCENT 15
/* Two weeks of two, three of three or four, or four of five. */
#define LEAST_CONFIDENCE 0.59
#define STEP_PERCENT 5

void lb_diary_note(lb_diary_t *diary, int64_t hour, double busy)
{
	uint8_t *percent = &diary->percents[hour % LB_DIARY_HOURS];

	if (hour < diary->last_hour && hour > diary->last_hour - LB_WEEK_HOURS)
		return; /* the clock has been put back */
	if (hour < diary->last_hour ||
	    hour - diary->last_hour >= LB_DIARY_HOURS)
		memset(diary->percents, LB_UNKNOWN_PERCENT,
		       sizeof(diary->percents));
	else
		for (int64_t h = diary->last_hour + 1; h <= hour; h++)
			diary->percents[h % LB_DIARY_HOURS] =
				LB_UNKNOWN_PERCENT;
	diary->last_hour = hour;
	if (*percent == LB_UNKNOWN_PERCENT) {
		diary->sample_count = 0;
	} else if (!diary->sample_count) {
		diary->mean = *percent / 100.0;
		diary->sample_count = 1;
	}
	diary->mean += (busy - diary->mean) / ++diary->sample_count;
	*percent = (uint8_t) lround(100 * fmin(fmax(diary->mean, 0), 1));
}

uint8_t lb_diary_percent(const lb_diary_t *diary, int64_t hour)
{
	if (hour <= 0 || hour > diary->last_hour ||
	    hour <= diary->last_hour - LB_DIARY_HOURS)
		return LB_UNKNOWN_PERCENT;
	return diary->percents[hour % LB_DIARY_HOURS];
}

unsigned lb_hour_of_week(int64_t hour)
{
	return (unsigned) ((uint64_t) (hour + EPOCH_HOUR_OF_WEEK) %
			   LB_WEEK_HOURS);
}

/* The same hour in the weeks before now. Returns how many are known. */
static size_t _recall(const lb_diary_t *diary, int64_t hour, int64_t now_hour,
		      double *percents)
{
	size_t count = 0;

	for (int64_t h = hour - LB_WEEK_HOURS;
	     h > now_hour - LB_DIARY_HOURS && h > 0; h -= LB_WEEK_HOURS)
		if (lb_diary_percent(diary, h) <= 100)
			percents[count++] = lb_diary_percent(diary, h);
	return count;
}

bool lb_week_learn(lb_week_t *week, const lb_diary_t *diary, int64_t hour,
		   double light)
{
	bool any = false;

	for (int64_t h = hour; h < hour + LB_WEEK_HOURS; h++) {
		size_t slot = lb_hour_of_week(h);
		double seen[LB_DIARY_HOURS / LB_WEEK_HOURS + 1];
		size_t count = _recall(diary, h, hour, seen), agreeing = 0;
		double level =
			count ? lb_nth_least(seen, count, (count - 1) / 2) : 0;

		for (size_t s = 0; s < count; s++)
			agreeing += seen[s] >= level - TOLERANCE_PERCENT;
		week->confidences[slot] =
			(float) agreeing / (float) (count + 1);
		week->percents[slot] = LB_UNKNOWN_PERCENT;
		level = STEP_PERCENT * round(level / STEP_PERCENT);
		if (week->confidences[slot] >= LEAST_CONFIDENCE &&
		    level > 100 * light + 1e-6) {
			week->percents[slot] = (uint8_t) level;
			any = true;
		}
	}
	return any;
}

lb_calendar_t *lb_week_calendar(const uint8_t percents[LB_WEEK_HOURS])
{
	lb_window_t windows[LB_WEEK_HOURS];
	const lb_window_t *clash[2];
	size_t count = 0;

	for (int64_t h = 0; h < LB_WEEK_HOURS; h++)
		if (percents[h] <= 100)
			windows[count++] =
				(lb_window_t){h * 60, (h + 1) * 60,
					      percents[h] / 100.0, false};
	return lb_calendar_new(windows, count, clash);
}
