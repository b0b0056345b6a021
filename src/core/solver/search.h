/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the stages of one call share, and the stages themselves. */

#ifndef LBHOA_CORE_SOLVER_SEARCH_H
#define LBHOA_CORE_SOLVER_SEARCH_H

#include "core/solver/finder.h"
#include "core/solver/meter.h"

/* Times that differ by less than this share are equal: sums are rounded. */
#define LB_TOLERANCE 1e-11

typedef struct {
	lb_model_t model;
	lb_meter_t meter;
	double sweep_sec; /* what it took to read the problem once */
	size_t memory_bytes;
	uint64_t random;
	unsigned best_first_runs;
	uint32_t *best_lane; /* the best plan so far */
	double best_sec;
	bool is_refined;  /* by a search, here or before a warm start */
	double bound_sec; /* never above the optimum */
	/* Scratch, for any stage. */
	lb_schedule_t schedule;
	lb_finder_t finder;
	double *end_sec;
} lb_search_t;

/* Returns -1 when memory runs out; free it anyway. */
int lb_search_init(lb_search_t *search, const lb_problem_t *problem,
		   const lb_solve_options_t *options);
void lb_search_free(lb_search_t *search);

/* Costs a plan from nothing, so that no stage's rounding reaches the result. */
double lb_search_cost_sec(lb_search_t *search, const uint32_t *lane_of);

/* Takes the plan as the best: always, or only if it is shorter. */
void lb_search_adopt(lb_search_t *search, const uint32_t *lane_of,
		     double makespan_sec);
void lb_search_offer(lb_search_t *search, const uint32_t *lane_of);

/*
 * Fills the schedule and the finder: longest first, each task takes the next
 * free lane of its node, unless that is LB_NONE. Returns -1 without memory.
 */
int lb_deal(lb_search_t *search, const uint32_t *node_of);

/* About how often the stage could try a move of every task. */
static inline double lb_search_sweeps(const lb_search_t *search)
{
	return lb_meter_stage_ticks(&search->meter) /
	       (8.0 * search->model.task_count + lb_tie_total(&search->model));
}

/* A plan must end before this to be better. */
static inline double lb_search_limit_sec(const lb_search_t *search)
{
	return search->best_sec * (1 - LB_TOLERANCE);
}

static inline bool lb_search_proven(const lb_search_t *search)
{
	return search->bound_sec >= lb_search_limit_sec(search);
}

/* Greedy passes and the polish of such a problem are too quick to cut short. */
static inline bool lb_is_quick(const lb_model_t *model)
{
	return model->task_count + lb_tie_total(model) +
		       model->lane_count / 4 <=
	       256;
}

/* The stages. Those that return an int return -1 when memory runs out. */
int lb_greedy(lb_search_t *search, const uint32_t *warm_node);
void lb_raise_bound(lb_search_t *search);
int lb_improve(lb_search_t *search); /* runs the next six in turns */
int lb_pair_bound(lb_search_t *search);
int lb_multilevel(lb_search_t *search);
int lb_refill(lb_search_t *search);
int lb_anneal(lb_search_t *search);
int lb_best_first(lb_search_t *search);
int lb_cover(lb_search_t *search);
int lb_polish(lb_search_t *search);
int lb_use_first_nodes(lb_search_t *search);

#endif
