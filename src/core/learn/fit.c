/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Work and speeds, fitted in turns: the speeds say what the work was, and the
 * work what the speeds are.
 */

#include <math.h>
#include <stdlib.h>

#include "core/learn/median.h"
#include "core/learn/trials.h"

#define MOST_TURNS 16
#define SETTLED 0.005
/* Two nodes that are compared with each other would otherwise swap places. */
#define DAMPING 0.6
/* Huber's: a trial further off, in its own sigmas, pulls no harder. */
#define OUTLIER_SIGMAS 1.5
#define PRIOR_WEIGHT 0.5

typedef struct {
	double weight, pull; /* of the trials as Huber counts them */
	double full_weight, misfit;
	uint32_t root; /* of the units that it is compared with */
} tally_t;

static uint32_t _root(tally_t *tallies, uint32_t unit)
{
	while (tallies[unit].root != unit)
		unit = tallies[unit].root = tallies[tallies[unit].root].root;
	return unit;
}

/* Returns the largest step. */
static double _turn(lb_trials_t *trials, lb_unit_t *units, tally_t *tallies,
		    uint32_t unit_count)
{
	double most = 0;

	lb_trials_compare(trials, units);
	for (uint32_t u = 0; u < unit_count; u++) {
		tallies[u] = (tally_t){
			PRIOR_WEIGHT,
			PRIOR_WEIGHT * (units[u].prior - units[u].speed),
			PRIOR_WEIGHT, 0, u};
		units[u].count = 0;
	}
	for (uint32_t t = 0; t < trials->count; t++) {
		const lb_trial_t *trial = &trials->items[t];
		tally_t *tally = &tallies[trial->unit];
		double miss = trial->shown - units[trial->unit].speed;
		double sigmas = fabs(miss) * sqrt(trial->weight);
		double share = OUTLIER_SIGMAS / fmax(sigmas, OUTLIER_SIGMAS);

		if (!(trial->weight > 0) || trial->echo)
			continue;
		tally->weight += trial->weight * share;
		tally->pull += trial->weight * share * miss;
		tally->full_weight += trial->weight;
		tally->misfit += sigmas * sigmas * share;
		units[trial->unit].count++;
	}
	for (uint32_t u = 0; u < unit_count; u++) {
		double step = DAMPING * tallies[u].pull / tallies[u].weight;
		double scatter =
			tallies[u].misfit / fmax(units[u].count - 1.0, 1);

		units[u].speed += step;
		units[u].error =
			sqrt(fmax(scatter, 1) / tallies[u].full_weight);
		most = fmax(most, fabs(step));
	}
	return most;
}

static void _link(const lb_trials_t *trials, tally_t *tallies)
{
	for (const lb_series_t *series = trials->series;
	     series < trials->series + trials->series_count; series++) {
		uint32_t root =
			_root(tallies, trials->items[series->first].unit);

		for (uint32_t t = series->first; t < series->end; t++)
			if (trials->items[t].weight > 0)
				tallies[_root(tallies, trials->items[t].unit)]
					.root = root;
	}
}

static int _compare_roots(const void *left, const void *right, void *tallies)
{
	return LB_COMPARE(
		((tally_t *) tallies)[*(const uint32_t *) left].root,
		((tally_t *) tallies)[*(const uint32_t *) right].root);
}

/* Of two, the faster is right: nodes become slow, and seldom fast. */
static void _anchor_group(lb_unit_t *units, const uint32_t *group,
			  uint32_t count, double *sample)
{
	bool any_given = false;
	uint32_t kept = 0;
	double shift;

	for (uint32_t g = 0; g < count; g++)
		any_given |= units[group[g]].anchors;
	for (uint32_t g = 0; g < count; g++)
		if (units[group[g]].anchors || !any_given)
			sample[kept++] =
				units[group[g]].speed - units[group[g]].prior;
	shift = lb_nth_least(sample, kept, kept / 2);
	for (uint32_t g = 0; g < count; g++)
		units[group[g]].speed -= shift;
}

/* Only ratios show, so the median of each linked group keeps its prior. */
static void _anchor(lb_trials_t *trials, lb_unit_t *units, tally_t *tallies,
		    uint32_t unit_count)
{
	uint32_t *order = trials->members, count = 0;

	_link(trials, tallies);
	for (uint32_t u = 0; u < unit_count; u++) {
		tallies[u].root = _root(tallies, u);
		if (units[u].count)
			order[count++] = u;
	}
	qsort_r(order, count, sizeof(*order), _compare_roots, tallies);
	for (uint32_t first = 0, end = 1; first < count; end++) {
		if (end < count &&
		    tallies[order[end]].root == tallies[order[first]].root)
			continue;
		_anchor_group(units, order + first, end - first,
			      trials->sample);
		first = end;
	}
}

int lb_trials_fit(lb_trials_t *trials, lb_unit_t *units, uint32_t unit_count)
{
	tally_t *tallies = calloc(unit_count + 1, sizeof(*tallies));

	if (!tallies)
		return -1;
	for (int turn = 0; turn < MOST_TURNS; turn++)
		if (_turn(trials, units, tallies, unit_count) < SETTLED)
			break;
	_anchor(trials, units, tallies, unit_count);
	free(tallies);
	lb_trials_compare(trials, units);
	return 0;
}
