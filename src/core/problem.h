/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The scheduling problem. A task runs on one lane of a node that it may use,
 * and takes
 *
 *   setup_sec + work_sec / speed
 *     + the cost of each of its pairs whose other task is on another node
 *     + the cost of each of its anchors that names another node,
 *
 * each cost multiplied by the scale of the link between the two nodes.
 *
 * A lane runs its tasks back to back from its ready time. The makespan is the
 * latest end of any task, so a lane that stays empty does not count.
 */

#ifndef LBHOA_CORE_PROBLEM_H
#define LBHOA_CORE_PROBLEM_H

#include <stddef.h>
#include <stdint.h>

#define LB_MAX_TASKS 1000000
#define LB_MAX_PAIRS 10000000
#define LB_MAX_NODES 1000000
#define LB_MAX_GROUPS 1024

#define LB_NO_NODE UINT32_MAX

typedef struct {
	double speed;
	uint32_t slots;
	const double *ready_sec; /* one for each slot; NULL means all 0 */
} lb_node_t;

/* Both tasks pay the cost when they are apart. Repeated pairs add up. */
typedef struct {
	uint32_t a, b;
	double cost_sec;
} lb_pair_t;

/* A pair whose other task has already started, on node. */
typedef struct {
	uint32_t task, node;
	double cost_sec;
} lb_anchor_t;

/* The nodes from first to last. */
typedef struct {
	uint32_t first, last;
} lb_node_span_t;

/* The nodes that a task may use. Spans ascend; with none, any node will do. */
typedef struct {
	const lb_node_span_t *spans;
	uint32_t count;
} lb_allowed_t;

/*
 * The paper's link rates v_ij, as 1 / v between groups of nodes. A group's
 * link with itself joins two different nodes in it.
 */
typedef struct {
	uint32_t group_count;  /* 0 if every link has scale 1 */
	const uint32_t *group; /* of each node */
	const double *scale;   /* symmetric: [g * group_count + h] */
} lb_links_t;

static inline double lb_link_scale(const lb_links_t *links, uint32_t a,
				   uint32_t b)
{
	if (!links->group_count || a == b)
		return a != b;
	return links
		->scale[links->group[a] * links->group_count + links->group[b]];
}

/* A view: it owns none of its arrays. */
typedef struct {
	const lb_node_t *nodes;
	uint32_t node_count;
	const double *work_sec;
	uint32_t task_count;
	const lb_pair_t *pairs;
	size_t pair_count;
	const lb_anchor_t *anchors;
	size_t anchor_count;
	double setup_sec; /* what starting any task costs, at any speed */
	const lb_allowed_t *allowed; /* for each task, or NULL */
	lb_links_t links;
} lb_problem_t;

#endif
