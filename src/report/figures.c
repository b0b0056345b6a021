/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "report/figures.h"

#include <math.h>
#include <stdlib.h>

#define NO_SPREAD ((lb_spread_t){NAN, NAN, NAN, 0})
/* Otherwise jobs of a second would decide the mean slowdown. */
#define LEAST_SLOWDOWN_SEC 10

static void add(lb_spread_t *spread, double value)
{
	if (!isfinite(value))
		return;
	spread->least = fmin(spread->least, value);
	spread->most = fmax(spread->most, value);
	if (spread->count++)
		spread->mean += (value - spread->mean) / spread->count;
	else
		spread->mean = value;
}

static int by_value(const void *a, const void *b)
{
	double x = *(const double *) a, y = *(const double *) b;

	return (x > y) - (x < y);
}

double lb_run_end_sec(const lb_run_t *run)
{
	const lb_result_job_t *jobs = run->jobs.items;
	double end_sec = 0;

	for (size_t j = 0; j < run->jobs.count; j++)
		end_sec = fmax(end_sec, jobs[j].end_sec);
	return end_sec;
}

static void score_run(const lb_run_t *run, double sec[LB_GOAL_COUNT])
{
	const lb_result_job_t *jobs = run->jobs.items;
	double first_sec = INFINITY, sum_sec = 0;

	for (size_t j = 0; j < run->jobs.count; j++) {
		first_sec = fmin(first_sec, jobs[j].submit_sec);
		sum_sec += jobs[j].end_sec - jobs[j].submit_sec;
	}
	sec[LB_MAKESPAN] = lb_run_end_sec(run) - first_sec;
	sec[LB_MEAN_RESPONSE] = sum_sec / (double) run->jobs.count;
}

static void find_scores(const lb_scenario_t *scenario, const lb_run_t **runs,
			lb_setup_figures_t *f)
{
	for (int goal = 0; goal < LB_GOAL_COUNT; goal++)
		f->of[goal] = NO_SPREAD;
	for (int repeat = 0; repeat <= LB_MAX_REPEATS; repeat++)
		f->score_sec[repeat] = NAN;
	for (; *runs; runs++) {
		double sec[LB_GOAL_COUNT];

		score_run(*runs, sec);
		for (int goal = 0; goal < LB_GOAL_COUNT; goal++)
			add(f->of + goal, sec[goal]);
		f->score_sec[(*runs)->repeat] = sec[scenario->goal];
	}
}

static int find_responses(const lb_run_t **runs, lb_setup_figures_t *f)
{
	lb_spread_t all = NO_SPREAD, wait = NO_SPREAD, types[LB_MAX_JOB_TYPES];
	lb_vector_t times = {0};

	for (int type = 0; type < LB_MAX_JOB_TYPES; type++)
		types[type] = NO_SPREAD;
	for (; *runs; runs++) {
		const lb_result_job_t *jobs = (*runs)->jobs.items;
		size_t count = (*runs)->jobs.count;
		double *sec = lb_vector_grow(&times, count, sizeof(*sec), NULL);

		if (!sec) {
			free(times.items);
			return -1;
		}
		for (size_t j = 0; j < count; j++) {
			sec[j] = jobs[j].end_sec - jobs[j].submit_sec;
			add(&all, sec[j]);
			add(types + jobs[j].type, sec[j]);
			add(&wait, jobs[j].start_sec - jobs[j].submit_sec);
		}
	}
	f->mean_response_sec = all.mean;
	f->mean_wait_sec = wait.mean;
	for (int type = 0; type < LB_MAX_JOB_TYPES; type++)
		f->type_response_sec[type] = types[type].mean;
	if (times.count)
		qsort(times.items, times.count, sizeof(double), by_value);
	for (size_t percent = 0; percent <= 100; percent++) {
		size_t rank = percent ? (percent * times.count + 99) / 100 : 1;

		f->response_sec[percent] =
			times.count ? LB_ITEMS(double, times)[rank - 1] : NAN;
	}
	free(times.items);
	return 0;
}

/* Adds the mean number of CPUs that the run held on each node. */
static void add_held_cpus(const lb_run_t *run, double *cpus)
{
	const lb_result_job_t *job = run->jobs.items;
	double sec[LB_GOAL_COUNT];

	score_run(run, sec);
	if (sec[LB_MAKESPAN] <= 0)
		return;
	for (size_t j = 0; j < run->jobs.count; j++, job++)
		for (uint32_t i = 0; i < job->node_count; i++)
			cpus[lb_run_nodes(run, job)[i]] +=
				lb_run_cpus(run, job, i) *
				(job->end_sec - job->start_sec) /
				sec[LB_MAKESPAN];
}

static int find_utilisation(const lb_scenario_t *scenario,
			    const lb_run_t **runs, lb_setup_figures_t *f)
{
	double run_count = f->of[LB_MAKESPAN].count, all_cpus = 0;

	f->held = calloc(scenario->nodes.count, sizeof(*f->held));
	f->used = calloc(scenario->nodes.count, sizeof(*f->used));
	if (!f->held || !f->used)
		return -1;
	for (const lb_run_t **run = runs; *run; run++)
		add_held_cpus(*run, f->held);
	f->held_by_node = NO_SPREAD;
	for (uint32_t i = 0; i < scenario->nodes.count; i++) {
		double cpus = run_count * lb_scenario_node(scenario, i)->cpus;
		lb_spread_t used = NO_SPREAD;

		f->held_share += f->held[i];
		all_cpus += cpus;
		f->held[i] = *runs ? f->held[i] / cpus : NAN;
		add(&f->held_by_node, f->held[i]);
		for (const lb_run_t **run = runs; *run; run++)
			if ((*run)->cpu_used)
				add(&used, (*run)->cpu_used[i]);
		f->used[i] = used.mean;
	}
	f->held_share /= all_cpus;
	return 0;
}

