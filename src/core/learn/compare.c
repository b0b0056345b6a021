/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What speed a run shows. Its work is taken to be that of its neighbours in the
 * series that ran on other nodes. Neighbours, not the whole series, because
 * work often grows with the index or changes one day. Where tasks differ, each
 * is first divided by its twin, which leaves only how the whole array has
 * grown.
 */

#include <math.h>

#include "core/learn/median.h"
#include "core/learn/trials.h"

#define NEIGHBOURS 3 /* on each side */
#define REACH 12
/* How much like jobs are taken to differ, and how many jobs that counts as. */
#define PRIOR_SIGMA 0.5
#define PRIOR_COUNT 1.0
#define LEAST_SIGMA 0.03
/* Twins add their own noise, and lean on a second node's speed. */
#define TWINS_MUST_GAIN 0.7

/* The trials of a series that can be compared in one way. */
typedef struct {
	lb_trials_t *trials;
	const lb_unit_t *units;
	bool with_twins;
	uint32_t count;
	double variance;
} panel_t;

/* Members in a row on one node, and what their neighbours say. */
typedef struct {
	uint32_t first, end;
	uint32_t neighbours; /* 0 if they cannot be judged */
	double work, doubt;  /* the latter a variance that all of them share */
} stretch_t;

static lb_trial_t *_member(const panel_t *panel, uint32_t m)
{
	return &panel->trials->items[panel->trials->members[m]];
}

static double _work(const lb_unit_t *units, const lb_trial_t *trial)
{
	return trial->time + units[trial->unit].speed;
}

/* A task that was placed by its work is not like those on other nodes. */
static void _seat(panel_t *panel, const lb_series_t *series)
{
	lb_trials_t *trials = panel->trials;

	panel->count = 0;
	for (uint32_t t = series->first; t < series->end; t++) {
		const lb_trial_t *trial = &trials->items[t];
		double value = _work(panel->units, trial);

		if (panel->with_twins ? trial->twin == LB_NO_TRIAL
				      : trial->run->by_work)
			continue;
		if (panel->with_twins)
			value -= _work(panel->units,
				       &trials->items[trial->twin]);
		trials->members[panel->count] = t;
		trials->values[panel->count++] = value;
	}
}

/* Sums of variances, over the neighbours that are found. */
typedef struct {
	double speeds, rounding;
} unsure_t;

static uint32_t _look(const panel_t *panel, uint32_t from, int step,
		      double *found, unsure_t *unsure)
{
	uint32_t node = _member(panel, from)->run->node, count = 0;

	for (int64_t m = (int64_t) from + step, seen = 0;
	     m >= 0 && m < panel->count && seen < REACH && count < NEIGHBOURS;
	     m += step, seen++) {
		const lb_trial_t *other = _member(panel, (uint32_t) m);
		double error = panel->units[other->unit].error;

		if (other->run->node == node)
			continue;
		found[count++] = panel->trials->values[m];
		unsure->speeds += error * error;
		unsure->rounding += other->rounding;
	}
	return count;
}

static stretch_t _stretch_at(const panel_t *panel, uint32_t first)
{
	const lb_past_t *run = _member(panel, first)->run;
	const double *values = panel->trials->values;
	stretch_t stretch = {first, first + 1, 0, 0, 0};
	double near[2 * NEIGHBOURS], gap;
	unsure_t unsure = {0, 0};
	uint32_t before, after;

	while (stretch.end < panel->count &&
	       _member(panel, stretch.end)->run->node == run->node)
		stretch.end++;
	before = _look(panel, first, -1, near, &unsure);
	after = _look(panel, stretch.end - 1, 1, near + before, &unsure);
	/* The user may have gone on to other work under the same name. */
	if (!(before + after) ||
	    (!(before && after) && run->index == LB_NO_TASK &&
	     stretch.end - first > 2))
		return stretch;
	if (before && after)
		gap = (lb_median(near, before) -
		       lb_median(near + before, after)) /
		      2;
	else
		gap = values[stretch.end - 1] - values[first];
	stretch.neighbours = before + after;
	stretch.work = lb_median(near, stretch.neighbours);
	stretch.doubt = gap * gap + (unsure.speeds / 2 +
				     unsure.rounding / stretch.neighbours) /
					    stretch.neighbours;
	return stretch;
}

