/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/speed.h"

#include <math.h>

#define QUIET_SHARE 0.25
#define SOON_SEC 20.0
#define RARELY_SEC 900.0
#define BUSY_CONFIDENCE 0.3

static bool quiet(const lb_sample_t *sample)
{
	return sample->values[LB_OTHER_SHARE] + sample->values[LB_JOBS_SHARE] <=
	       QUIET_SHARE;
}

bool lb_speed_due(const lb_speed_t *speed, const lb_sample_t *sample,
		  double now_sec)
{
	if (speed->runs < LB_SPEED_RESULTS)
		return true;
	if (quiet(sample))
		return now_sec >= speed->due_sec;
	/* A node that is never quiet must not be known by its start alone. */
	return speed->confidence < 1 && now_sec >= speed->due_sec + RARELY_SEC;
}

void lb_speed_record(lb_speed_t *speed, const lb_sample_t *sample,
		     double now_sec, double result)
{
	speed->results[speed->runs++ % LB_SPEED_RESULTS] = result;
	speed->due_sec =
		now_sec + (speed->runs <= LB_SPEED_RESULTS || !quiet(sample)
				   ? SOON_SEC
				   : RARELY_SEC);
	/* The best result counts, and no busy run pushes a quiet one out. */
	speed->confidence =
		fmax(speed->confidence, quiet(sample) ? 1 : BUSY_CONFIDENCE);
}

double lb_speed_value(const lb_speed_t *speed, const lb_sample_t *sample)
{
	double best = 0;

	/* Whatever disturbs a run slows it. */
	for (int i = 0; i < LB_SPEED_RESULTS; i++)
		best = fmax(best, speed->results[i]);
	return best > 0 ? best * fmin(1, sample->quota_cpus) : NAN;
}
