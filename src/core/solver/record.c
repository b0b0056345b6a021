/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/record.h"

#include <stdlib.h>
#include <string.h>

int lb_record_init(lb_record_t *r, const uint32_t *place_of,
		   uint32_t item_count, uint32_t place_count)
{
	*r = (lb_record_t){.limit_sec = INFINITY};
	r->late = malloc(2 * sizeof(uint32_t) * (place_count + item_count));
	r->has_moved = calloc(item_count, sizeof(bool));
	if (!r->late || !r->has_moved)
		return -1;
	r->late_index = r->late + place_count;
	r->best = r->late_index + place_count;
	r->moved = r->best + item_count;
	memcpy(r->best, place_of, item_count * sizeof(uint32_t));
	for (uint32_t i = 0; i < place_count; i++)
		r->late_index[i] = LB_NONE;
	return 0;
}

void lb_record_free(lb_record_t *r)
{
	if (!r)
		return;
	free(r->late);
	free(r->has_moved);
}

void lb_record_take(lb_record_t *r, const uint32_t *place_of,
		    double makespan_sec)
{
	while (r->moved_count) {
		uint32_t item = r->moved[--r->moved_count];

		r->best[item] = place_of[item];
		r->has_moved[item] = false;
	}
	r->limit_sec = makespan_sec * (1 - LB_TOLERANCE);
}

void lb_record_schedule(lb_record_t *r, const lb_schedule_t *s)
{
	double makespan_sec = 0;

	for (uint32_t l = 0; l < s->model->lane_count; l++)
		makespan_sec = lb_max(makespan_sec, lb_busy_until_sec(s, l));
	lb_record_take(r, s->lane_of, makespan_sec);
	for (uint32_t l = 0; l < s->model->lane_count; l++)
		lb_record_end(r, l, lb_busy_until_sec(s, l));
}

uint32_t lb_record_keep(lb_record_t *r, lb_schedule_t *s)
{
	for (uint32_t i = 0; i < s->touch_count; i++)
		lb_record_end(r, s->touches[i].lane,
			      lb_busy_until_sec(s, s->touches[i].lane));
	for (uint32_t i = 0; i < s->move_count; i++)
		lb_record_move(r, s->moves[i].task);
	lb_schedule_keep(s);
	if (r->late_count)
		return 0;
	lb_record_schedule(r, s);
	return s->model->lane_count;
}
