/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Clocks, in seconds. */

#ifndef LBHOA_SYSTEM_CLOCK_H
#define LBHOA_SYSTEM_CLOCK_H

#include <time.h>

static inline double lb_clock_sec(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

/* Steady, for plans and time-outs. */
static inline double lb_now_sec(void)
{
	return lb_clock_sec(CLOCK_MONOTONIC);
}

/* Since the epoch, for calendars and for what is shown or stored. */
static inline double lb_wall_sec(void)
{
	return lb_clock_sec(CLOCK_REALTIME);
}

#endif
