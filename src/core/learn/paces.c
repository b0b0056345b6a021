/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns fitted speeds into those to plan with: only what is sure is used. */

#include "core/learn/paces.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/affinity.h"
#include "core/learn/ceiling.h"
#include "core/learn/median.h"

#define LEAST_RUNS 3
/* Less is noise, and leaves equal nodes equal. */
#define LEAST_CHANGE 0.1
#define SLOW_FACTOR 1.5
#define SLOW_LEAST_RUNS 5
/* A node that is avoided cannot show that it has been mended. */
#define SLOW_LIFE_SEC 86400.0
#define EQUAL_BASES 1.1
#define EQUAL_SPEEDS 0.2
#define LEAST_EQUALS 2
/* Shorter runs say little of the CPU time that a node gives. */
#define SHARE_LEAST_SEC 3

typedef struct {
	lb_paces_t *paces;
	const lb_eras_t *eras;
	const lb_machine_t *machines;
	double now_sec;
} judge_t;

static bool _is_sure(const lb_unit_t *unit)
{
	double change = fabs(unit->speed - unit->prior);

	return unit->count >= LEAST_RUNS && change > LEAST_CHANGE &&
	       change > LB_SURE * unit->error;
}

static bool _is_present(const judge_t *judge, uint32_t e)
{
	const lb_era_t *era = &judge->eras->items[e];

	return (e + 1 == judge->eras->count || era[1].node != era->node) &&
	       era->base_speed == judge->machines[era->node].speed;
}

/* The node's longest earlier era; NAN if it has none. */
static double _own_usual(const judge_t *judge, uint32_t e)
{
	const lb_era_t *items = judge->eras->items, *era = &items[e];
	double usual = NAN;
	uint32_t most = 0;

	while (e-- && items[e].node == era->node &&
	       items[e].base_speed == era->base_speed) {
		if (items[e].end - items[e].first > most) {
			most = items[e].end - items[e].first;
			usual = judge->paces->periods[e].speed;
		}
	}
	return usual;
}

/* Returns whether the era is slow beside that speed. */
static bool _flag(const judge_t *judge, uint32_t e, double usual, bool own)
{
	const lb_era_t *era = &judge->eras->items[e];
	const lb_unit_t *unit = &judge->eras->units[e];
	const lb_machine_t *machine = &judge->machines[era->node];
	lb_pace_t *pace = &judge->paces->nodes[era->node];
	double loss = log(usual) - unit->speed;

	if (unit->count < SLOW_LEAST_RUNS || !(loss > log(SLOW_FACTOR)) ||
	    loss < LB_SURE * unit->error)
		return false;
	if (machine->speed_given)
		usual = machine->speed;
	pace->slow = judge->now_sec - era->to_sec < SLOW_LIFE_SEC ||
		     (!own && !machine->speed_given);
	pace->speed = pace->slow ? usual * exp(-loss) : usual;
	pace->learned = pace->speed != machine->speed;
	pace->usual_speed = usual;
	pace->since_sec = era->from_sec;
	return true;
}

static int _compare_bases(const void *left, const void *right, void *items)
{
	return LB_COMPARE(
		((lb_era_t *) items)[*(const uint32_t *) left].base_speed,
		((lb_era_t *) items)[*(const uint32_t *) right].base_speed);
}

/* Nodes that are said to be equal count as such if most of them are. */
static void _flag_among_equals(const judge_t *judge, const uint32_t *class,
			       uint32_t count, double *sample)
{
	const lb_period_t *periods = judge->paces->periods;
	uint32_t alike = 0;
	double usual;

	for (uint32_t c = 0; c < count; c++)
		sample[c] = periods[class[c]].speed;
	usual = lb_nth_least(sample, count, count / 2);
	for (uint32_t c = 0; c < count; c++)
		alike += fabs(log(sample[c] / usual)) < EQUAL_SPEEDS;
	if (alike < LEAST_EQUALS || 2 * alike <= count)
		return;
	for (uint32_t c = 0; c < count; c++)
		_flag(judge, class[c], usual, false);
}

