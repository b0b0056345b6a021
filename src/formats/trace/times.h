/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Dates and times as seconds since the epoch. */

#ifndef LBHOA_FORMATS_TRACE_TIMES_H
#define LBHOA_FORMATS_TRACE_TIMES_H

#include <stdint.h>

#define LB_ZONE_DAYS 1024

/* The local zone's offset on days met so far. Start from {0}, after tzset(). */
typedef struct {
	struct {
		int32_t day, offset_sec;
	} days[LB_ZONE_DAYS];
} lb_zone_t;

/*
 * Epoch seconds, or a date and time that is local unless it has an offset.
 * Of a local time that comes twice, the first. Else NAN.
 */
double lb_trace_time(const char *text, lb_zone_t *zone);

/* When local clocks show this time again, having been put back; else itself. */
double lb_trace_time_again(double time_sec);

#endif
