/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each earlier job has a vote, which is the larger the more it asked for the
 * same and the later it was. The weighted median is the forecast: it has the
 * least absolute error, in seconds and in ratios alike.
 */

#include "core/learn/forecast.h"

#include <math.h>
#include <string.h>

#define MOST_ALIKE 24
/* What each difference leaves of a vote. */
#define OTHER_NAME 0.1
#define OTHER_SIZE 0.5 /* of limit or CPUs, and that times their ratio */
#define OTHER_MEMORY 0.3
#define NOT_COMPLETED 0.5
/*
 * Age counts for little. Of the jobs that were submitted lately only the short
 * ones have ended, so favouring those would make every forecast too short.
 */
#define NEAR_SEC 200.0
#define AGE_POWER (-0.1)

typedef struct {
	double work_sec, weight;
} vote_t;

lb_ask_t lb_ask_of(const lb_past_t *run)
{
	return (lb_ask_t){run->name, run->submit_sec,
			  isfinite(run->limit_sec) ? run->limit_sec : 0,
			  isfinite(run->memory_mb) ? roundf(run->memory_mb) : 0,
			  run->cpus};
}

static double _size_likeness(double a, double b)
{
	if (a == b)
		return 1;
	return OTHER_SIZE *
	       (a > 0 && b > 0 ? fmin(a, b) / fmax(a, b) : OTHER_SIZE);
}

static double _likeness(const lb_ask_t *a, const lb_ask_t *b)
{
	return (a->name == b->name ? 1 : OTHER_NAME) *
	       _size_likeness(a->limit_sec, b->limit_sec) *
	       _size_likeness(a->cpus, b->cpus) *
	       (a->memory_mb == b->memory_mb ? 1 : OTHER_MEMORY);
}

void lb_recent_add(lb_recent_t *recent, const lb_past_t *run, double speed)
{
	lb_example_t job = {lb_ask_of(run), lb_run_sec(run) * speed,
			    run->outcome == LB_RUN_COMPLETED ||
				    run->outcome == LB_RUN_TIMED_OUT};
	uint32_t alike = 0, oldest = 0;

	if (run->outcome == LB_RUN_INTERRUPTED)
		return;
	for (uint32_t j = recent->count; j--;) {
		if (_likeness(&recent->jobs[j].ask, &job.ask) == 1) {
			alike++;
			oldest = j;
		}
	}
	if (alike < MOST_ALIKE)
		oldest = 0;
	if (alike >= MOST_ALIKE || recent->count == LB_RECENT_JOBS)
		memmove(&recent->jobs[oldest], &recent->jobs[oldest + 1],
			(--recent->count - oldest) * sizeof(job));
	recent->jobs[recent->count++] = job;
}

/* Reorders the votes, whose weights add up to total. */
static double _weighted_median(vote_t *votes, uint32_t count, double total)
{
	double needed = total / 2;

	for (;;) {
		double pivot = votes[count / 2].work_sec, below = 0, equal = 0;
		uint32_t kept = 0;
		bool lower;

		for (uint32_t v = 0; v < count; v++) {
			below +=
				votes[v].work_sec < pivot ? votes[v].weight : 0;
			equal += votes[v].work_sec == pivot ? votes[v].weight
							    : 0;
		}
		lower = below >= needed;
		if (!lower && below + equal >= needed)
			return pivot;
		needed -= lower ? 0 : below + equal;
		for (uint32_t v = 0; v < count; v++)
			if (lower ? votes[v].work_sec < pivot
				  : votes[v].work_sec > pivot)
				votes[kept++] = votes[v];
		if (!(count = kept))
			return pivot;
	}
}

/* Work follows the limit, the more closely the more of it a job used. */
static double _work_under(const lb_example_t *job, double limit_sec)
{
	double had_sec = job->ask.limit_sec;

	if (!(limit_sec > 0 && had_sec > 0) || limit_sec == had_sec)
		return job->work_sec;
	return job->work_sec *
	       pow(limit_sec / had_sec,
		   sqrt(sqrt(fmin(job->work_sec / had_sec, 1))));
}

static double _longest_sec(const lb_recent_t *recent)
{
	double sec = 0;

	for (uint32_t j = 0; j < recent->count; j++)
		sec = fmax(sec, recent->jobs[j].work_sec);
	return sec;
}

double lb_forecast_sec(const lb_recent_t *recent, const lb_ask_t *ask,
		       double done_sec, double speed)
{
	/* A huge limit alone is no reason to expect what was never seen. */
	double most_sec =
		fmin(_longest_sec(recent),
		     ask->limit_sec > 0 ? ask->limit_sec * speed : INFINITY);
	vote_t votes[LB_RECENT_JOBS];
	uint32_t count = 0;
	double total = 0;

	for (uint32_t j = 0; j < recent->count; j++) {
		const lb_example_t *job = &recent->jobs[j];
		double apart_sec = fabs(ask->submit_sec - job->ask.submit_sec);
		vote_t vote = {fmin(_work_under(job, ask->limit_sec), most_sec),
			       _likeness(ask, &job->ask)};

		if (!(vote.work_sec > done_sec))
			continue;
		vote.weight *= (job->completed ? 1 : NOT_COMPLETED) *
			       pow(1 + apart_sec / NEAR_SEC, AGE_POWER) /
			       sqrt(recent->count - j);
		total += vote.weight;
		votes[count++] = vote;
	}
	return count ? _weighted_median(votes, count, total) : NAN;
}