static void _judge_nodes(const judge_t *judge, lb_trials_t *scratch)
{
	const lb_eras_t *eras = judge->eras;
	uint32_t *open = scratch->members, count = 0;

	for (uint32_t e = 0; e < eras->count; e++) {
		const lb_unit_t *unit = &eras->units[e];
		uint32_t node = eras->items[e].node;
		lb_pace_t *pace = &judge->paces->nodes[node];

		if (!_is_present(judge, e))
			continue;
		pace->run_count = unit->count;
		pace->learned =
			_is_sure(unit) && !judge->machines[node].speed_given;
		if (pace->learned)
			pace->speed = exp(unit->speed);
		if (!_flag(judge, e, _own_usual(judge, e), true) &&
		    unit->count >= LEAST_RUNS)
			open[count++] = e;
	}
	qsort_r(open, count, sizeof(*open), _compare_bases, eras->items);
	for (uint32_t first = 0, end = 1; first < count; end++) {
		if (end < count &&
		    eras->items[open[end]].base_speed <
			    eras->items[open[first]].base_speed * EQUAL_BASES)
			continue;
		_flag_among_equals(judge, open + first, end - first,
				   scratch->sample);
		first = end;
	}
}

void lb_paces_note_share(lb_paces_t *paces, const lb_past_t *run)
{
	double *share;

	if (run->node >= paces->node_count || !run->cpus ||
	    run->elapsed_sec < SHARE_LEAST_SEC || !(run->cpu_sec > 0))
		return;
	share = &paces->nodes[run->node].cpu_share;
	*share = fmax(*share,
		      fmin(run->cpu_sec / run->elapsed_sec / run->cpus, 1));
}

static int _conclude(const judge_t *judge, lb_trials_t *trials)
{
	lb_paces_t *paces = judge->paces;
	const lb_eras_t *eras = judge->eras;

	if (!(paces->periods = calloc(eras->count + 1, sizeof(lb_period_t))))
		return -1;
	paces->period_count = eras->count;
	for (uint32_t e = 0; e < eras->count; e++) {
		const lb_era_t *era = &eras->items[e];

		paces->periods[e] = (lb_period_t){
			era->node, era->from_sec,
			_is_sure(&eras->units[e]) ? exp(eras->units[e].speed)
						  : era->base_speed};
	}
	_judge_nodes(judge, trials);
	return lb_find_affinities(paces, trials, eras, judge->machines);
}

int lb_paces_learn(lb_paces_t *paces, const lb_past_t *runs, size_t run_count,
		   const lb_machine_t *machines, uint32_t node_count,
		   double now_sec)
{
	lb_eras_t eras = {0};
	lb_trials_t trials;
	int rc;

	*paces =
		(lb_paces_t){.nodes = calloc(node_count + 1, sizeof(lb_pace_t)),
			     .node_count = node_count};
	if (!paces->nodes)
		return -1;
	for (uint32_t n = 0; n < node_count; n++)
		paces->nodes[n].speed = machines[n].speed;
	for (size_t r = 0; r < run_count; r++)
		lb_paces_note_share(paces, &runs[r]);
	rc = lb_trials_gather(&trials, runs, run_count) ||
	     lb_eras_find(&eras, &trials, machines);
	if (!rc) {
		lb_limit_gains(&eras, &trials);
		rc = _conclude(&(judge_t){paces, &eras, machines, now_sec},
			       &trials) != 0;
	}
	lb_eras_clear(&eras);
	lb_trials_clear(&trials);
	return -rc;
}

void lb_paces_clear(lb_paces_t *paces)
{
	free(paces->nodes);
	free(paces->affinities);
	free(paces->periods);
	*paces = (lb_paces_t){0};
}

double lb_paces_speed(const lb_paces_t *paces, const lb_past_t *run)
{
	const lb_period_t *periods = paces->periods;
	size_t first = 0, end = paces->period_count;

	if (run->node >= paces->node_count)
		return run->base_speed > 0 ? run->base_speed : 1;
	/* To the first period that begins after the run, or is another node's.
	 */
	while (first < end) {
		size_t middle = first + (end - first) / 2;

		if (periods[middle].node < run->node ||
		    (periods[middle].node == run->node &&
		     periods[middle].from_sec <= lb_start_sec(run)))
			first = middle + 1;
		else
			end = middle;
	}
	if (first && periods[first - 1].node == run->node)
		first--;
	else if (first == paces->period_count ||
		 periods[first].node != run->node)
		return paces->nodes[run->node].speed;
	if (first + 1 < paces->period_count &&
	    periods[first + 1].node == run->node)
		return periods[first].speed;
	return periods[first].speed * lb_affinity(paces, run->app, run->node);
}
