/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/affinity.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/median.h"

#define LEAST_RUNS 4
#define LEAST_CHANGE 0.15

/* One application in one era. */
typedef struct {
	uint64_t app;
	uint32_t era;
} cell_t;

static int _compare_cells(const void *left, const void *right, void *items)
{
	const lb_trial_t *a = (lb_trial_t *) items + *(const uint32_t *) left;
	const lb_trial_t *b = (lb_trial_t *) items + *(const uint32_t *) right;

	if (a->run->app != b->run->app)
		return LB_COMPARE(a->run->app, b->run->app);
	return LB_COMPARE(a->era, b->era);
}

/* Returns how many there are, by app and then era. */
static uint32_t _make_cells(lb_trials_t *trials, const lb_paces_t *paces,
			    cell_t *cells, lb_unit_t *units)
{
	uint32_t *order = trials->members, count = 0;

	for (uint32_t t = 0; t < trials->count; t++)
		order[t] = t;
	qsort_r(order, trials->count, sizeof(*order), _compare_cells,
		trials->items);
	for (uint32_t t = 0; t < trials->count; t++) {
		lb_trial_t *trial = &trials->items[order[t]];

		if (!t ||
		    _compare_cells(&order[t - 1], &order[t], trials->items)) {
			double speed = log(paces->periods[trial->era].speed);

			cells[count] = (cell_t){trial->run->app, trial->era};
			units[count++] =
				(lb_unit_t){.prior = speed, .speed = speed};
		}
		trial->unit = count - 1;
	}
	return count;
}

/*
 * A change that only one other application has shown may be that one's own, so
 * the era before it still speaks for the rest. Returns the present era, or
 * LB_NO_TRIAL if this one is out of date.
 */
static uint32_t _era_spoken_for(const lb_eras_t *eras, uint32_t e,
				const uint32_t *app_counts)
{
	const lb_era_t *era = &eras->items[e];

	if (e + 1 == eras->count || era[1].node != era->node)
		return e;
	if (era[1].base_speed == era->base_speed && app_counts[e + 1] == 1 &&
	    (e + 2 == eras->count || era[2].node != era->node))
		return e + 1;
	return LB_NO_TRIAL;
}

static void _pick(lb_paces_t *paces, const lb_eras_t *eras,
		  const lb_machine_t *machines, const cell_t *cells,
		  const lb_unit_t *units, uint32_t count, uint32_t *app_counts)
{
	for (uint32_t e = 0; e < eras->count; e++)
		app_counts[e] = 0;
	for (uint32_t c = 0; c < count; c++)
		app_counts[cells[c].era] += units[c].count >= LEAST_RUNS;
	for (uint32_t c = 0; c < count; c++) {
		const lb_era_t *era = &eras->items[cells[c].era];
		uint32_t present =
			_era_spoken_for(eras, cells[c].era, app_counts);
		const lb_pace_t *pace = &paces->nodes[era->node];
		bool flag_lapsed = pace->since_sec > 0 && !pace->slow;
		double change;

		if (present == LB_NO_TRIAL || flag_lapsed ||
		    units[c].count < LEAST_RUNS ||
		    era->base_speed != machines[era->node].speed ||
		    (c + 1 < count && cells[c + 1].app == cells[c].app &&
		     cells[c + 1].era == present &&
		     units[c + 1].count >= LEAST_RUNS))
			continue;
		change = units[c].speed - log(paces->periods[present].speed);
		if (fabs(change) > fmax(LEAST_CHANGE, LB_SURE * units[c].error))
			paces->affinities[paces->affinity_count++] =
				(lb_affinity_t){cells[c].app, era->node,
						exp(change)};
	}
}

int lb_find_affinities(lb_paces_t *paces, lb_trials_t *trials,
		       const lb_eras_t *eras, const lb_machine_t *machines)
{
	cell_t *cells = calloc(trials->count + 1, sizeof(*cells));
	lb_unit_t *units = calloc(trials->count + 1, sizeof(*units));
	int rc = -1;

	paces->affinities =
		calloc(trials->count / LEAST_RUNS + 1, sizeof(lb_affinity_t));
	if (cells && units && paces->affinities) {
		uint32_t count = _make_cells(trials, paces, cells, units);

		if (!(rc = lb_trials_fit(trials, units, count)))
			_pick(paces, eras, machines, cells, units, count,
			      trials->members);
	}
	free(cells);
	free(units);
	return rc;
}

static int _compare_affinities(const void *left, const void *right)
{
	const lb_affinity_t *a = left, *b = right;

	return a->app != b->app ? LB_COMPARE(a->app, b->app)
				: LB_COMPARE(a->node, b->node);
}

double lb_affinity(const lb_paces_t *paces, uint64_t app, uint32_t node)
{
	const lb_affinity_t *found =
		paces->affinity_count
			? bsearch(&(lb_affinity_t){app, node, 0},
				  paces->affinities, paces->affinity_count,
				  sizeof(*found), _compare_affinities)
			: NULL;

	return found ? found->factor : 1;
}
