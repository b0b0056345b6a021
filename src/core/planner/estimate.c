/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/estimate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Launch times vary up to this much, so a smaller miss proves nothing. */
#define LAUNCH_NOISE_SEC 0.3
/* The spread assumed before any task has ended; it counts as one task. */
#define SPREAD_HINTED 0.1
#define SPREAD_UNHINTED 0.5
#define MAX_SPREAD 1.5
#define MIN_TIME_LEFT_SEC 0.02
#define ON_TIME_FACTOR 1.5
/* Below this mean, launching would seem to outweigh the nodes' speeds. */
#define MIN_CREDIBLE_SEC 2.0
/* An unmeasured estimate beyond this is more likely bytes than seconds. */
#define MAX_CREDIBLE_SEC (7 * 24 * 3600.0)
/* Keeps sums of estimates finite, whatever the hints say. */
#define MAX_WORK_SEC 1e18
/* It takes this many tasks, missed by this much in the log, to refute work. */
#define LEAST_WITNESSES 5
#define TOLERATED_MISS 0.25
/* The share of that miss below which their own times count as alike. */
#define ALIKE 0.6

static void _add_pair_costs(const lb_array_t *array, const lb_links_t *links,
			    double *paid_sec)
{
	for (size_t p = 0; p < array->pair_count; p++) {
		const lb_pair_t *pair = &array->pairs[p];
		const lb_task_t *a = &array->tasks[pair->a];
		const lb_task_t *b = &array->tasks[pair->b];

		if (a->node != LB_NO_NODE && b->node != LB_NO_NODE) {
			double sec = pair->cost_sec *
				     lb_link_scale(links, a->node, b->node);

			paid_sec[pair->a] += sec;
			paid_sec[pair->b] += sec;
		}
	}
}

/*
 * The part of a run time that was not pair costs. Hints may overstate those,
 * so they are never taken for more than half of it.
 */
static double _computing_sec(double run_sec, double paid_sec)
{
	return fmax(run_sec - paid_sec, run_sec / 2);
}

/* Seconds for each unit of work among the completed tasks; 0 if unknown. */
static double _measured_scale(const lb_array_t *array, const double *paid_sec)
{
	double observed_sec = 0, hinted = 0;
	uint32_t count = 0;

	for (uint32_t k = 0; k < array->task_count; k++) {
		const lb_task_t *task = &array->tasks[k];

		if (task->state != LB_TASK_COMPLETED)
			continue;
		observed_sec += _computing_sec(task->end_sec - task->start_sec,
					       paid_sec[k]);
		hinted += task->work / task->speed;
		count++;
	}
	if (!(hinted > 0) || !(observed_sec > 0))
		return 0;
	if (array->has_work && hinted <= observed_sec &&
	    observed_sec <= hinted + count * LAUNCH_NOISE_SEC)
		return 1;
	return fmax(observed_sec - count * LB_SETUP_SEC, observed_sec / 2) /
	       hinted;
}

/*
 * Work is read as seconds, unless the time limit rules that out, or it is so
 * small that it is more likely hours or shares of a whole.
 */
static double _assumed_scale(const lb_array_t *array, double max_work_sec)
{
	double most = 0, mean = 0;

	for (uint32_t k = 0; k < array->task_count; k++) {
		most = fmax(most, array->tasks[k].work);
		mean += array->tasks[k].work / array->task_count;
	}
	if (!(mean > DBL_MIN))
		return 1;
	return fmin(fmax(MIN_CREDIBLE_SEC / mean, 1), max_work_sec / most);
}

/* The least scale under which no running task should have ended by now. */
static double _running_scale(const lb_array_t *array, const double *paid_sec,
			     double now_sec)
{
	double scale = 0;

	for (uint32_t k = 0; k < array->task_count; k++) {
		const lb_task_t *task = &array->tasks[k];
		double ran_sec = now_sec - task->start_sec - LAUNCH_NOISE_SEC;

		if (task->state == LB_TASK_RUNNING && task->work > 0)
			scale = fmax(scale, (ran_sec - paid_sec[k]) *
						    task->speed / task->work);
	}
	return scale;
}

static double _run_sec(const lb_array_t *array, const lb_estimates_t *estimates,
		       uint32_t k)
{
	return LB_SETUP_SEC + estimates->work_sec[k] / array->tasks[k].speed +
	       estimates->paid_sec[k];
}

static double _spread(const lb_array_t *array, const lb_estimates_t *estimates)
{
	double prior = array->has_work ? SPREAD_HINTED : SPREAD_UNHINTED;
	double squares = prior * prior;
	uint32_t count = 1;

	for (uint32_t k = 0; k < array->task_count; k++) {
		const lb_task_t *task = &array->tasks[k];
		double miss;

		if (task->state != LB_TASK_COMPLETED)
			continue;
		miss = log((fmax(task->end_sec - task->start_sec, 0) +
			    LAUNCH_NOISE_SEC) /
			   (_run_sec(array, estimates, k) + LAUNCH_NOISE_SEC));
		squares += miss * miss;
		count++;
	}
	return fmin(sqrt(squares / count), MAX_SPREAD);
}

