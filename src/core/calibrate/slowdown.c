/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/calibrate/slowdown.h"

#include <math.h>

/* In points of load. Kernels differ by more than finer rounding would say. */
#define ROUND_TO 5
#define MAX_STEP 25
#define MAX_DOUBT 15
/* More than this, and the steps of load were not the loads that they say. */
#define MAX_TAKEN_PERCENT 10

/* Each series counts once, however often it was repeated. */
static bool next_step(const lb_survey_t *survey, lb_series_kind_t kind,
		      double after, lb_load_step_t *step)
{
	double load = INFINITY, sum = 0, variance = 0, count = 0;

	for (size_t s = 0; s < survey->count; s++) {
		lb_repeats_t sample;

		if (survey->series[s]->kind != kind ||
		    !lb_series_next(survey->series[s], after, &sample) ||
		    sample.x > load)
			continue;
		if (sample.x < load)
			sum = variance = count = 0;
		load = sample.x;
		sum += sample.mean;
		variance += sample.variance;
		count++;
	}
	if (count == 0)
		return false;
	*step = (lb_load_step_t){load, sum / count, 2 * sqrt(variance) / count};
	return true;
}

/* side is -1, 0 or 1: how many margins are added to the mean. */
static double height(const lb_load_step_t *step, int side)
{
	return step->mean + side * step->margin;
}

/* Where the line from the step before this one meets the tolerance. */
static double meet(const lb_load_step_t *step, int side, double tolerance)
{
	double from = height(step - 1, side), to = height(step, side);

	return step[-1].load +
	       (step->load - step[-1].load) * (tolerance - from) / (to - from);
}

static const lb_load_step_t *first_reaching(const lb_slowdown_t *curve,
					    int side, double tolerance)
{
	for (size_t s = 1; s < curve->count; s++)
		if (height(&curve->steps[s], side) >= tolerance)
			return &curve->steps[s];
	return NULL;
}

/* From where the curve surely stays above the tolerance, or INFINITY. */
static double latest_crossing(const lb_slowdown_t *curve, double tolerance)
{
	size_t s = curve->count;

	while (height(&curve->steps[s - 1], -1) >= tolerance)
		s--;
	return s < curve->count ? meet(&curve->steps[s], -1, tolerance)
				: INFINITY;
}

static int check_idle(const lb_survey_t *survey, lb_series_kind_t kind,
		      lb_error_t *doubt)
{
	for (size_t s = 0; s < survey->count; s++) {
		const lb_series_t *series = survey->series[s];

		if (series->kind == kind &&
		    series->taken_percent > MAX_TAKEN_PERCENT)
			return lb_fail(doubt,
				       "%.200s was not idle: other work or a "
				       "quota took %.0f%% of the kernel's CPUs",
				       series->nodes, series->taken_percent);
	}
	return 0;
}

static int find_crossing(lb_slowdown_t *curve, double tolerance)
{
	const lb_load_step_t *step = first_reaching(curve, 0, tolerance);
	const lb_load_step_t *early = first_reaching(curve, 1, tolerance);
	double top_load = curve->steps[curve->count - 1].load, earliest, latest;

	if (!early)
		return lb_fail(&curve->doubt,
			       "the curve is too flat: the slowdown stays "
			       "below %g%% up to a load of %g%%; try higher "
			       "loads",
			       tolerance, top_load);
	earliest = meet(early, 1, tolerance);
	latest = latest_crossing(curve, tolerance);
	if (!step || isinf(latest))
		return lb_fail(&curve->doubt,
			       "the curve is too noisy: the slowdown may reach "
			       "%g%% at a load of %.0f%%, yet may be below it "
			       "at %g%%; try more repeats or higher loads",
			       tolerance, earliest, top_load);
	if (latest - earliest > MAX_DOUBT)
		return lb_fail(&curve->doubt,
			       "the curve is too noisy: the slowdown may reach "
			       "%g%% at any load from %.0f%% to %.0f%%; try "
			       "more repeats",
			       tolerance, earliest, latest);
	if (step->load - step[-1].load > MAX_STEP)
		return lb_fail(&curve->doubt,
			       "the slowdown reaches %g%% somewhere between "
			       "loads of %g%% and %g%%; add steps there",
			       tolerance, step[-1].load, step->load);
	curve->crossing = meet(step, 0, tolerance);
	return 0;
}

void lb_slowdown_derive(const lb_survey_t *survey, lb_series_kind_t kind,
			double tolerance, lb_slowdown_t *curve)
{
	lb_load_step_t step = {0};

	*curve = (lb_slowdown_t){.count = 1, .crossing = NAN, .threshold = NAN};
	while (next_step(survey, kind, step.load, &step)) {
		if (curve->count == LB_MAX_LOAD_STEPS) {
			lb_fail(&curve->doubt,
				"more than the limit of %d loads",
				LB_MAX_LOAD_STEPS - 1);
			return;
		}
		curve->steps[curve->count++] = step;
	}
	if (curve->count == 1)
		lb_fail(&curve->doubt, "no measurements");
	else if (!check_idle(survey, kind, &curve->doubt) &&
		 !find_crossing(curve, tolerance))
		curve->threshold = ROUND_TO * round(curve->crossing / ROUND_TO);
}
