/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A link's bandwidth and load classes, from its rates over message sizes. */

#ifndef LBHOA_CORE_CALIBRATE_BANDWIDTH_H
#define LBHOA_CORE_CALIBRATE_BANDWIDTH_H

#include "core/calibrate/series.h"

/* The powers of two from 1 byte to 4 MiB. */
#define LB_MESSAGE_SIZES 23

/* What the curves do not give is NAN, and doubt says why. */
typedef struct {
	const char *nodes;
	const lb_series_t *lead; /* ping-pong, failing that a stream; or NULL */
	double bandwidth_bps;
	double peak_bps, mean_bps; /* of messages */
	double light, heavy;	   /* percent */
	lb_error_t doubt;
} lb_bandwidth_t;

/* From the series of these nodes. link_bps is 0 if it is not known. */
void lb_bandwidth_derive(const lb_survey_t *survey, const char *nodes,
			 double link_bps, lb_bandwidth_t *link);

double lb_peak_bps(const lb_series_t *series);

/* Over LB_MESSAGE_SIZES, whichever sizes were measured. */
double lb_mean_bps(const lb_series_t *series);

/* Between sizes a straight line; below them the time holds, above the rate. */
double lb_bps_at(const lb_series_t *series, double bytes);

#endif
