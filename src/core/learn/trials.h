/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs as evidence of speed. A run takes its work divided by a speed, and the
 * work is not known, so each run is compared with its like on other nodes.
 * Times, work and speeds are all logarithms here.
 */

#ifndef LBHOA_CORE_LEARN_TRIALS_H
#define LBHOA_CORE_LEARN_TRIALS_H

#include "core/learn/past.h"

#define LB_NO_TRIAL UINT32_MAX
/* How many standard errors make a difference real, among thousands of nodes. */
#define LB_SURE 3.5

typedef struct {
	const lb_past_t *run;
	double time, rounding; /* the latter a variance */
	uint32_t twin;	       /* the same task in another run of its array */
	uint32_t unit;	       /* whose speed it ran at */
	uint32_t era;
	/* The speed that it shows, and 1 / variance; 0 if it shows nothing. */
	double shown, weight;
	bool echo; /* it shows only whether the unit has changed */
} lb_trial_t;

/* One run of an array by index, or one user's like jobs as submitted. */
typedef struct {
	uint32_t first, end;
	bool twins_later;
	double first_variance[2]; /* before any fit; without and with twins */
} lb_series_t;

/* What has one speed: a node for a time, or one application on that. */
typedef struct {
	double prior, speed;
	bool anchors;	/* the admin has given the prior */
	double error;	/* standard */
	uint32_t count; /* of the trials that speak for it */
} lb_unit_t;

typedef struct {
	lb_trial_t *items;
	uint32_t count;
	lb_series_t *series;
	uint32_t series_count;

	/* Scratch, with room for every trial. */
	uint32_t *members, *last_of_unit;
	double *values, *sample;
} lb_trials_t;

/*
 * Takes the clean runs that are long enough to time. Returns 0, or -1 without
 * memory. Clear it either way.
 */
int lb_trials_gather(lb_trials_t *trials, const lb_past_t *runs, size_t count);
void lb_trials_clear(lb_trials_t *trials);

/* Sets each trial's shown, weight and echo. Units are no more than trials. */
void lb_trials_compare(lb_trials_t *trials, const lb_unit_t *units);

/* Fits all units together, from their speeds. Returns -1 without memory. */
int lb_trials_fit(lb_trials_t *trials, lb_unit_t *units, uint32_t unit_count);

#endif
