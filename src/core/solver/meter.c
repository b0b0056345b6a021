/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/meter.h"

#include <math.h>

/* Some tens of microseconds, so that reading the clock costs little. */
#define TICKS_PER_READ 4096
/* Only for choosing how to spend time: the clock says when it is spent. */
#define TICKS_PER_SEC 8e8

void lb_meter_init(lb_meter_t *meter, const lb_solve_options_t *options)
{
	*meter = (lb_meter_t){.now_sec = options->now_sec,
			      .deadline_sec = INFINITY,
			      .max_ticks = INFINITY};
	if (options->now_sec)
		meter->deadline_sec =
			lb_meter_now_sec(meter) + options->budget_sec;
	if (options->max_steps)
		meter->max_ticks =
			(double) options->max_steps * LB_TICKS_PER_STEP;
}

double lb_meter_now_sec(lb_meter_t *meter)
{
	if (meter->now_sec)
		meter->read_sec = meter->now_sec();
	meter->next_read_ticks = meter->ticks + TICKS_PER_READ;
	return meter->read_sec;
}

void lb_meter_stage(lb_meter_t *meter, double share, double max_ticks)
{
	double now_sec = lb_meter_now_sec(meter);
	double ticks = (double) meter->ticks;

	meter->stage.start_sec = now_sec;
	meter->stage.stop_sec =
		now_sec + share * (meter->deadline_sec - now_sec);
	meter->stage.start_ticks = ticks;
	meter->stage.stop_ticks =
		ticks + fmin(max_ticks, share * (meter->max_ticks - ticks));
	meter->stage.over = lb_meter_spent(meter);
}

lb_meter_t lb_meter_within(const lb_meter_t *meter)
{
	lb_meter_t inner = *meter;

	inner.deadline_sec = meter->stage.stop_sec;
	inner.max_ticks = meter->stage.stop_ticks;
	return inner;
}

double lb_meter_stage_ticks(const lb_meter_t *meter)
{
	double ticks = meter->stage.stop_ticks - meter->stage.start_ticks;
	double sec = meter->stage.stop_sec - meter->stage.start_sec;

	return fmax(0, fmin(ticks, sec * TICKS_PER_SEC));
}

bool lb_meter_spend(lb_meter_t *meter, uint64_t ticks)
{
	meter->ticks += ticks;
	if ((double) meter->ticks >= meter->stage.stop_ticks ||
	    (meter->ticks >= meter->next_read_ticks &&
	     lb_meter_now_sec(meter) >= meter->stage.stop_sec))
		meter->stage.over = true;
	return !meter->stage.over;
}

double lb_meter_progress(const lb_meter_t *meter)
{
	double by_time = (meter->read_sec - meter->stage.start_sec) /
			 (meter->stage.stop_sec - meter->stage.start_sec);
	double by_ticks = ((double) meter->ticks - meter->stage.start_ticks) /
			  (meter->stage.stop_ticks - meter->stage.start_ticks);

	return meter->stage.over ? 1
				 : fmax(0, fmin(1, fmax(by_time, by_ticks)));
}

bool lb_meter_late(lb_meter_t *meter)
{
	return lb_meter_now_sec(meter) >= meter->deadline_sec;
}

bool lb_meter_spent(lb_meter_t *meter)
{
	return (double) meter->ticks >= meter->max_ticks ||
	       lb_meter_late(meter);
}
