/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to report, and when to sample and to send. */

#ifndef LBHOA_AGENT_PACE_H
#define LBHOA_AGENT_PACE_H

#include <stdbool.h>

#include "agent/sampler.h"
#include "formats/agent_report.h"

/* A value moves only when this many samples in a row agree that it should. */
#define LB_PACE_SAMPLES 3

/* Starts zeroed. */
typedef struct {
	double recent[LB_MEASURE_COUNT][LB_PACE_SAMPLES];
	double steady[LB_MEASURE_COUNT], sent[LB_MEASURE_COUNT];
	double capacity_cpus, heartbeat_sec;
	unsigned long samples;
	bool has_sent, under_quota;
} lb_pace_t;

void lb_pace_add(lb_pace_t *pace, const lb_sample_t *sample);

/* The time to the next sample. */
double lb_pace_period_sec(const lb_pace_t *pace);

/* If a report is due, sets its values, urgent and next_sec. */
bool lb_pace_due(const lb_pace_t *pace, double now_sec,
		 lb_agent_report_t *report);

/* The report has gone out. jitter is random, from 0 to 1. */
void lb_pace_sent(lb_pace_t *pace, double now_sec, double jitter);

#endif
