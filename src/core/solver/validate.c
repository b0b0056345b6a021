/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Refuses what the rest of the solver assumes cannot happen. */

#include "core/solver/validate.h"

#include <math.h>

#include "core/solver/baselines/baselines.h"

/* Leaves room for sums over all lanes below the largest double. */
#define MAX_TOTAL 1e290

static bool is_amount(double value)
{
	return isfinite(value) && value >= 0;
}

static int check_sizes(const lb_problem_t *p, lb_error_t *err)
{
	if (p->task_count > LB_MAX_TASKS)
		return lb_fail(err, "%u tasks: the limit is %d", p->task_count,
			       LB_MAX_TASKS);
	if (p->pair_count > LB_MAX_PAIRS)
		return lb_fail(err, "%zu pairs: the limit is %d", p->pair_count,
			       LB_MAX_PAIRS);
	if (p->anchor_count > LB_MAX_PAIRS)
		return lb_fail(err, "%zu anchors: the limit is %d",
			       p->anchor_count, LB_MAX_PAIRS);
	if (p->node_count > LB_MAX_NODES)
		return lb_fail(err, "%u nodes: the limit is %d", p->node_count,
			       LB_MAX_NODES);
	if (p->task_count && !p->node_count)
		return lb_fail(err, "no nodes: the tasks need at least one");
	if ((p->node_count && !p->nodes) || (p->task_count && !p->work_sec) ||
	    (p->pair_count && !p->pairs) || (p->anchor_count && !p->anchors))
		return lb_fail(err, "an array is NULL but its count is not 0");
	return 0;
}

static int check_nodes(const lb_problem_t *p, lb_error_t *err)
{
	for (uint32_t i = 0; i < p->node_count; i++) {
		const lb_node_t *node = &p->nodes[i];

		if (!isfinite(node->speed) || node->speed <= 0)
			return lb_fail(
				err,
				"node %u: speed %g must be finite and above 0",
				i, node->speed);
		if (!isfinite(1 / node->speed))
			return lb_fail(
				err,
				"node %u: speed %g is too small to divide by",
				i, node->speed);
		if (!node->slots)
			return lb_fail(err, "node %u: slots must be 1 or more",
				       i);
		for (uint32_t s = 0; node->ready_sec && s < node->slots; s++)
			if (!is_amount(node->ready_sec[s]))
				return lb_fail(err,
					       "node %u: ready time %g must be "
					       "finite and 0 or more",
					       i, node->ready_sec[s]);
	}
	return 0;
}

static int check_tasks(const lb_problem_t *p, const uint32_t *warm_node,
		       lb_error_t *err)
{
	if (!is_amount(p->setup_sec))
		return lb_fail(err,
			       "setup time %g must be finite and 0 or more",
			       p->setup_sec);
	for (uint32_t t = 0; t < p->task_count; t++) {
		if (!is_amount(p->work_sec[t]))
			return lb_fail(
				err,
				"task %u: work %g must be finite and 0 or more",
				t, p->work_sec[t]);
		if (warm_node && warm_node[t] != LB_NO_NODE &&
		    warm_node[t] >= p->node_count)
			return lb_fail(
				err,
				"task %u: warm start node %u must be below %u",
				t, warm_node[t], p->node_count);
	}
	return 0;
}

static int check_pairs(const lb_problem_t *p, lb_error_t *err)
{
	for (size_t i = 0; i < p->pair_count; i++) {
		const lb_pair_t *pair = &p->pairs[i];

		if (pair->a >= p->task_count || pair->b >= p->task_count)
			return lb_fail(err,
				       "pair %zu: tasks %u and %u must both be "
				       "below %u",
				       i, pair->a, pair->b, p->task_count);
		if (pair->a == pair->b)
			return lb_fail(err,
				       "pair %zu: names task %u twice; a pair "
				       "needs two tasks",
				       i, pair->a);
		if (!is_amount(pair->cost_sec))
			return lb_fail(err,
				       "pair %zu: cost %g must be finite and 0 "
				       "or more",
				       i, pair->cost_sec);
	}
	return 0;
}

static int check_anchors(const lb_problem_t *p, lb_error_t *err)
{
	for (size_t i = 0; i < p->anchor_count; i++) {
		const lb_anchor_t *anchor = &p->anchors[i];

		if (anchor->task >= p->task_count)
			return lb_fail(err,
				       "anchor %zu: task %u must be below %u",
				       i, anchor->task, p->task_count);
		if (anchor->node >= p->node_count)
			return lb_fail(err,
				       "anchor %zu: node %u must be below %u",
				       i, anchor->node, p->node_count);
		if (!is_amount(anchor->cost_sec))
			return lb_fail(err,
				       "anchor %zu: cost %g must be finite and "
				       "0 or more",
				       i, anchor->cost_sec);
	}
	return 0;
}

