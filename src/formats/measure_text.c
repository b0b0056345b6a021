/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/measure_text.h"

#include <math.h>

#define LEAST_SPEED 1e-6
#define MOST LB_PHRASE_MAX_NUMBER

static const struct {
	const char *key;
	double least, most;
} fields[LB_MEASURE_COUNT] = {
	[LB_OTHER_SHARE] = {" other=", 0, 1},
	[LB_JOBS_SHARE] = {" jobs=", 0, 1},
	[LB_JOBS_THREADS] = {" threads=", 0, 1e7},
	[LB_MEM_AVAILABLE_MB] = {" mb=", 0, MOST},
	[LB_NET_BPS] = {" net=", 0, MOST},
	[LB_LINK_BPS] = {" link=", LEAST_SPEED, MOST},
	[LB_CORE_SPEED] = {" speed=", LEAST_SPEED, MOST},
};

bool lb_put_measure(lb_pen_t *pen, lb_measure_t measure, double value)
{
	double least = fields[measure].least, most = fields[measure].most;

	if (!isfinite(value) || (least > 0 && value <= 0))
		return false;
	lb_put(pen, fields[measure].key);
	lb_put_number(pen, fmin(fmax(value, least), most), LB_MEASURE_DECIMALS);
	return true;
}

bool lb_take_measure_key(lb_cursor_t *cursor, lb_measure_t *measure)
{
	if (cursor->end - cursor->at < 2)
		return false;
	for (lb_measure_t m = 0; m < LB_MEASURE_COUNT; m++) {
		/* The first test only saves time. */
		if (cursor->at[1] == fields[m].key[1] &&
		    lb_take(cursor, fields[m].key)) {
			*measure = m;
			return true;
		}
	}
	return false;
}

bool lb_take_measure(lb_cursor_t *cursor, lb_measure_t measure, double *value)
{
	return lb_take_number(cursor, value) &&
	       *value >= fields[measure].least &&
	       *value <= fields[measure].most;
}

bool lb_skip_field(lb_cursor_t *cursor)
{
	if (!lb_take(cursor, " "))
		return false;
	while (cursor->at != cursor->end && *cursor->at != ' ' &&
	       *cursor->at != '\n')
		cursor->at++;
	return true;
}
