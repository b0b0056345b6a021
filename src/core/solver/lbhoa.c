/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * LBHOA: Tong, Shu and Li, "Load balancing and task scheduling of heterogeneous
 * multiprocessor system" (2007), section 3.2, whose steps are numbered below.
 * Step 1, the vectors of work, speed and communication, is the model.
 *
 * Beyond the paper, the search starts with a plan in hand and drops states that
 * cannot beat it. So it can stop at any time, and the least f left open is a
 * lower bound.
 */

#include <math.h>
#include <stdlib.h>

#include "core/solver/estimate.h"
#include "core/solver/open.h"
#include "core/solver/search.h"

/* Tasks times lanes, which is the cost of one estimate. */
#define MAX_CHOICES 32768

/* No one order of tasks suits all problems, so each run takes another. */
static const double pair_weights[3] = {4, 12, 2.5};

typedef struct {
	lb_search_t *search;
	lb_partial_t partial; /* the state v */
	lb_estimator_t estimator;
	lb_open_t open;
	lb_keyed_t *lanes;
} lbhoa_t;

/* Rounding must not tell equal states apart, or the deepest would not lead. */
static double raised_sec(double f_sec, double to_sec)
{
	return to_sec > f_sec * (1 + LB_TOLERANCE / 16) ? to_sec : f_sec;
}

static void expand(lbhoa_t *s, double f_sec)
{
	double limit_sec = lb_search_limit_sec(s->search);
	double estimate_sec;
	uint32_t count;

	/* (7) The full estimate is put off until a state is taken. */
	estimate_sec = lb_estimate_sec(&s->estimator, limit_sec);
	if (estimate_sec >= limit_sec)
		return;
	f_sec = raised_sec(f_sec, estimate_sec);

	/* (6) Put one unassigned task on each lane in turn. */
	count = lb_successors(&s->estimator, s->lanes);
	lb_sort_keyed(s->lanes, count);

	/* (8) Open the successors. Of equal ones, the last added goes first. */
	while (count--) {
		lb_choice_t choice = {s->estimator.task, s->lanes[count].index};

		lb_open_add(&s->open, choice, s->partial.depth + 1,
			    raised_sec(f_sec, s->lanes[count].key));
	}
}

static void run(lbhoa_t *s)
{
	lb_search_t *search = s->search;

	/* (2) Start from the state with nothing assigned. */
	expand(s, search->bound_sec);

	while (lb_meter_spend(&search->meter,
			      s->estimator.ticks + s->partial.depth)) {
		/* (4) Take the least f; among equals, most tasks assigned. */
		double f_sec = lb_open_take(&s->open, &s->partial,
					    lb_search_limit_sec(search));

		/* (3) Nothing is open, so nothing beats the plan in hand. */
		if (f_sec == INFINITY)
			break;

		/* (5) A complete assignment is a plan. */
		if (s->partial.depth == search->model.task_count)
			lb_search_offer(search, s->partial.lane_of);
		else
			expand(s, f_sec);

		/* Short of time, as of memory, depth-first finds more plans. */
		if (lb_meter_progress(&search->meter) > 0.25)
			s->open.depth_first = true;
	}
	search->bound_sec =
		lb_max(search->bound_sec,
		       lb_min(search->best_sec, lb_open_least_sec(&s->open)));
}

int lb_best_first(lb_search_t *search)
{
	const lb_model_t *model = &search->model;
	lbhoa_t s = {.search = search};
	double weight = pair_weights[search->best_first_runs++ % 3];
	int rc = -1;

	if (model->trimmed || (uint64_t) model->task_count * model->lane_count +
					      lb_tie_total(model) >
				      MAX_CHOICES)
		return 0;
	s.lanes = calloc(model->lane_count, sizeof(*s.lanes));
	if (s.lanes && !lb_partial_init(&s.partial, model) &&
	    !lb_estimator_init(&s.estimator, &s.partial, weight) &&
	    !lb_open_init(&s.open, model, search->memory_bytes)) {
		run(&s);
		rc = 0;
	}
	lb_open_free(&s.open);
	lb_estimator_free(&s.estimator);
	lb_partial_free(&s.partial);
	free(s.lanes);
	return rc;
}