/* From the sizes of count differences, each of two values, in sample. */
static double _pooled_variance(double *sample, uint32_t count)
{
	double sigma =
		count ? LB_MAD_TO_SIGMA * lb_median(sample, count) / M_SQRT2
		      : 0;

	return (count * sigma * sigma +
		PRIOR_COUNT * PRIOR_SIGMA * PRIOR_SIGMA) /
		       (count + PRIOR_COUNT) +
	       LEAST_SIGMA * LEAST_SIGMA;
}

/* Between nodes. Fitted speeds would explain too much of it. */
static double _variance_across(const panel_t *panel)
{
	const lb_trials_t *trials = panel->trials;
	uint32_t count = 0;

	for (uint32_t m = 1; m < panel->count; m++)
		if (_member(panel, m)->unit != _member(panel, m - 1)->unit)
			trials->sample[count++] =
				fabs(trials->values[m] - trials->values[m - 1]);
	return count ? _pooled_variance(trials->sample, count) : INFINITY;
}

/* Within nodes, which their speeds do not enter. */
static double _variance_within(const panel_t *panel)
{
	const lb_trials_t *trials = panel->trials;
	uint32_t count = 0;

	for (uint32_t m = 0; m < panel->count; m++) {
		uint32_t unit = _member(panel, m)->unit;
		uint32_t last = trials->last_of_unit[unit];

		if (last < m && _member(panel, last)->unit == unit)
			trials->sample[count++] =
				fabs(trials->values[m] - trials->values[last]);
		trials->last_of_unit[unit] = m;
	}
	return count ? _pooled_variance(trials->sample, count) : INFINITY;
}

static void _convene(panel_t *panel, lb_series_t *series)
{
	double *first = &series->first_variance[panel->with_twins];

	_seat(panel, series);
	if (isnan(*first))
		*first = _variance_across(panel);
	panel->variance = fmin(*first, _variance_within(panel));
}

static void _judge(const panel_t *panel, const lb_series_t *series,
		   const stretch_t *stretch)
{
	double shared =
		(stretch->end - stretch->first) *
		(stretch->doubt + panel->variance / stretch->neighbours);

	for (uint32_t m = stretch->first; m < stretch->end; m++) {
		lb_trial_t *trial = _member(panel, m);
		double variance = panel->variance + shared + trial->rounding;

		if (panel->with_twins) {
			const lb_trial_t *twin =
				&panel->trials->items[trial->twin];

			/* A node's change is put down to the later run. */
			if (series->twins_later &&
			    twin->run->node == trial->run->node)
				continue;
			trial->echo = twin->unit == trial->unit;
			variance += twin->rounding;
		}
		trial->shown = panel->units[trial->unit].speed + stretch->work -
			       panel->trials->values[m];
		trial->weight = 1 / variance;
	}
}

static void _compare_series(lb_trials_t *trials, const lb_unit_t *units,
			    lb_series_t *series)
{
	panel_t twins = {trials, units, true, 0, 0};
	panel_t panel = {trials, units, false, 0, 0};

	_convene(&twins, series);
	_convene(&panel, series);
	if (twins.variance < TWINS_MUST_GAIN * panel.variance) {
		panel = twins;
		_seat(&panel, series);
	}
	for (uint32_t m = 0; m < panel.count && isfinite(panel.variance);) {
		stretch_t stretch = _stretch_at(&panel, m);

		if (stretch.neighbours)
			_judge(&panel, series, &stretch);
		m = stretch.end;
	}
}

void lb_trials_compare(lb_trials_t *trials, const lb_unit_t *units)
{
	for (uint32_t t = 0; t < trials->count; t++) {
		trials->items[t].weight = 0;
		trials->items[t].echo = false;
	}
	for (uint32_t s = 0; s < trials->series_count; s++)
		_compare_series(trials, units, &trials->series[s]);
}
