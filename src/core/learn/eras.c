/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Cuts are proposed freely, wherever a node's runs show a step; the speeds are
 * fitted again, and only the cuts that still show a large step stay.
 */

#include "core/learn/eras.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/median.h"

/* A task that has run twice shows half of a step, until the cut is made. */
#define PROPOSED_STEP 0.15
#define KEPT_STEP 0.26
/* More than LB_SURE, as it is the best of many places. */
#define STEP_SIGMAS 4.0
#define LEAST_BEFORE 3
#define LEAST_AFTER 4
#define MOST_DEPTH 4

typedef struct {
	lb_eras_t *eras;
	lb_trials_t *trials;
	const lb_machine_t *machines;
	bool *cut; /* by place in by_time: an era starts here */
	double *base_speed, *speed; /* by the same places */
} cutter_t;

static lb_trial_t *_at(const cutter_t *cutter, uint32_t place)
{
	return &cutter->trials->items[cutter->eras->by_time[place]];
}

static int _compare_times(const void *left, const void *right, void *items)
{
	const lb_past_t *a =
		((lb_trial_t *) items)[*(const uint32_t *) left].run;
	const lb_past_t *b =
		((lb_trial_t *) items)[*(const uint32_t *) right].run;

	if (a->node != b->node)
		return LB_COMPARE(a->node, b->node);
	/* Not by their ends: the short ones would come first, and seem fast. */
	if (lb_start_sec(a) != lb_start_sec(b))
		return LB_COMPARE(lb_start_sec(a), lb_start_sec(b));
	return LB_COMPARE(*(const uint32_t *) left, *(const uint32_t *) right);
}

bool lb_same_base(double a, double b)
{
	return a < b * LB_BASE_CHANGE && b < a * LB_BASE_CHANGE;
}

/* What the admin or the agent has noticed is not to be learned again. */
static void _cut_at_new_bases(cutter_t *cutter)
{
	uint32_t count = cutter->trials->count;

	for (uint32_t p = count; p--;) {
		const lb_past_t *run = _at(cutter, p)->run;
		bool last = p + 1 == count ||
			    _at(cutter, p + 1)->run->node != run->node;
		double later = last ? cutter->machines[run->node].speed
				    : cutter->base_speed[p + 1];
		bool moved = run->base_speed > 0 &&
			     !lb_same_base(run->base_speed, later);

		cutter->base_speed[p] = moved ? run->base_speed : later;
		cutter->speed[p] = log(cutter->base_speed[p]);
		cutter->cut[p + 1] = last || moved;
	}
	cutter->cut[0] = true;
}

static int _refit(cutter_t *cutter)
{
	lb_eras_t *eras = cutter->eras;

	eras->count = 0;
	for (uint32_t p = 0; p < cutter->trials->count; p++) {
		lb_trial_t *trial = _at(cutter, p);
		const lb_past_t *run = trial->run;

		if (cutter->cut[p]) {
			eras->units[eras->count] = (lb_unit_t){
				.prior = log(cutter->base_speed[p]),
				.speed = cutter->speed[p],
				.anchors = cutter->machines[run->node]
						   .speed_given};
			eras->items[eras->count++] = (lb_era_t){
				run->node,	   p, p, cutter->base_speed[p],
				lb_start_sec(run), 0};
		}
		trial->era = trial->unit = eras->count - 1;
		eras->items[trial->era].end = p + 1;
		eras->items[trial->era].to_sec =
			fmax(eras->items[trial->era].to_sec, run->end_sec);
	}
	if (lb_trials_fit(cutter->trials, eras->units, eras->count))
		return -1;
	for (uint32_t p = 0; p < cutter->trials->count; p++)
		cutter->speed[p] = eras->units[_at(cutter, p)->era].speed;
	return 0;
}

/* The application of most of these trials, if one has most. */
static uint64_t _main_app(const cutter_t *cutter, const uint32_t *places,
			  uint32_t count)
{
	uint64_t app = 0;

	for (uint32_t i = 0, lead = 0; i < count; i++) {
		if (!lead)
			app = _at(cutter, places[i])->run->app;
		lead += _at(cutter, places[i])->run->app == app ? 1 : -1;
	}
	return app;
}

/* NAN if the application has too few of these trials. */
static double _shown_by(const cutter_t *cutter, uint64_t app,
			const uint32_t *places, uint32_t count)
{
	double *sample = cutter->trials->sample;
	uint32_t found = 0;

	for (uint32_t i = 0; i < count; i++)
		if (_at(cutter, places[i])->run->app == app)
			sample[found++] = _at(cutter, places[i])->shown;
	return found < LEAST_BEFORE ? NAN : lb_median(sample, found);
}

/* Whether only the mix has changed, of applications that suit it or do not. */
static bool _is_new_mix(const cutter_t *cutter, const uint32_t *places,
			uint32_t at, uint32_t count)
{
	uint64_t apps[] = {_main_app(cutter, places, at),
			   _main_app(cutter, places + at, count - at)};
	double most = NAN;

	for (int a = 0; a < 2; a++)
		most = fmax(most, fabs(_shown_by(cutter, apps[a], places, at) -
				       _shown_by(cutter, apps[a], places + at,
						 count - at)));
	return most < PROPOSED_STEP;
}

