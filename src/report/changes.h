/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Who gains and who loses between two runs of the same jobs. */

#ifndef LBHOA_REPORT_CHANGES_H
#define LBHOA_REPORT_CHANGES_H

#include "report/results.h"

/* A response has changed if it differs by this share, and by a second. */
#define LB_NOTICED_SHARE 0.1

typedef struct {
	uint32_t user;
	size_t jobs;
	double response_sec, before_sec; /* means */
} lb_user_change_t;

typedef struct {
	size_t faster, slower; /* jobs */
	double worst_sec;      /* the most that a slower one lost */
	/* The named users who are slower, by falling loss. To free(). */
	lb_user_change_t *users;
	uint32_t user_count;
} lb_changes_t;

/* For a scenario with same_jobs. Start from {0}. Returns -1 without memory. */
int lb_find_changes(const lb_scenario_t *scenario, const lb_run_t *before,
		    const lb_run_t *run, lb_changes_t *changes);

#endif
