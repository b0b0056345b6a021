/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "history/outside.h"

#include <math.h>
#include <time.h>

#define HOUR_SEC 3600
/* Reports come unevenly, so the diary gets the figure in force at each tick. */
#define TICK_SEC 5
#define DISTURBING_SHARE 0.25
/* Of a run. A burst of a minute does not spoil one of a day. */
#define DISTURBED_PART 0.05

int64_t lb_local_hour(double sec)
{
	time_t when = (time_t) sec;
	struct tm local = {0};

	localtime_r(&when, &local);
	return (when + local.tm_gmtoff) / HOUR_SEC;
}

static lb_spell_t *_last_spell(lb_outside_t *outside)
{
	return &outside->spells[(outside->spell_count + LB_SPELLS - 1) %
				LB_SPELLS];
}

static void _follow_spells(lb_outside_t *outside, const lb_sample_t *share)
{
	lb_spell_t *spell = _last_spell(outside);
	bool open = spell->until_sec >= share->at_sec &&
		    outside->last.value > DISTURBING_SHARE;

	if (!outside->spells_from_sec)
		outside->spells_from_sec = share->at_sec;
	if (share->value <= DISTURBING_SHARE) {
		spell->until_sec = fmin(spell->until_sec, share->at_sec);
		return;
	}
	if (!open) {
		outside->spell_count++;
		spell = _last_spell(outside);
		outside->spells_from_sec =
			fmax(outside->spells_from_sec, spell->until_sec);
		spell->from_sec = share->at_sec;
	}
	spell->until_sec = share->at_sec + share->life_sec;
}

void lb_outside_note(lb_outside_t *outside, const lb_sample_t *share)
{
	const lb_sample_t *last = &outside->last;
	double until_sec = fmin(share->at_sec, last->at_sec + last->life_sec);

	for (int64_t tick = (int64_t) ceil(last->at_sec / TICK_SEC);
	     (double) tick * TICK_SEC < until_sec; tick++)
		lb_diary_note(&outside->diary,
			      lb_local_hour((double) tick * TICK_SEC),
			      last->value);
	_follow_spells(outside, share);
	outside->last = *share;
}

/* LB_UNKNOWN_PERCENT for an hour that it does not have. */
static uint8_t _percent(const lb_diary_t *diary, int64_t hour)
{
	return hour > 0 && hour <= diary->last_hour &&
			       hour > diary->last_hour - LB_DIARY_HOURS
		       ? diary->percents[hour % LB_DIARY_HOURS]
		       : LB_UNKNOWN_PERCENT;
}

static double _busy_hours_sec(const lb_diary_t *diary, double from_sec,
			      double until_sec)
{
	double sum_sec = 0;

	from_sec = fmax(from_sec, until_sec - LB_DIARY_HOURS * HOUR_SEC);
	while (from_sec < until_sec) {
		uint8_t percent = _percent(diary, lb_local_hour(from_sec));
		double next_sec = fmin(
			(floor(from_sec / HOUR_SEC) + 1) * HOUR_SEC, until_sec);

		if (percent <= 100 && percent > 100 * DISTURBING_SHARE)
			sum_sec += next_sec - from_sec;
		from_sec = next_sec;
	}
	return sum_sec;
}

bool lb_outside_disturbed(const lb_outside_t *outside, double start_sec,
			  double end_sec)
{
	double known_sec, busy_sec;

	/* Accounting cuts off the fractions. */
	end_sec += 1;
	known_sec = outside->spells_from_sec
			    ? fmin(outside->spells_from_sec, end_sec)
			    : end_sec;
	busy_sec = _busy_hours_sec(&outside->diary, start_sec, known_sec);
	for (const lb_spell_t *spell = outside->spells;
	     spell < outside->spells + LB_SPELLS; spell++)
		busy_sec += fmax(fmin(spell->until_sec, end_sec) -
					 fmax(spell->from_sec, start_sec),
				 0);
	return busy_sec > DISTURBED_PART * (end_sec - start_sec);
}

void lb_outside_resume(lb_outside_t *outside, const lb_diary_t *stored)
{
	lb_diary_t merged = *stored;
	int64_t last = outside->diary.last_hour;

	for (int64_t hour = last - LB_DIARY_HOURS + 1; hour <= last; hour++) {
		uint8_t percent = _percent(&outside->diary, hour);

		if (percent <= 100 && hour >= stored->last_hour)
			lb_diary_note(&merged, hour, percent / 100.0);
	}
	outside->diary = merged;
}
