/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Clocks, in seconds. */

#ifndef LBHOA_AGENT_CLOCK_H
#define LBHOA_AGENT_CLOCK_H

#include <time.h>

static inline double lb_clock_sec(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

#endif
