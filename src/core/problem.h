/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The scheduling problem. A task runs on one lane of one node, and takes
 *
 *   setup_sec + work_sec / speed
 *     + the cost of each of its pairs whose other task is on another node
 *     + the cost of each of its anchors that names another node.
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
} lb_problem_t;

#endif
