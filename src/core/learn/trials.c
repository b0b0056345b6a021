/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sorts runs into series of like work, and pairs tasks with their repeats. */

#include "core/learn/trials.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/median.h"

/* Partial runs of an array, such as of its failed tasks, are looked past. */
#define RUNS_BACK 3
/* Of like runs on a node, the share that may have taken just one second. */
#define MOST_BRIEF 0.5

static bool _is_task(const lb_past_t *run)
{
	return run->index != LB_NO_TASK;
}

static int _compare_kinds(const lb_past_t *a, const lb_past_t *b)
{
	if (a->user != b->user)
		return LB_COMPARE(a->user, b->user);
	if (a->name != b->name)
		return LB_COMPARE(a->name, b->name);
	if (a->app != b->app)
		return LB_COMPARE(a->app, b->app);
	if (a->cpus != b->cpus)
		return LB_COMPARE(a->cpus, b->cpus);
	return _is_task(a) - _is_task(b);
}

static int _compare_series(const lb_past_t *a, const lb_past_t *b)
{
	int order = _compare_kinds(a, b);

	if (order)
		return order;
	if (_is_task(a))
		return LB_COMPARE(a->id, b->id);
	return LB_COMPARE(fmaxf(a->limit_sec, 0), fmaxf(b->limit_sec, 0));
}

static int _compare_trials(const void *left, const void *right)
{
	const lb_past_t *a = ((const lb_trial_t *) left)->run;
	const lb_past_t *b = ((const lb_trial_t *) right)->run;
	int order = _compare_series(a, b);

	if (order)
		return order;
	if (a->index != b->index)
		return LB_COMPARE(a->index, b->index);
	if (a->submit_sec != b->submit_sec)
		return LB_COMPARE(a->submit_sec, b->submit_sec);
	return a->id != b->id ? LB_COMPARE(a->id, b->id) : LB_COMPARE(a, b);
}

static int _compare_places(const void *left, const void *right)
{
	const lb_past_t *a = ((const lb_trial_t *) left)->run;
	const lb_past_t *b = ((const lb_trial_t *) right)->run;

	return a->node != b->node ? LB_COMPARE(a->node, b->node)
				  : _compare_kinds(a, b);
}

/*
 * A job of under a second shows 0 s or 1 s, however fast its node. Many such
 * would make all nodes look equal. The few longer ones among them go too, or
 * the node would be judged by its longest.
 */
static void _drop_brief(lb_trials_t *trials)
{
	lb_trial_t *items = trials->items;
	uint32_t kept = 0, brief = 0;

	qsort(items, trials->count, sizeof(*items), _compare_places);
	for (uint32_t first = 0, end = 1; first < trials->count; end++) {
		brief += items[end - 1].run->elapsed_sec <= 1;
		if (end < trials->count &&
		    !_compare_places(&items[first], &items[end]))
			continue;
		if (brief <= MOST_BRIEF * (end - first))
			while (first < end)
				items[kept++] = items[first++];
		first = end;
		brief = 0;
	}
	trials->count = kept;
}

/* Returns whether at least half of the series has a twin in the other. */
static bool _pair(lb_trial_t *items, const lb_series_t *series,
		  const lb_series_t *other)
{
	uint32_t o = other->first, found = 0;

	if (_compare_kinds(items[series->first].run, items[o].run))
		return false;
	for (uint32_t t = series->first; t < series->end; t++) {
		uint32_t index = items[t].run->index;

		while (o < other->end && items[o].run->index < index)
			o++;
		items[t].twin = o < other->end && items[o].run->index == index
					? o
					: LB_NO_TRIAL;
		found += items[t].twin != LB_NO_TRIAL;
	}
	return 2 * found >= series->end - series->first;
}

static void _find_twins(lb_trials_t *trials, uint32_t s)
{
	lb_series_t *series = &trials->series[s];

	if (!_is_task(trials->items[series->first].run))
		return;
	for (uint32_t back = 1; back <= RUNS_BACK && back <= s; back++)
		if (_pair(trials->items, series, series - back))
			return;
	series->twins_later = true;
	if (s + 1 < trials->series_count &&
	    _pair(trials->items, series, series + 1))
		return;
	for (uint32_t t = series->first; t < series->end; t++)
		trials->items[t].twin = LB_NO_TRIAL;
}

int lb_trials_gather(lb_trials_t *trials, const lb_past_t *runs, size_t count)
{
	lb_trial_t *items = calloc(count + 1, sizeof(*items));

	*trials = (lb_trials_t){
		.items = items,
		.series = calloc(count + 1, sizeof(lb_series_t)),
		.members = calloc(count + 1, sizeof(uint32_t)),
		.last_of_unit = calloc(count + 1, sizeof(uint32_t)),
		.values = calloc(count + 1, sizeof(double)),
		.sample = calloc(count + 1, sizeof(double))};
	if (!items || !trials->series || !trials->members ||
	    !trials->last_of_unit || !trials->values || !trials->sample)
		return -1;
	for (const lb_past_t *run = runs; count && run < runs + count; run++)
		if (lb_is_clean(run) && run->elapsed_sec > 0)
			items[trials->count++] =
				(lb_trial_t){.run = run,
					     .time = log(lb_run_sec(run)),
					     .rounding = lb_rounding_variance(
						     lb_run_sec(run)),
					     .twin = LB_NO_TRIAL};
	_drop_brief(trials);
	qsort(items, trials->count, sizeof(*items), _compare_trials);
	for (uint32_t t = 0; t < trials->count; t++) {
		if (!t || _compare_series(items[t - 1].run, items[t].run))
			trials->series[trials->series_count++] = (lb_series_t){
				.first = t, .first_variance = {NAN, NAN}};
		trials->series[trials->series_count - 1].end = t + 1;
	}
	for (uint32_t s = 0; s < trials->series_count; s++)
		_find_twins(trials, s);
	return 0;
}

void lb_trials_clear(lb_trials_t *trials)
{
	free(trials->items);
	free(trials->series);
	free(trials->members);
	free(trials->last_of_unit);
	free(trials->values);
	free(trials->sample);
}
