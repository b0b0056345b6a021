/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "sim/timers.h"

#include <math.h>
#include <stdlib.h>

int lb_timers_open(lb_timers_t *timers, uint32_t id_count)
{
	*timers =
		(lb_timers_t){calloc((size_t) id_count + 1, sizeof(lb_timer_t)),
			      calloc(id_count, sizeof(uint32_t)), 0};
	return timers->heap && timers->place ? 0 : -1;
}

void lb_timers_close(lb_timers_t *timers)
{
	free(timers->heap);
	free(timers->place);
}

static bool before(lb_timer_t a, lb_timer_t b)
{
	return a.at_sec != b.at_sec ? a.at_sec < b.at_sec : a.id < b.id;
}

static void put(lb_timers_t *timers, uint32_t place, lb_timer_t timer)
{
	timers->heap[place] = timer;
	timers->place[timer.id] = place;
}

/* Moves the hole at place to where the timer belongs. */
static void settle(lb_timers_t *timers, uint32_t place, lb_timer_t timer)
{
	const lb_timer_t *heap = timers->heap;

	for (; place > 1 && before(timer, heap[place / 2]); place /= 2)
		put(timers, place, heap[place / 2]);
	for (uint32_t child; (child = 2 * place) <= timers->count;
	     place = child) {
		child += child < timers->count &&
			 before(heap[child + 1], heap[child]);
		if (!before(heap[child], timer))
			break;
		put(timers, place, heap[child]);
	}
	put(timers, place, timer);
}

void lb_timers_set(lb_timers_t *timers, uint32_t id, double at_sec)
{
	uint32_t place = timers->place[id];

	if (!isinf(at_sec)) {
		settle(timers, place ? place : ++timers->count,
		       (lb_timer_t){at_sec, id});
	} else if (place) {
		lb_timer_t last = timers->heap[timers->count--];

		timers->place[id] = 0;
		if (place <= timers->count)
			settle(timers, place, last);
	}
}

double lb_timers_due_sec(const lb_timers_t *timers, uint32_t id)
{
	return timers->place[id] ? timers->heap[timers->place[id]].at_sec
				 : INFINITY;
}

void lb_timers_hasten(lb_timers_t *timers, uint32_t id, double at_sec)
{
	if (at_sec < lb_timers_due_sec(timers, id))
		lb_timers_set(timers, id, at_sec);
}

bool lb_timers_next(lb_timers_t *timers, lb_timer_t *timer)
{
	if (!timers->count)
		return false;
	*timer = timers->heap[1];
	lb_timers_set(timers, timer->id, INFINITY);
	return true;
}
