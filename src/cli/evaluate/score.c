/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/evaluate/score.h"

#include <math.h>

/* Times are whole seconds, and 0 has no logarithm. */
static double log_sec(double sec)
{
	return log(sec < 1 ? 1 : sec);
}

/* An interrupted attempt says nothing of how long the job would have run. */
static bool is_timed(const lb_case_t *job)
{
	return job->run.outcome != LB_RUN_INTERRUPTED &&
	       !isnan(job->predicted_sec[LB_TIME_BY_LAST_TWO]);
}

static void add_time(lb_score_t *score, const lb_case_t *job)
{
	double true_sec = job->run.elapsed_sec;

	score->timed_jobs++;
	for (lb_time_method_t m = 0; m < LB_TIME_METHODS; m++) {
		double sec = job->predicted_sec[m];

		score->error_sec[m] += fabs(sec - true_sec);
		score->log_error[m] += fabs(log_sec(sec) - log_sec(true_sec));
	}
}

static void add_type(lb_score_t *score, const lb_case_t *job)
{
	score->typed_jobs++;
	score->repeats += job->is_repeat;
	for (lb_type_method_t m = 0; m < LB_TYPE_METHODS; m++) {
		bool missed = job->predicted_type[m] != job->type;

		score->type_error[m] += missed;
		score->repeat_error[m] += missed && job->is_repeat;
		score->untyped[m] += job->predicted_type[m] == LB_TYPE_NONE;
	}
}

static double mean(double sum, size_t count)
{
	return count ? sum / (double) count : NAN;
}

lb_score_t lb_cases_score(const lb_cases_t *cases)
{
	const lb_case_t *jobs = cases->list.items;
	bool has_limits = false;
	lb_score_t score = {0};

	for (size_t j = 0; j < cases->list.count; j++)
		has_limits |= is_timed(&jobs[j]) &&
			      !isnan(jobs[j].predicted_sec[LB_TIME_BY_LIMIT]);
	for (size_t j = 0; j < cases->list.count; j++) {
		const lb_case_t *job = &jobs[j];

		if (is_timed(job) &&
		    !(has_limits &&
		      isnan(job->predicted_sec[LB_TIME_BY_LIMIT])))
			add_time(&score, job);
		if (job->type && job->predicted_type[LB_TYPE_BY_LAST])
			add_type(&score, job);
	}
	for (lb_time_method_t m = 0; m < LB_TIME_METHODS; m++) {
		score.error_sec[m] = mean(score.error_sec[m], score.timed_jobs);
		score.log_error[m] = mean(score.log_error[m], score.timed_jobs);
	}
	for (lb_type_method_t m = 0; m < LB_TYPE_METHODS; m++) {
		score.type_error[m] =
			mean(score.type_error[m], score.typed_jobs);
		score.repeat_error[m] =
			mean(score.repeat_error[m], score.repeats);
	}
	return score;
}