static int check_allowed(const lb_problem_t *p, lb_error_t *err)
{
	for (uint32_t t = 0; p->allowed && t < p->task_count; t++) {
		const lb_node_span_t *spans = p->allowed[t].spans;

		for (uint32_t i = 0; i < p->allowed[t].count; i++)
			if (!spans || spans[i].first > spans[i].last ||
			    spans[i].last >= p->node_count ||
			    (i && spans[i].first <= spans[i - 1].last))
				return lb_fail(err,
					       "task %u: its allowed nodes "
					       "must ascend, and be below %u",
					       t, p->node_count);
	}
	return 0;
}

static int check_links(const lb_problem_t *p, double *most_scale,
		       lb_error_t *err)
{
	const lb_links_t *links = &p->links;
	uint32_t count = links->group_count;

	*most_scale = 1;
	if (count > LB_MAX_GROUPS)
		return lb_fail(err, "%u groups of nodes: the limit is %d",
			       count, LB_MAX_GROUPS);
	if (count && (!links->group || !links->scale))
		return lb_fail(err, "an array is NULL but its count is not 0");
	for (uint32_t i = 0; count && i < p->node_count; i++)
		if (links->group[i] >= count)
			return lb_fail(err,
				       "node %u: group %u must be below %u", i,
				       links->group[i], count);
	for (uint32_t g = 0; g < count; g++) {
		for (uint32_t h = 0; h <= g; h++) {
			double scale = links->scale[g * count + h];

			if (!is_amount(scale) || scale == 0 ||
			    scale != links->scale[h * count + g])
				return lb_fail(err,
					       "groups %u and %u: scale %g "
					       "must be finite, above 0, and "
					       "the same both ways",
					       g, h, scale);
			*most_scale = scale > *most_scale ? scale : *most_scale;
		}
	}
	return 0;
}

/* No lane ends later than all work at the lowest speed plus every cost. */
static int check_overflow(const lb_problem_t *p, double most_scale,
			  lb_error_t *err)
{
	double slowest = INFINITY, fastest = 1, total_sec = 0;

	for (uint32_t i = 0; i < p->node_count; i++) {
		const lb_node_t *node = &p->nodes[i];

		slowest = fmin(slowest, node->speed);
		fastest = fmax(fastest, node->speed);
		for (uint32_t s = 0; node->ready_sec && s < node->slots; s++)
			if (node->ready_sec[s] > total_sec)
				total_sec = node->ready_sec[s];
	}
	for (uint32_t t = 0; t < p->task_count; t++)
		total_sec += p->setup_sec + p->work_sec[t] / slowest;
	for (size_t i = 0; i < p->pair_count; i++)
		total_sec += 2 * most_scale * p->pairs[i].cost_sec;
	for (size_t i = 0; i < p->anchor_count; i++)
		total_sec += most_scale * p->anchors[i].cost_sec;
	if (total_sec * fastest > MAX_TOTAL)
		return lb_fail(
			err,
			"the times would overflow: work, costs and ready times "
			"must total less than %g at any speed",
			MAX_TOTAL);
	return 0;
}

static int check_paper(const lb_problem_t *p, lb_error_t *err)
{
	double lanes = 0;

	for (uint32_t i = 0; i < p->node_count; i++)
		lanes += fmin(p->nodes[i].slots, p->task_count);
	if (lanes * p->task_count > LB_PAPER_MAX_CHOICES)
		return lb_fail(err,
			       "%u tasks on %.0f lanes: for the paper's "
			       "search, their product must be at most %d",
			       p->task_count, lanes, LB_PAPER_MAX_CHOICES);
	return 0;
}

int lb_validate(const lb_problem_t *problem, const lb_solve_options_t *options,
		lb_error_t *err)
{
	double most_scale;

	if (options->algorithm >= LB_ALGORITHM_COUNT)
		return lb_fail(err, "unknown algorithm %d", options->algorithm);
	if (options->now_sec && isnan(options->budget_sec))
		return lb_fail(err, "the budget must be a number of seconds");
	if (check_sizes(problem, err) || check_nodes(problem, err) ||
	    check_tasks(problem, options->warm_node, err) ||
	    check_pairs(problem, err) || check_anchors(problem, err) ||
	    check_allowed(problem, err) ||
	    check_links(problem, &most_scale, err))
		return -1;
	if (options->algorithm == LB_ALGORITHM_PAPER &&
	    check_paper(problem, err))
		return -1;
	return check_overflow(problem, most_scale, err);
}
