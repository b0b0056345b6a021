/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The load at which jobs slow down more than is tolerated, in percent. */

#ifndef LBHOA_CORE_CALIBRATE_SLOWDOWN_H
#define LBHOA_CORE_CALIBRATE_SLOWDOWN_H

#include "core/calibrate/series.h"

#define LB_MAX_LOAD_STEPS 128

typedef struct {
	double load, mean;
	double margin; /* twice the mean's standard error */
} lb_load_step_t;

/* The mean of all series of one kind. The first step is no load. */
typedef struct {
	lb_load_step_t steps[LB_MAX_LOAD_STEPS];
	size_t count;
	double crossing;  /* NAN if the curve gives none */
	double threshold; /* that, rounded */
	lb_error_t doubt; /* why it gives none */
} lb_slowdown_t;

void lb_slowdown_derive(const lb_survey_t *survey, lb_series_kind_t kind,
			double tolerance, lb_slowdown_t *curve);

#endif
