/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random problems of the whole model, and a check of their plans. */

#ifndef LBHOA_TEST_SOLVER_CASE_H
#define LBHOA_TEST_SOLVER_CASE_H

#include "core/solver/solver.h"
#include "suite.h"

#define MAX_TASKS 120
#define MAX_NODES 12
#define MAX_SLOTS 3
#define MAX_GROUPS 3
#define MAX_TIES 240

typedef struct {
	lb_problem_t problem;
	lb_node_t nodes[MAX_NODES];
	double ready_sec[MAX_NODES][MAX_SLOTS], work_sec[MAX_TASKS];
	lb_pair_t pairs[MAX_TIES];
	lb_anchor_t anchors[MAX_TIES];
	uint32_t barred[MAX_TASKS]; /* a bit for each node */
	lb_node_span_t spans[MAX_TASKS][MAX_NODES];
	lb_allowed_t allowed[MAX_TASKS];
	uint32_t group[MAX_NODES];
	double scale[MAX_GROUPS * MAX_GROUPS];
	uint32_t lane_count, lane_node[MAX_NODES * MAX_SLOTS],
		lane_slot[MAX_NODES * MAX_SLOTS];
	double optimum_sec; /* or some plan's makespan, or infinite */
} case_t;

extern int case_number;

#define EXPECT(condition)                                                      \
	do {                                                                   \
		if (!(condition))                                              \
			ck_abort_msg("case %d: %s", case_number, #condition);  \
	} while (0)

uint32_t below(uint32_t count);

/* A random time, in one of five styles. */
double amount(uint32_t style);

/* These allow for rounding. */
bool at_most(double a, double b);
bool same(double a, double b);

/* Small enough that every assignment is tried, for the optimum. */
void make_case(case_t *c, int number);

/* Many tasks for each lane, and no known optimum. */
void make_large_case(case_t *c, int number);

double ready_sec(const case_t *c, uint32_t node, uint32_t slot);
double makespan_sec(const case_t *c, const uint32_t *lane);
double brute_force_sec(const case_t *c);

/* Re-costs the plan, checks its claims, and writes each task's lane. */
lb_plan_t *solve_and_check(const case_t *c, const lb_solve_options_t *options,
			   uint32_t *lane);

#endif
