/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef LBHOA_DAEMON_CLOCK_H
#define LBHOA_DAEMON_CLOCK_H

#include <time.h>

/* For intervals. */
static inline double lb_steady_sec(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

/* For what slurmctld compares with its own clock. */
static inline double lb_epoch_sec(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

#endif
