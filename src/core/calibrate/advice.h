/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The settings that follow from a survey. */

#ifndef LBHOA_CORE_CALIBRATE_ADVICE_H
#define LBHOA_CORE_CALIBRATE_ADVICE_H

#include "core/calibrate/bandwidth.h"
#include "core/calibrate/slowdown.h"
#include "core/policy/rules.h"

typedef enum {
	LB_CPU_LIGHT,
	LB_CPU_HEAVY,
	LB_NET_LIGHT,
	LB_NET_HEAVY,
	LB_SETTING_COUNT
} lb_setting_id_t;

typedef struct {
	const char *key;
	double percent;	  /* whole; NAN if there is no advice */
	lb_error_t doubt; /* why not */
} lb_setting_t;

typedef struct {
	double tolerance_percent; /* above 0 */
	double link_bps;	  /* 0 if it is not known */
	lb_thresholds_t cpu, net; /* what holds where there is no advice */
} lb_premises_t;

/* Points into the survey. */
typedef struct {
	lb_premises_t premises;
	lb_slowdown_t slowdowns[2]; /* by lb_series_kind_t */
	lb_bandwidth_t links[LB_MAX_SERIES];
	size_t link_count;
	lb_setting_t settings[LB_SETTING_COUNT];
} lb_advice_t;

/* The settings given are valid together, and beside those of the premises. */
void lb_advise(const lb_survey_t *survey, const lb_premises_t *premises,
	       lb_advice_t *advice);

#endif
