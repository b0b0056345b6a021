/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants are fitted; doc/solver.md says to what. */

#include "core/solver/multilevel/cooling.h"

#include <float.h>

#define MAX_SAMPLES 512

/* How far a typical size leans from the mean towards the large ones. */
#define TIE_SKEW 0.7
#define WORK_SKEW 0.42
#define TIES_PER_VERTEX 1.77
#define MIN_TIE_SHARE 0.015

/* In typical ties, for a run of 100 sweeps. A longer run can afford more. */
#define HEAT 0.374
#define HEAT_EXPONENT 0.28
#define MAX_SWEEPS 10000.0
#define FIRST_SWEEPS 30
/* How far a node's load strays, in typical vertices. */
#define SPREAD 0.86
#define MAX_DEPTH_SHARE 0.45

#define COARSE_HEAT 2.73
#define COARSE_HEAT_FALL 0.24
#define COARSE_SPREAD 2.0

/* The finest graph cools evenly by a fall, and at the end by a drop. */
#define HEAT_FALL 0.59
#define HEAT_DROP 0.16
#define HEAT_DROP_EXPONENT 6.1
#define SPREAD_FALL 0.18
#define SPREAD_DROP 0.0125
#define SPREAD_DROP_EXPONENT 2.7

#define HOPELESS_TEMPERATURES 2.9
#define HOPELESS_TIES 1.6

typedef struct {
	double count, sum, squares;
} sample_t;

static void observe(sample_t *sample, double value)
{
	sample->count++;
	sample->sum += value;
	sample->squares += value * value;
}

/* Between the plain mean and the one that is weighted by size. */
static double typical(const sample_t *sample, double skew)
{
	if (!(sample->squares > 0))
		return 0;
	return pow(sample->sum / sample->count, 1 - skew) *
	       pow(sample->squares / sample->sum, skew);
}

void lb_cooling_init(lb_cooling_t *cooling, const lb_parts_t *parts)
{
	const lb_graph_t *graph = parts->graph;
	uint32_t step = 1 + graph->count / MAX_SAMPLES;
	sample_t cuts = {0}, works = {0};
	double speed = 0;

	for (uint32_t v = 0; v < graph->count; v += step) {
		LB_EACH_TIE (pair, &graph->pairs, v)
			if (graph->node_of[pair->to] != graph->node_of[v])
				observe(&cuts, pair->cost_sec);
		observe(&works, graph->vertices[v].work_sec);
		speed += 1 / parts->parts[graph->node_of[v]].per_speed;
	}
	speed /= works.count;
	cooling->tie_sec = speed * typical(&cuts, TIE_SKEW);
	cooling->vertex_sec = typical(&works, WORK_SKEW) +
			      TIES_PER_VERTEX * cooling->tie_sec +
			      speed * parts->model->setup_sec;
	/* Tasks may have no work, and no pair may be cut. */
	cooling->vertex_sec = lb_max(cooling->vertex_sec, FLT_MIN);
	cooling->tie_sec += MIN_TIE_SHARE * cooling->vertex_sec;
}

/* The mean end of the nodes in use, by their rates. */
static double usual_end_sec(const lb_parts_t *p)
{
	double work_sec = 0, rate = 0;

	for (uint32_t i = 0; i < p->open_count; i++) {
		const lb_part_t *part = &p->parts[p->open[i]];

		if (part->count) {
			work_sec += part->end_sec * part->rate;
			rate += part->rate;
		}
	}
	return rate > 0 ? work_sec / rate : 0;
}

void lb_cool(lb_cooling_t *cooling, lb_parts_t *parts,
	     const lb_effort_t *effort, double trials, double best_sec)
{
	double done = lb_meter_progress(effort->meter);
	double sweeps = done > 0.02 && trials > 0
				? trials / done / parts->graph->count
				: FIRST_SWEEPS;
	double heat = HEAT * effort->heat *
		      pow(lb_min(sweeps, MAX_SWEEPS) / 100, HEAT_EXPONENT);
	double spread_sec = SPREAD * effort->looseness * cooling->vertex_sec;
	double usual_sec = usual_end_sec(parts), depth_sec;

	if (parts->graph->finer) {
		heat *= COARSE_HEAT * pow(COARSE_HEAT_FALL, done);
		spread_sec *= COARSE_SPREAD;
	} else {
		heat *= pow(HEAT_FALL, done) *
			pow(HEAT_DROP, pow(done, HEAT_DROP_EXPONENT));
		spread_sec *= pow(SPREAD_FALL, done) *
			      pow(SPREAD_DROP, pow(done, SPREAD_DROP_EXPONENT));
	}
	cooling->temperature = heat * cooling->tie_sec;
	cooling->hopeless_sec = HOPELESS_TEMPERATURES * cooling->temperature +
				HOPELESS_TIES * cooling->tie_sec;
	depth_sec = spread_sec / cooling->temperature * spread_sec *
		    parts->open_count / parts->rate;
	depth_sec = lb_min(depth_sec, MAX_DEPTH_SHARE * usual_sec);
	cooling->per_depth = 1 / lb_max(depth_sec, FLT_MIN);
	/* In the end only the latest node counts. */
	if (!parts->graph->finer)
		usual_sec += done * (best_sec - usual_sec);
	for (uint32_t i = 0; i < parts->open_count; i++)
		parts->parts[parts->open[i]].level_sec = usual_sec - depth_sec;
}
