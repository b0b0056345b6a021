/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statistics of a scenario. A figure that no run gives is NAN. */

#ifndef LBHOA_REPORT_FIGURES_H
#define LBHOA_REPORT_FIGURES_H

#include "report/changes.h"

typedef struct {
	double mean, least, most;
	uint32_t count;
} lb_spread_t;

typedef struct {
	/* Of the scenario's goal, at each repeat's own number. */
	double score_sec[LB_MAX_REPEATS + 1];
	lb_spread_t of[LB_GOAL_COUNT]; /* over the runs */

	/* Over the jobs of all runs. A response lasts from submit to end. */
	double response_sec[101]; /* percentiles, by nearest rank */
	double mean_response_sec, mean_wait_sec;
	double type_response_sec[LB_MAX_JOB_TYPES]; /* means */

	/* For each node, shares of its CPUs as means over the runs. */
	double *held, *used;
	lb_spread_t held_by_node;
	double held_share; /* of all CPUs */

	/* With same_jobs. A slowdown is response / work, each at least 10 s. */
	double mean_slowdown;
	lb_changes_t changes; /* from the baseline */
} lb_setup_figures_t;

typedef struct {
	const lb_scenario_t *scenario;
	lb_setup_figures_t setups[LB_MAX_SETUPS];
	/* The set-up with each role, or -1. */
	int with_role[LB_ROLE_COUNT];
} lb_figures_t;

/* NULL without memory. The scenario must outlive it. */
lb_figures_t *lb_figures_new(const lb_scenario_t *scenario);
void lb_figures_free(lb_figures_t *figures);

/*
 * The share by which a set-up's score is below another's, on the repeats that
 * both ran. Its mean compares the mean scores; its ends are single repeats.
 */
lb_spread_t lb_figures_gain(const lb_figures_t *figures, uint32_t setup,
			    uint32_t against);

typedef enum {
	LB_TARGET_UNMEASURED,
	LB_TARGET_MISSED,
	LB_TARGET_MET
} lb_outcome_t;

lb_outcome_t lb_figures_outcome(const lb_figures_t *figures,
				const lb_target_t *target);

/*
 * The repeat in which the subject's gain over the baseline is the median, or
 * the lower of two. Without such a gain, the first repeat; without runs, 0.
 */
uint32_t lb_figures_typical_repeat(const lb_figures_t *figures);

double lb_run_end_sec(const lb_run_t *run);

#endif
