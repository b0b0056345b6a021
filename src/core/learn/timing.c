/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A run time is in whole seconds, and depends on what else ran on the node. CPU
 * time is finer and steadier, but says nothing of a task that mostly waits. So
 * where CPU time explains the differences between an array's tasks, each task
 * gets its CPU time, stretched as is usual for the array on its node.
 */

#include "core/learn/timing.h"

#include <math.h>
#include <stdlib.h>

#include "core/learn/median.h"

#define LEAST_CPU_SEC 0.05
#define LEAST_PAIRS 3
/* Of the spread of the run times, that may be left over. */
#define MOST_UNEXPLAINED 0.7

typedef struct {
	uint32_t node, run;
} place_t;

static int _compare_places(const void *left, const void *right)
{
	const place_t *a = left, *b = right;

	return a->node != b->node ? LB_COMPARE(a->node, b->node)
				  : LB_COMPARE(a->run, b->run);
}

static double _stretch(const lb_past_t *run)
{
	return lb_run_sec(run) / run->cpu_sec;
}

static bool _cpu_explains(const lb_past_t *runs, const place_t *places,
			  size_t count)
{
	double times = 0, stretches = 0;
	size_t pairs = 0;

	for (size_t p = 1; p < count; p++) {
		const lb_past_t *a = &runs[places[p - 1].run],
				*b = &runs[places[p].run];

		if (a->node != b->node)
			continue;
		times += fabs(log(lb_run_sec(a) / lb_run_sec(b)));
		stretches += fabs(log(_stretch(a) / _stretch(b)));
		pairs++;
	}
	return pairs >= LEAST_PAIRS && stretches < MOST_UNEXPLAINED * times;
}

void lb_steady_times(const lb_past_t *runs, size_t count, double *seconds)
{
	double *sample = seconds + count;
	place_t *places = calloc(count + 1, sizeof(*places));
	size_t placed = 0;

	for (uint32_t r = 0; r < count; r++) {
		seconds[r] = lb_run_sec(&runs[r]);
		if (places && runs[r].outcome == LB_RUN_COMPLETED &&
		    runs[r].cpu_sec >= LEAST_CPU_SEC)
			places[placed++] = (place_t){runs[r].node, r};
	}
	if (placed)
		qsort(places, placed, sizeof(*places), _compare_places);
	if (!_cpu_explains(runs, places, placed))
		placed = 0;
	for (size_t first = 0, end = 1; first < placed; end++) {
		double usual;

		if (end < placed && places[end].node == places[first].node)
			continue;
		for (size_t p = first; p < end; p++)
			sample[p - first] = _stretch(&runs[places[p].run]);
		usual = lb_median(sample, end - first);
		for (size_t p = first; p < end; p++)
			seconds[places[p].run] =
				usual * runs[places[p].run].cpu_sec;
		first = end;
	}
	free(places);
}