int lb_estimate(lb_array_t *array, const lb_links_t *links, double now_sec,
		double max_work_sec, lb_estimates_t *estimates)
{
	size_t count = (size_t) array->task_count + 1;
	lb_scale_t *scale = &array->scale;
	double measured;

	estimates->work_sec = calloc(count, sizeof(double));
	estimates->paid_sec = calloc(count, sizeof(double));
	if (!estimates->work_sec || !estimates->paid_sec) {
		lb_estimates_clear(estimates);
		return -1;
	}
	_add_pair_costs(array, links, estimates->paid_sec);

	measured = _measured_scale(array, estimates->paid_sec);
	scale->measured = measured > 0;
	scale->sec_per_work = scale->assumed_sec_per_work =
		scale->measured ? measured
				: _assumed_scale(array, max_work_sec);
	if (!scale->measured)
		scale->sec_per_work = fmax(
			scale->sec_per_work,
			_running_scale(array, estimates->paid_sec, now_sec));

	for (uint32_t k = 0; k < array->task_count; k++)
		estimates->work_sec[k] =
			array->tasks[k].work > 0
				? fmin(array->tasks[k].work *
					       scale->sec_per_work,
				       MAX_WORK_SEC)
				: 0;
	scale->spread = _spread(array, estimates);
	return 0;
}

void lb_estimates_clear(lb_estimates_t *estimates)
{
	free(estimates->work_sec);
	free(estimates->paid_sec);
	*estimates = (lb_estimates_t){0};
}

/*
 * Run times are taken as log-normal around the estimate, so this is the mean
 * of what remains given the time already spent. A task past its estimate is
 * also expected to need as long again as it is late: the longer it drags on,
 * the less anyone waits for it.
 */
double lb_time_left_sec(const lb_array_t *array,
			const lb_estimates_t *estimates, uint32_t k,
			double now_sec)
{
	double mean_sec = _run_sec(array, estimates, k);
	double ran_sec = fmax(now_sec - array->tasks[k].start_sec, 1e-6);
	double sigma = array->scale.spread;
	double z = log(ran_sec / mean_sec) / sigma + sigma / 2;
	double survival = erfc(z / M_SQRT2);
	double left_sec = ran_sec - mean_sec;

	if (survival > 1e-12)
		left_sec =
			fmax(left_sec,
			     mean_sec * erfc((z - sigma) / M_SQRT2) / survival -
				     ran_sec);
	return fmax(left_sec, MIN_TIME_LEFT_SEC);
}

bool lb_estimates_credible(const lb_array_t *array)
{
	return array->scale.measured || array->has_work;
}

bool lb_on_time(const lb_array_t *array, const lb_estimates_t *estimates,
		uint32_t k, double now_sec)
{
	const lb_task_t *task = &array->tasks[k];
	double run_sec =
		LAUNCH_NOISE_SEC + estimates->paid_sec[k] +
		task->work * array->scale.assumed_sec_per_work / task->speed;

	return lb_estimates_credible(array) &&
	       (array->scale.measured || run_sec < MAX_CREDIBLE_SEC) &&
	       now_sec - task->start_sec <= run_sec * ON_TIME_FACTOR;
}

typedef struct {
	double count, sum, squares;
} moments_t;

static void _count(moments_t *moments, double value)
{
	moments->count++;
	moments->sum += value;
	moments->squares += value * value;
}

static double _deviation(const moments_t *moments)
{
	double mean = moments->sum / moments->count;

	return sqrt(fmax(moments->squares / moments->count - mean * mean, 0));
}

bool lb_work_is_refuted(const lb_array_t *array)
{
	moments_t given = {0}, found = {0}, missed = {0};
	double rounding = 0, miss;

	if (lb_array_count(array, LB_TASK_COMPLETED) < LEAST_WITNESSES)
		return false;
	for (uint32_t k = 0; k < array->task_count; k++) {
		const lb_task_t *task = &array->tasks[k];
		double noise =
			LAUNCH_NOISE_SEC * (task->speed > 0 ? task->speed : 1);
		double work = log(task->work + noise), done;

		_count(&given, work);
		if (task->state != LB_TASK_COMPLETED)
			continue;
		done = log(fmax(task->end_sec - task->start_sec, 0) *
				   task->speed +
			   noise);
		_count(&found, done);
		_count(&missed, done - work);
		rounding += noise / (task->work + noise);
	}
	miss = _deviation(&missed);
	return miss > TOLERATED_MISS + rounding / missed.count &&
	       (miss > _deviation(&given) || _deviation(&found) < ALIKE * miss);
}
