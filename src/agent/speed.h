/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When to run the benchmark, and what to make of its results. */

#ifndef LBHOA_AGENT_SPEED_H
#define LBHOA_AGENT_SPEED_H

#include <stdbool.h>

#include "agent/sampler.h"

/* As many runs are made at start, since a bad spell can outlast one. */
#define LB_SPEED_RESULTS 3

/* Starts zeroed. */
typedef struct {
	double results[LB_SPEED_RESULTS];
	unsigned runs;
	double due_sec;
	double confidence;
} lb_speed_t;

bool lb_speed_due(const lb_speed_t *speed, const lb_sample_t *sample,
		  double now_sec);
void lb_speed_record(lb_speed_t *speed, const lb_sample_t *sample,
		     double now_sec, double result);

/* What one thread gets under the sample's quota, or NAN. */
double lb_speed_value(const lb_speed_t *speed, const lb_sample_t *sample);

#endif
