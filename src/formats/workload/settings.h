/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job stream or the command line may say of a run as a whole. */

#ifndef LBHOA_FORMATS_WORKLOAD_SETTINGS_H
#define LBHOA_FORMATS_WORKLOAD_SETTINGS_H

#include <stdbool.h>

#include "core/error.h"

typedef enum {
	LB_SET_SEED,
	LB_SET_ERROR, /* the deviation of log(work hint / work) */
	LB_SET_START_DELAY_SEC,
	LB_SET_SCHED_INTERVAL_SEC,
	LB_SET_BACKFILL_INTERVAL_SEC, /* INFINITY for no backfill */
	LB_SET_SAMPLE_INTERVAL_SEC,   /* INFINITY for no agents */
	LB_SET_SKIP_ABOVE_JOBS,
	LB_SETTING_COUNT
} lb_setting_t;

/* All zero, each has its default. */
typedef struct {
	double value[LB_SETTING_COUNT];
	bool given[LB_SETTING_COUNT];
} lb_run_settings_t;

/* By a key such as "StartDelay"; -1 for none. */
int lb_setting_named(const char *key);

/* A value that was given earlier stays. The error says what is expected. */
int lb_setting_read(lb_run_settings_t *settings, lb_setting_t setting,
		    const char *text, lb_error_t *err);

double lb_setting(const lb_run_settings_t *settings, lb_setting_t setting);

#endif
