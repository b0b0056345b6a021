/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/calendar_windows.h"

#include <math.h>
#include <stdlib.h>

/* 1970-01-01 was a Thursday. */
#define EPOCH_IN_WEEK_MIN (3 * LB_DAY_MIN)

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

struct lb_calendar {
	size_t count, weekly_count;
	lb_window_t windows[]; /* weekly, then dated; ascending and disjoint */
};

static int _compare_windows(const lb_window_t *a, const lb_window_t *b)
{
	if (a->dated != b->dated)
		return ORDER(a->dated, b->dated);
	if (a->from_min != b->from_min)
		return ORDER(a->from_min, b->from_min);
	if (a->to_min != b->to_min)
		return ORDER(a->to_min, b->to_min);
	return ORDER(a->busy, b->busy);
}

static int _compare_pointed(const void *left, const void *right)
{
	const lb_window_t *const *a = left, *const *b = right;
	int order = _compare_windows(*a, *b);

	return order ? order : ORDER(*a, *b);
}

static bool _join(lb_calendar_t *calendar, const lb_window_t **sorted,
		  size_t count, const lb_window_t *clash[2])
{
	const lb_window_t *furthest = NULL; /* of those joined in last */
	lb_window_t *last = NULL;

	for (size_t i = 0; i < count; i++) {
		const lb_window_t *next = sorted[i];
		bool meets = last && last->dated == next->dated &&
			     next->from_min <= last->to_min;

		if (meets && next->busy == last->busy) {
			if (next->to_min > last->to_min) {
				last->to_min = next->to_min;
				furthest = next;
			}
		} else if (meets && next->from_min < last->to_min) {
			clash[0] = furthest < next ? furthest : next;
			clash[1] = furthest < next ? next : furthest;
			return false;
		} else {
			last = &calendar->windows[calendar->count++];
			*last = *next;
			furthest = next;
			calendar->weekly_count += !next->dated;
		}
	}
	return true;
}

lb_calendar_t *lb_calendar_new(const lb_window_t *windows, size_t count,
			       const lb_window_t *clash[2])
{
	const lb_window_t **sorted = calloc(count + 1, sizeof(*sorted));
	lb_calendar_t *calendar =
		calloc(1, sizeof(*calendar) + count * sizeof(*windows));
	bool made = false;

	clash[0] = clash[1] = NULL;
	if (sorted && calendar) {
		for (size_t i = 0; i < count; i++)
			sorted[i] = &windows[i];
		qsort(sorted, count, sizeof(*sorted), _compare_pointed);
		made = _join(calendar, sorted, count, clash);
	}
	free(sorted);
	if (made)
		return calendar;
	free(calendar);
	return NULL;
}

void lb_calendar_free(lb_calendar_t *calendar)
{
	free(calendar);
}

int lb_calendar_compare(const lb_calendar_t *a, const lb_calendar_t *b)
{
	int order = ORDER(a->count, b->count);

	for (size_t i = 0; !order && i < a->count; i++)
		order = _compare_windows(&a->windows[i], &b->windows[i]);
	return order;
}

/* Lowers *until_min to the next edge of a window, if there is one. */
static double _level_among(const lb_window_t *windows, size_t count,
			   int64_t at_min, int64_t *until_min)
{
	size_t low = 0, high = count;
	int64_t edge_min;
	bool inside;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (windows[middle].to_min <= at_min)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == count)
		return NAN;
	inside = windows[low].from_min <= at_min;
	edge_min = inside ? windows[low].to_min : windows[low].from_min;
	if (edge_min < *until_min)
		*until_min = edge_min;
	return inside ? windows[low].busy : NAN;
}

double lb_calendar_level(const lb_calendar_t *calendar, int64_t local_min,
			 int64_t *until_min)
{
	size_t weekly = calendar->weekly_count;
	int64_t in_week_min = (local_min + EPOCH_IN_WEEK_MIN) % LB_WEEK_MIN;
	int64_t monday_min;
	double busy;

	if (in_week_min < 0)
		in_week_min += LB_WEEK_MIN;
	monday_min = local_min - in_week_min;
	*until_min = monday_min + LB_WEEK_MIN;
	busy = _level_among(calendar->windows + weekly,
			    calendar->count - weekly, local_min, until_min);
	if (!isnan(busy))
		return busy;
	*until_min -= monday_min;
	busy = _level_among(calendar->windows, weekly, in_week_min, until_min);
	*until_min += monday_min;
	return busy;
}
