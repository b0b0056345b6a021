/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steady clock that both plugins read. */

#ifndef LBHOA_CONTROLLER_CLOCK_H
#define LBHOA_CONTROLLER_CLOCK_H

#include <time.h>

static inline double lb_now_sec(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

#endif
