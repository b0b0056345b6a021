/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/pace.h"

#include <math.h>
#include <string.h>

/*
 * A change shows after one partial sample and LB_PACE_SAMPLES whole ones: new
 * load within 6 s, and the end of heavy load within 10 s.
 */
#define PERIOD_SEC 1.5
#define HEAVY_PERIOD_SEC 2.5

/* A heartbeat goes with the first sample after this, plus the jitter. */
#define HEARTBEAT_SEC 7.0
#define JITTER_SEC 4.0

/* The CPU rule's two steps. */
#define LIGHT_SHARE 0.10
#define HEAVY_SHARE 0.60

/* Less than this is noise, even across one of those steps. */
#define NOISE_SHARE 0.02

static double median(const double x[LB_PACE_SAMPLES])
{
	return fmax(fmin(x[0], x[1]), fmin(fmax(x[0], x[1]), x[2]));
}

/* The nearest value to `value` within the range of those known in recent. */
static double settle(double value, const double recent[LB_PACE_SAMPLES])
{
	double low = NAN, high = NAN;

	for (int i = 0; i < LB_PACE_SAMPLES; i++) {
		low = fmin(low, recent[i]);
		high = fmax(high, recent[i]);
	}
	if (isnan(value) || isnan(low))
		return median(recent);
	return fmin(fmax(value, low), high);
}

void lb_pace_add(lb_pace_t *pace, const lb_sample_t *sample)
{
	size_t slot = pace->samples++ % LB_PACE_SAMPLES;
	double *steady = pace->steady;

	pace->capacity_cpus = sample->capacity_cpus;
	pace->under_quota = isfinite(sample->quota_cpus);
	for (int i = 0; i < LB_MEASURE_COUNT; i++) {
		pace->recent[i][slot] = sample->values[i];
		steady[i] = pace->samples < LB_PACE_SAMPLES
				    ? NAN
				    : settle(steady[i], pace->recent[i]);
	}
	/* Each share lags on its own, and together they must fit the node. */
	if (steady[LB_JOBS_SHARE] > 1 - steady[LB_OTHER_SHARE])
		steady[LB_JOBS_SHARE] = 1 - steady[LB_OTHER_SHARE];
}

double lb_pace_period_sec(const lb_pace_t *pace)
{
	return pace->steady[LB_OTHER_SHARE] > HEAVY_SHARE ? HEAVY_PERIOD_SEC
							  : PERIOD_SEC;
}

static int state(double other_share)
{
	return (other_share > LIGHT_SHARE) + (other_share > HEAVY_SHARE);
}

static double large_change(const lb_pace_t *pace, lb_measure_t measure)
{
	double now = pace->steady[measure], sent = pace->sent[measure];

	switch (measure) {
	case LB_OTHER_SHARE:
		if (state(now) != state(sent))
			return NOISE_SHARE;
		/* On a large node, most of one CPU. */
		return fmax(NOISE_SHARE, fmin(0.1, 0.75 / pace->capacity_cpus));
	case LB_JOBS_SHARE:
		return 0.25;
	case LB_JOBS_THREADS:
		/* Without a quota they only repeat the share. */
		return pace->under_quota ? fmax(1, 0.25 * sent) : INFINITY;
	case LB_MEM_AVAILABLE_MB:
		return fmax(32, 0.2 * fmax(now, sent));
	case LB_NET_BPS:
		return isnan(pace->steady[LB_LINK_BPS])
			       ? INFINITY
			       : 0.25 * pace->steady[LB_LINK_BPS];
	default:
		return 0.05 * sent;
	}
}

static bool urgent(const lb_pace_t *pace)
{
	for (int i = 0; i < LB_MEASURE_COUNT; i++)
		if (!isnan(pace->steady[i]) != !isnan(pace->sent[i]) ||
		    fabs(pace->steady[i] - pace->sent[i]) >=
			    large_change(pace, i))
			return true;
	return false;
}

bool lb_pace_due(const lb_pace_t *pace, double now_sec,
		 lb_agent_report_t *report)
{
	if (pace->samples < LB_PACE_SAMPLES)
		return false;
	memcpy(report->values, pace->steady, sizeof(report->values));
	report->urgent = !pace->has_sent || urgent(pace);
	report->next_sec = HEARTBEAT_SEC + JITTER_SEC + HEAVY_PERIOD_SEC;
	return report->urgent || now_sec >= pace->heartbeat_sec;
}

void lb_pace_sent(lb_pace_t *pace, double now_sec, double jitter)
{
	memcpy(pace->sent, pace->steady, sizeof(pace->sent));
	pace->has_sent = true;
	pace->heartbeat_sec = now_sec + HEARTBEAT_SEC + jitter * JITTER_SEC;
}