static double mean_slowdown(const lb_run_t *run)
{
	const lb_result_job_t *job = run->jobs.items;
	double sum = 0;

	for (size_t j = 0; j < run->jobs.count; j++, job++)
		sum += fmax(job->end_sec - job->submit_sec,
			    LEAST_SLOWDOWN_SEC) /
		       fmax(job->work_sec, LEAST_SLOWDOWN_SEC);
	return sum / (double) run->jobs.count;
}

static int find_changes(const lb_scenario_t *scenario, const lb_run_t *run,
			lb_setup_figures_t *f)
{
	for (uint32_t s = 0; s < scenario->setups.count; s++)
		if (lb_scenario_setup(scenario, s)->role == LB_ROLE_BASELINE)
			return lb_find_changes(
				scenario,
				lb_scenario_run(scenario, s, run->repeat), run,
				&f->changes);
	return 0;
}

static int find_figures(const lb_scenario_t *scenario, uint32_t setup,
			lb_setup_figures_t *f)
{
	const lb_run_t *runs[LB_MAX_REPEATS + 1] = {0};
	size_t count = 0;
	bool paired;

	for (uint32_t repeat = 1; repeat <= LB_MAX_REPEATS; repeat++)
		if ((runs[count] = lb_scenario_run(scenario, setup, repeat)))
			count++;
	paired = scenario->same_jobs && *runs;
	find_scores(scenario, runs, f);
	f->mean_slowdown = paired ? mean_slowdown(*runs) : NAN;
	return find_responses(runs, f) || find_utilisation(scenario, runs, f) ||
	       (paired && find_changes(scenario, *runs, f));
}

lb_figures_t *lb_figures_new(const lb_scenario_t *scenario)
{
	lb_figures_t *figures = calloc(1, sizeof(*figures));

	if (!figures)
		return NULL;
	figures->scenario = scenario;
	for (int role = 0; role < LB_ROLE_COUNT; role++)
		figures->with_role[role] = -1;
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		figures->with_role[lb_scenario_setup(scenario, s)->role] = s;
		if (find_figures(scenario, s, figures->setups + s)) {
			lb_figures_free(figures);
			return NULL;
		}
	}
	return figures;
}

void lb_figures_free(lb_figures_t *figures)
{
	for (int s = 0; figures && s < LB_MAX_SETUPS; s++) {
		free(figures->setups[s].held);
		free(figures->setups[s].used);
		free(figures->setups[s].changes.users);
	}
	free(figures);
}

static double gain_in(const lb_figures_t *figures, uint32_t setup,
		      uint32_t against, uint32_t repeat)
{
	return 1 - figures->setups[setup].score_sec[repeat] /
			   figures->setups[against].score_sec[repeat];
}

lb_spread_t lb_figures_gain(const lb_figures_t *figures, uint32_t setup,
			    uint32_t against)
{
	double own_sec = 0, other_sec = 0;
	lb_spread_t gain = NO_SPREAD;

	for (uint32_t repeat = 1; repeat <= LB_MAX_REPEATS; repeat++) {
		double share = gain_in(figures, setup, against, repeat);

		if (!isfinite(share))
			continue;
		add(&gain, share);
		own_sec += figures->setups[setup].score_sec[repeat];
		other_sec += figures->setups[against].score_sec[repeat];
	}
	if (gain.count)
		gain.mean = 1 - own_sec / other_sec;
	return gain;
}

lb_outcome_t lb_figures_outcome(const lb_figures_t *figures,
				const lb_target_t *target)
{
	lb_spread_t gain =
		lb_figures_gain(figures, target->setup, target->against);

	if (!gain.count)
		return LB_TARGET_UNMEASURED;
	/* 1 - 90 / 100 is a little under 0.1 in binary. */
	return gain.mean + 1e-12 >= target->gain ? LB_TARGET_MET
						 : LB_TARGET_MISSED;
}

uint32_t lb_figures_typical_repeat(const lb_figures_t *figures)
{
	const lb_vector_t *runs = &figures->scenario->runs;
	int subject = figures->with_role[LB_ROLE_SUBJECT];
	int baseline = figures->with_role[LB_ROLE_BASELINE];
	struct {
		double gain; /* first, for by_value() */
		uint32_t repeat;
	} found[LB_MAX_REPEATS];
	uint32_t count = 0;

	for (uint32_t repeat = 1;
	     subject >= 0 && baseline >= 0 && repeat <= LB_MAX_REPEATS;
	     repeat++) {
		found[count].gain = gain_in(figures, subject, baseline, repeat);
		found[count].repeat = repeat;
		count += isfinite(found[count].gain) != 0;
	}
	if (!count)
		return runs->count ? LB_ITEMS(lb_run_t, *runs)->repeat : 0;
	qsort(found, count, sizeof(*found), by_value);
	return found[(count - 1) / 2].repeat;
}
