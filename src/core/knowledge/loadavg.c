/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/knowledge/loadavg.h"

#include <math.h>

#define PERIOD_SEC 300.0
/* Daemons, launches and waits for I/O all add to the average. */
#define CLEAR_CPUS 0.9
#define CLEAR_SHARE 0.25
/* The kernel updates it every 5 s, which blurs a trend over less than this. */
#define TREND_SEC 60.0
/* For the same reason, what is blamed on jobs may fade this much later. */
#define LAG_SEC 10.0

static double _fade(double sec)
{
	return exp(-fmax(sec, 0) / PERIOD_SEC);
}

void lb_loadavg_hold(lb_loadavg_t *avg, uint32_t cpus, double now_sec)
{
	double fade = _fade(now_sec - avg->updated_sec);

	avg->echo = avg->echo * fade + avg->held_cpus * (1 - fade);
	avg->blamed *= fade;
	avg->updated_sec = now_sec;
	if (cpus < avg->held_cpus) {
		avg->released_sec = now_sec;
		lb_loadavg_job_ended(avg);
	}
	avg->held_cpus = cpus;
	if (cpus > avg->peak_cpus)
		avg->peak_cpus = cpus;
}

void lb_loadavg_recall(lb_loadavg_t *avg, double cpus, double start_sec,
		       double end_sec, double now_sec)
{
	lb_loadavg_hold(avg, avg->held_cpus, now_sec);
	avg->echo +=
		cpus * (_fade(now_sec - end_sec) - _fade(now_sec - start_sec));
	/* Its extra threads may be in the next sample, as if we had seen it. */
	if (end_sec >= now_sec)
		avg->peak_cpus += (uint32_t) cpus;
	else if (now_sec - end_sec < PERIOD_SEC) {
		avg->released_sec = fmax(avg->released_sec, end_sec);
		avg->job_ended = true;
	}
}

void lb_loadavg_job_ended(lb_loadavg_t *avg)
{
	avg->job_ended = true;
	avg->outside = avg->certain;
}

/* What it would take to bring the last excess to this one. */
static double _recent_excess(const lb_loadavg_t *avg, double excess,
			     double at_sec)
{
	double fade = _fade(at_sec - avg->sample_sec);

	if (at_sec - avg->sample_sec < TREND_SEC)
		return excess;
	return fmax((excess - avg->sample_excess * fade) / (1 - fade), 0);
}

void lb_loadavg_sample(lb_loadavg_t *avg, double load, double at_sec,
		       double now_sec)
{
	double echo, excess, present;

	if (at_sec == avg->sample_sec)
		return;
	lb_loadavg_hold(avg, avg->held_cpus, now_sec);
	/* The echo cannot have been louder than this when it was taken. */
	echo = avg->echo / fmax(_fade(now_sec - at_sec), 1e-3);
	excess = fmax(load - echo, 0);
	present = fmin(excess, _recent_excess(avg, excess, at_sec));

	if (avg->peak_cpus || avg->job_ended) {
		avg->certain = fmin(avg->certain, present);
		avg->blamed = excess - avg->certain;
		avg->outside = avg->certain;
		if (!avg->job_ended)
			avg->outside =
				fmax(avg->certain,
				     fmin(present, load - avg->peak_cpus));
	} else {
		double rest = excess - avg->blamed / _fade(LAG_SEC);

		avg->blamed = fmin(avg->blamed, excess);
		avg->outside = avg->certain = fmin(present, fmax(rest, 0));
	}
	avg->sample_sec = at_sec;
	avg->sample_excess = excess;
	avg->peak_cpus = avg->held_cpus;
	/* The last moments of such a job show only in the next sample. */
	avg->job_ended = avg->released_sec >= at_sec;
}

double lb_loadavg_busy(const lb_loadavg_t *avg, uint32_t cpus)
{
	if (avg->outside < fmax(CLEAR_CPUS, CLEAR_SHARE * cpus))
		return 0;
	return fmin(avg->outside / cpus, 1);
}
