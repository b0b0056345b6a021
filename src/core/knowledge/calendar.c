/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads a calendar ahead. The level at a moment is that of the wall clock's
 * reading, so a skipped hour never applies and a repeated one applies twice.
 */

#include "core/knowledge/calendar.h"

#include <math.h>

#include "core/knowledge/calendar_windows.h"

/* No time zone changes its offset and changes it back within this. */
#define PROBE_SEC 86400
/* The horizon moves on and the present gap shrinks, even with no change. */
#define OUTLOOK_LIFE_SEC 3600

/* Goes from now to the horizon in steps that each have one level. */
typedef struct {
	const lb_calendar_t *calendar;
	lb_utc_offset_fn offset;
	double horizon_sec;
	int64_t next_sec;
	int32_t offset_sec;
	int64_t offset_until_sec;

	/* The step. Its neighbours may have the same level. */
	double from_sec, to_sec;
	double busy; /* NAN outside the windows */
} walk_t;

static walk_t _start(const lb_calendar_t *calendar, double now_sec,
		     lb_utc_offset_fn offset)
{
	return (walk_t){.calendar = calendar,
			.offset = offset,
			.horizon_sec = now_sec + LB_CALENDAR_AHEAD_SEC,
			.next_sec = (int64_t) floor(now_sec),
			.offset_until_sec = INT64_MIN,
			.to_sec = now_sec};
}

static void _learn_offset(walk_t *walk)
{
	int64_t same_sec = walk->next_sec, other_sec = same_sec + PROBE_SEC;

	walk->offset_sec = walk->offset(same_sec);
	while (walk->offset(other_sec) == walk->offset_sec) {
		if ((double) other_sec >= walk->horizon_sec) {
			walk->offset_until_sec = other_sec;
			return;
		}
		same_sec = other_sec;
		other_sec += PROBE_SEC;
	}
	while (other_sec - same_sec > 1) {
		int64_t middle_sec = same_sec + (other_sec - same_sec) / 2;

		if (walk->offset(middle_sec) == walk->offset_sec)
			same_sec = middle_sec;
		else
			other_sec = middle_sec;
	}
	walk->offset_until_sec = other_sec;
}

static bool _step(walk_t *walk)
{
	int64_t local_sec, until_min;

	if (!(walk->to_sec < walk->horizon_sec))
		return false;
	if (walk->next_sec >= walk->offset_until_sec)
		_learn_offset(walk);
	local_sec = walk->next_sec + walk->offset_sec;
	walk->busy = lb_calendar_level(walk->calendar,
				       local_sec / 60 - (local_sec % 60 < 0),
				       &until_min);
	walk->next_sec = until_min * 60 - walk->offset_sec;
	if (walk->next_sec > walk->offset_until_sec)
		walk->next_sec = walk->offset_until_sec;
	walk->from_sec = walk->to_sec;
	walk->to_sec = (double) walk->next_sec < walk->horizon_sec
			       ? (double) walk->next_sec
			       : walk->horizon_sec;
	return true;
}

static void _note_change(lb_outlook_t *outlook, double at_sec, double busy)
{
	uint32_t count = outlook->rise_count;

	if (at_sec < outlook->until_sec)
		outlook->until_sec = at_sec;
	if (!(busy > (count ? outlook->rises[count - 1].busy : 0)))
		return;
	if (count == LB_MAX_RISES)
		outlook->rises[count - 1].busy = busy;
	else
		outlook->rises[outlook->rise_count++] =
			(lb_rise_t){.at_sec = at_sec, .busy = busy};
}

/* walk is at its first step. */
static void _measure_gaps(lb_outlook_t *outlook, walk_t walk)
{
	double since_sec[LB_MAX_RISES];

	for (uint32_t r = 0; r < LB_MAX_RISES; r++)
		since_sec[r] = walk.from_sec;
	do {
		for (uint32_t r = 0; r < outlook->rise_count; r++) {
			lb_rise_t *rise = &outlook->rises[r];
			double gap_sec = walk.to_sec - since_sec[r];

			if (walk.busy >= rise->busy)
				since_sec[r] = walk.to_sec;
			else if (gap_sec > rise->longest_gap_sec)
				rise->longest_gap_sec = gap_sec;
		}
	} while (_step(&walk));
}

lb_outlook_t lb_calendar_outlook(const lb_calendar_t *calendar, double now_sec,
				 lb_utc_offset_fn offset)
{
	lb_outlook_t outlook = {.until_sec = now_sec + OUTLOOK_LIFE_SEC};
	walk_t first = _start(calendar, now_sec, offset), walk;
	double before;

	_step(&first);
	before = outlook.busy = first.busy;
	for (walk = first; _step(&walk); before = walk.busy)
		if (walk.busy != before && !(isnan(walk.busy) && isnan(before)))
			_note_change(&outlook, walk.from_sec, walk.busy);
	if (outlook.rise_count)
		_measure_gaps(&outlook, first);
	return outlook;
}

double lb_calendar_opens_sec(const lb_calendar_t *calendar, double now_sec,
			     double max_busy, double duration_sec,
			     lb_utc_offset_fn offset)
{
	walk_t walk = _start(calendar, now_sec, offset);
	double since_sec = now_sec;

	while (_step(&walk)) {
		if (walk.busy > max_busy)
			since_sec = walk.to_sec;
		else if (walk.to_sec - since_sec >= duration_sec)
			return since_sec;
	}
	return since_sec == now_sec ? now_sec : INFINITY;
}