/* places and shown hold one era's telling trials. Returns whether it cut. */
static bool _cut_at_steps(cutter_t *cutter, const uint32_t *places,
			  const double *shown, uint32_t count, int depth)
{
	double weight = 0, sum = 0, left_weight = 0, left_sum = 0;
	double best_sigmas = STEP_SIGMAS;
	uint32_t best = 0;

	for (uint32_t i = 0; i < count; i++) {
		weight += _at(cutter, places[i])->weight;
		sum += _at(cutter, places[i])->weight * shown[i];
	}
	for (uint32_t i = 1; i + LEAST_AFTER <= count; i++) {
		double right_weight, step, sigmas;

		left_weight += _at(cutter, places[i - 1])->weight;
		left_sum += _at(cutter, places[i - 1])->weight * shown[i - 1];
		right_weight = weight - left_weight;
		step = fabs(left_sum / left_weight -
			    (sum - left_sum) / right_weight);
		sigmas = step / sqrt(1 / left_weight + 1 / right_weight);
		if (i >= LEAST_BEFORE && step > PROPOSED_STEP &&
		    sigmas > best_sigmas) {
			best_sigmas = sigmas;
			best = i;
		}
	}
	if (!best || _is_new_mix(cutter, places, best, count))
		return false;
	cutter->cut[places[best]] = true;
	if (depth < MOST_DEPTH) {
		_cut_at_steps(cutter, places, shown, best, depth + 1);
		_cut_at_steps(cutter, places + best, shown + best, count - best,
			      depth + 1);
	}
	return true;
}

static bool _propose(cutter_t *cutter, const lb_era_t *era)
{
	uint32_t *places = cutter->trials->members, count = 0;
	double *shown = cutter->trials->values;

	for (uint32_t p = era->first; p < era->end; p++)
		if (_at(cutter, p)->weight > 0)
			places[count++] = p;
	if (count < LEAST_BEFORE + LEAST_AFTER)
		return false;
	/* The median of three keeps a step, and drops a lone outlier. */
	for (uint32_t i = 0; i < count; i++) {
		uint32_t first = i == 0 ? 0 : i + 1 == count ? i - 2 : i - 1;
		double three[3];

		for (uint32_t k = 0; k < 3; k++)
			three[k] = _at(cutter, places[first + k])->shown;
		shown[i] = lb_median(three, 3);
	}
	return _cut_at_steps(cutter, places, shown, count, 1);
}

/* Whether run times alone part an era, not the first, from the one before. */
static bool _is_step(const lb_era_t *era)
{
	return era->node == era[-1].node &&
	       era->base_speed == era[-1].base_speed;
}

/* Returns whether it undid any cut. */
static bool _join_alike(cutter_t *cutter)
{
	const lb_eras_t *eras = cutter->eras;
	bool joined = false;

	for (uint32_t e = 1; e < eras->count; e++) {
		const lb_era_t *era = &eras->items[e];
		const lb_unit_t *unit = &eras->units[e];
		double step = fabs(unit->speed - unit[-1].speed);

		if (!_is_step(era) ||
		    (step > KEPT_STEP &&
		     step > STEP_SIGMAS * hypot(unit->error, unit[-1].error)))
			continue;
		cutter->cut[era->first] = false;
		joined = true;
	}
	return joined;
}

/* An era that was cut out for its speed shows that speed a little too well. */
static void _doubt_chosen(lb_eras_t *eras)
{
	for (uint32_t e = 1; e < eras->count; e++)
		if (_is_step(&eras->items[e]))
			eras->units[e].error *= STEP_SIGMAS / LB_SURE;
}

static int _find(cutter_t *cutter)
{
	bool proposed = false;

	_cut_at_new_bases(cutter);
	if (_refit(cutter))
		return -1;
	for (uint32_t e = 0; e < cutter->eras->count; e++)
		proposed |= _propose(cutter, &cutter->eras->items[e]);
	if (!proposed)
		return 0;
	if (_refit(cutter))
		return -1;
	if (_join_alike(cutter) && _refit(cutter))
		return -1;
	_doubt_chosen(cutter->eras);
	return 0;
}

int lb_eras_find(lb_eras_t *eras, lb_trials_t *trials,
		 const lb_machine_t *machines)
{
	size_t room = (size_t) trials->count + 1;
	cutter_t cutter = {eras,
			   trials,
			   machines,
			   calloc(room, sizeof(bool)),
			   calloc(room, sizeof(double)),
			   calloc(room, sizeof(double))};
	int rc = -1;

	*eras = (lb_eras_t){calloc(room, sizeof(lb_era_t)),
			    calloc(room, sizeof(lb_unit_t)), 0,
			    calloc(room, sizeof(uint32_t))};
	if (eras->items && eras->units && eras->by_time && cutter.cut &&
	    cutter.base_speed && cutter.speed) {
		for (uint32_t t = 0; t < trials->count; t++)
			eras->by_time[t] = t;
		qsort_r(eras->by_time, trials->count, sizeof(uint32_t),
			_compare_times, trials->items);
		rc = _find(&cutter);
	}
	free(cutter.cut);
	free(cutter.base_speed);
	free(cutter.speed);
	return rc;
}

void lb_eras_clear(lb_eras_t *eras)
{
	free(eras->items);
	free(eras->units);
	free(eras->by_time);
}
