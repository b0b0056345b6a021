/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A valid problem, laid out for searching: tasks renumbered by falling work,
 * lanes in one array, and each task's pairs and anchors side by side.
 */

#ifndef LBHOA_CORE_SOLVER_MODEL_H
#define LBHOA_CORE_SOLVER_MODEL_H

#include <math.h>
#include <stdbool.h>

#include "core/problem.h"
#include "core/solver/keyed.h"

#define LB_NONE UINT32_MAX

typedef struct {
	double speed, ready_sec;
	uint32_t node, slot;
} lb_lane_t;

typedef struct {
	uint32_t to; /* a task for a pair, a node for an anchor */
	double cost_sec;
} lb_tie_t;

/* Task t has ties[first[t]] up to ties[first[t + 1]], each with a cost. */
typedef struct {
	uint32_t *first;
	lb_tie_t *ties;
} lb_ties_t;

typedef struct {
	uint32_t task_count, node_count, lane_count;
	double setup_sec, total_work_sec, total_pair_sec;
	double *work_sec;
	uint32_t *task_id; /* the caller's number for each task */
	lb_ties_t pairs, anchors;
	lb_allowed_t *allowed; /* NULL if any task may use any node */
	lb_links_t links;
	double least_scale;   /* of any link */
	uint32_t *zone;	      /* nodes of one zone admit the same tasks */
	lb_lane_t *lanes;     /* by node, then by ready time */
	uint32_t *first_lane; /* of each node, and one past the last */
	/*
	 * Some nodes lost spare lanes. Each kept its first, and every lost
	 * lane is no better than task_count others, so bounds that ignore
	 * ties and allowed nodes still hold; a search of the lanes proves
	 * nothing.
	 */
	bool trimmed;
} lb_model_t;

/* Needs at least one task. Returns -1 when memory runs out; free it anyway. */
int lb_model_init(lb_model_t *model, const lb_problem_t *problem,
		  const uint32_t *warm_node);
void lb_model_free(lb_model_t *model);

/* No link and no task's allowed nodes tell these two nodes apart. */
bool lb_same_standing(const lb_model_t *model, uint32_t a, uint32_t b);

/* Orders nodes so that those alike in standing and in lanes are equal. */
int lb_compare_nodes(const lb_model_t *model, uint32_t a, uint32_t b);

bool lb_is_allowed(const lb_allowed_t *allowed, uint32_t node);

/* Whether two tasks have the same spans of allowed nodes. */
bool lb_same_allowed(const lb_model_t *model, uint32_t a, uint32_t b);

/* Unlike fmax() and fmin() these are inlined, as they need not mind NaN. */
static inline double lb_max(double a, double b)
{
	return a > b ? a : b;
}

static inline double lb_min(double a, double b)
{
	return a < b ? a : b;
}

/* A plain sum of a million terms can be off by more than a bound allows. */
typedef struct {
	double value, excess;
} lb_total_t;

/* Kahan's summation, for finite terms. */
static inline void lb_total_add(lb_total_t *total, double term)
{
	double due = term - total->excess, value = total->value + due;

	total->excess = value - total->value - due;
	total->value = value;
}

static inline const lb_tie_t *lb_ties_begin(const lb_ties_t *ties,
					    uint32_t task)
{
	return ties->ties + ties->first[task];
}

static inline uint32_t lb_tie_count(const lb_ties_t *ties, uint32_t task)
{
	return ties->first[task + 1] - ties->first[task];
}

#define LB_EACH_TIE(tie, ties, task)                                           \
	for (const lb_tie_t *tie = lb_ties_begin(ties, task),                  \
			    *tie##_end = lb_ties_begin(ties, (task) + 1);      \
	     tie < tie##_end; tie++)

static inline bool lb_is_restricted(const lb_model_t *model, uint32_t task)
{
	return model->allowed && model->allowed[task].count;
}

static inline bool lb_may_use(const lb_model_t *model, uint32_t task,
			      uint32_t node)
{
	return !lb_is_restricted(model, task) ||
	       lb_is_allowed(&model->allowed[task], node);
}

/* Whether more than its work decides where a task is best placed. */
static inline bool lb_is_tied(const lb_model_t *model, uint32_t task)
{
	return lb_tie_count(&model->pairs, task) ||
	       lb_tie_count(&model->anchors, task) ||
	       lb_is_restricted(model, task);
}

static inline uint32_t lb_pair_ends(const lb_model_t *model)
{
	return model->pairs.first[model->task_count];
}

static inline uint32_t lb_tie_total(const lb_model_t *model)
{
	return lb_pair_ends(model) + model->anchors.first[model->task_count];
}

static inline uint32_t lb_node_width(const lb_model_t *model, uint32_t node)
{
	return model->first_lane[node + 1] - model->first_lane[node];
}

/* Whether some node has more than one lane. If not, lane i is on node i. */
static inline bool lb_is_wide(const lb_model_t *model)
{
	return model->lane_count > model->node_count;
}

static inline bool lb_has_several_per_lane(const lb_model_t *model)
{
	return model->task_count / 3 >= model->lane_count;
}

/* Whether it is the paper's model, but for ready and set-up times. */
static inline bool lb_is_plain(const lb_model_t *model)
{
	return !model->links.group_count && !model->allowed &&
	       !lb_is_wide(model) && lb_tie_total(model) == lb_pair_ends(model);
}

/* The share of a tie's cost that is paid. No node yet counts as remote. */
static inline double lb_tie_scale(const lb_model_t *model, uint32_t a,
				  uint32_t b)
{
	if (a == LB_NONE || b == LB_NONE)
		return 1;
	return lb_link_scale(&model->links, a, b);
}

/* What a task pays on a node for its anchors. */
static inline double lb_anchor_sec(const lb_model_t *model, uint32_t task,
				   uint32_t node)
{
	double sec = 0;

	LB_EACH_TIE (anchor, &model->anchors, task)
		sec += anchor->cost_sec * lb_tie_scale(model, node, anchor->to);
	return sec;
}

/* A task's time on a lane, but for its pairs; infinite if it may not use it. */
static inline double lb_alone_sec(const lb_model_t *model, uint32_t task,
				  uint32_t lane)
{
	const lb_lane_t *l = &model->lanes[lane];

	if (!lb_may_use(model, task, l->node))
		return INFINITY;
	return model->setup_sec + model->work_sec[task] / l->speed +
	       lb_anchor_sec(model, task, l->node);
}

#endif
