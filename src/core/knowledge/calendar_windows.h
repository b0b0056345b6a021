/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A calendar's windows, in minutes on the wall clock. Dated ones count from
 * 1970-01-01 00:00, weekly ones from Monday 00:00.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_CALENDAR_WINDOWS_H
#define LBHOA_CORE_KNOWLEDGE_CALENDAR_WINDOWS_H

#include <stdbool.h>
#include <stddef.h>

#include "core/knowledge/calendar.h"

#define LB_DAY_MIN 1440
#define LB_WEEK_MIN 10080

typedef struct {
	int64_t from_min, to_min; /* from < to; if weekly, within one week */
	double busy;		  /* 0 to 1 */
	bool dated;		  /* overrides the weekly ones while it lasts */
} lb_window_t;

/*
 * Returns NULL if two windows of one kind overlap with different levels, and
 * points clash at them in the order given; or without memory, and sets clash
 * to NULLs.
 */
lb_calendar_t *lb_calendar_new(const lb_window_t *windows, size_t count,
			       const lb_window_t *clash[2]);

void lb_calendar_free(lb_calendar_t *calendar);

/* An order in which calendars are equal if their joined windows are. */
int lb_calendar_compare(const lb_calendar_t *a, const lb_calendar_t *b);

/* The level, or NAN outside the windows. It holds at least to *until_min. */
double lb_calendar_level(const lb_calendar_t *calendar, int64_t local_min,
			 int64_t *until_min);

#endif
