/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A node's load from outside Slurm over the last weeks, and the week that it
 * suggests. Hours count on the local clock, from 1970-01-01 00:00.
 */

#ifndef LBHOA_CORE_LEARN_WEEK_H
#define LBHOA_CORE_LEARN_WEEK_H

#include "core/knowledge/calendar.h"

#define LB_WEEK_HOURS 168
#define LB_DIARY_HOURS (5 * LB_WEEK_HOURS + 1)
#define LB_UNKNOWN_PERCENT UINT8_MAX

/* All zero to begin with. The history stores the first two. */
typedef struct {
	int64_t last_hour;
	uint8_t percents[LB_DIARY_HOURS]; /* at hour % LB_DIARY_HOURS */
	double mean;			  /* of last_hour so far */
	uint32_t sample_count;
} lb_diary_t;

/* By hour from Monday 00:00; LB_UNKNOWN_PERCENT where it is not sure. */
typedef struct {
	uint8_t percents[LB_WEEK_HOURS];
	float confidences[LB_WEEK_HOURS]; /* 0 to 1 */
} lb_week_t;

/* Samples should be evenly spaced. busy is 0 to 1. */
void lb_diary_note(lb_diary_t *diary, int64_t hour, double busy);

/* LB_UNKNOWN_PERCENT for an hour that it does not have. */
uint8_t lb_diary_percent(const lb_diary_t *diary, int64_t hour);

/* From Monday 00:00. */
unsigned lb_hour_of_week(int64_t hour);

/* Only hours above light count. Returns whether there are any. */
bool lb_week_learn(lb_week_t *week, const lb_diary_t *diary, int64_t hour,
		   double light);

/* Returns NULL without memory. */
lb_calendar_t *lb_week_calendar(const uint8_t percents[LB_WEEK_HOURS]);

#endif
