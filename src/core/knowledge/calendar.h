/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An owner's calendar: the share of a node's CPUs that they use, by local time.
 * Times here are seconds since the epoch.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_CALENDAR_H
#define LBHOA_CORE_KNOWLEDGE_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

/* How far a calendar is read ahead. */
#define LB_CALENDAR_AHEAD_SEC (15 * 24 * 3600.0)
#define LB_MAX_RISES 4

typedef struct lb_calendar lb_calendar_t;

/* Seconds by which local time is ahead of UTC at that moment. */
typedef int32_t (*lb_utc_offset_fn)(int64_t time_sec);

typedef struct {
	double at_sec;
	double busy; /* 0 to 1 */
	/* The longest stretch ahead that stays below busy, as far as read. */
	double longest_gap_sec;
} lb_rise_t;

/* A calendar as it looks from one moment. */
typedef struct {
	double busy;	  /* now, 0 to 1; NAN outside its windows */
	double until_sec; /* the outlook is to be made anew by then */
	/*
	 * Later changes to a level above 0 and above all earlier entries.
	 * Windows that touch with one level are one. The last entry has the
	 * highest level, and stands for those that have no room.
	 */
	lb_rise_t rises[LB_MAX_RISES];
	uint32_t rise_count;
	bool learned; /* the caller's: it is not the owner's word */
} lb_outlook_t;

lb_outlook_t lb_calendar_outlook(const lb_calendar_t *calendar, double now_sec,
				 lb_utc_offset_fn offset);

/*
 * The first moment, from now on, at which the calendar stays at or below
 * max_busy for duration_sec, which may be 0. INFINITY if it sees none. If it
 * sees nothing above max_busy, that is now, however long the duration.
 */
double lb_calendar_opens_sec(const lb_calendar_t *calendar, double now_sec,
			     double max_busy, double duration_sec,
			     lb_utc_offset_fn offset);

#endif
