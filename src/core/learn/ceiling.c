/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/ceiling.h"

#include <math.h>

#include "core/learn/median.h"

#define MOST_GAIN 4.0
#define LEAST_WITNESSES 4
/* Other users contradict a speed that is this many times what they see. */
#define DISSENT 1.5

static const lb_trial_t *_at(const lb_eras_t *eras, const lb_trials_t *trials,
			     uint32_t place)
{
	return &trials->items[eras->by_time[place]];
}

/* The user of most of the era's runs, if one has most. */
static uint64_t _main_user(const lb_eras_t *eras, const lb_trials_t *trials,
			   const lb_era_t *era)
{
	uint64_t user = 0;

	for (uint32_t p = era->first, lead = 0; p < era->end; p++) {
		if (!lead)
			user = _at(eras, trials, p)->run->user;
		lead += _at(eras, trials, p)->run->user == user ? 1 : -1;
	}
	return user;
}

/* What the era's other users have seen; NAN if they have too few runs. */
static double _shown_to_others(const lb_eras_t *eras, const lb_trials_t *trials,
			       const lb_era_t *era, uint64_t user)
{
	uint32_t count = 0;

	for (uint32_t p = era->first; p < era->end; p++) {
		const lb_trial_t *trial = _at(eras, trials, p);

		if (trial->weight > 0 && trial->run->user != user)
			trials->sample[count++] = trial->shown;
	}
	return count < LEAST_WITNESSES ? NAN : lb_median(trials->sample, count);
}

/* best is the node's earlier best, or -INFINITY if this era is its first. */
static double _ceiling(const lb_eras_t *eras, const lb_trials_t *trials,
		       uint32_t e, double usual, double best)
{
	const lb_era_t *era = &eras->items[e];
	uint64_t user = _main_user(eras, trials, era);
	double others = _shown_to_others(eras, trials, era, user);
	double most = usual + log(MOST_GAIN);

	if (others + log(DISSENT) < eras->units[e].speed)
		return fmin(fmax(usual, others), most);
	if (isnan(others) && isfinite(best) &&
	    !isnan(_shown_to_others(eras, trials, era - 1, user)))
		return fmax(usual, best);
	return most;
}

void lb_limit_gains(lb_eras_t *eras, lb_trials_t *trials)
{
	double median, best = -INFINITY;
	uint32_t count = 0;

	for (uint32_t e = 0; e < eras->count; e++)
		if (eras->units[e].count)
			trials->sample[count++] = eras->units[e].speed;
	if (!count)
		return;
	median = lb_nth_least(trials->sample, count, count / 2);
	for (uint32_t e = 0; e < eras->count; e++) {
		const lb_era_t *era = &eras->items[e];
		lb_unit_t *unit = &eras->units[e];
		double usual = fmax(unit->prior, median);

		if (!e || era->node != era[-1].node ||
		    era->base_speed != era[-1].base_speed)
			best = -INFINITY;
		unit->speed = fmin(unit->speed,
				   _ceiling(eras, trials, e, usual, best));
		best = fmax(best, unit->speed);
	}
}
