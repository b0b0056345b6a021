/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Node speeds from run times, overall and by application: doc/learning.md. */

#ifndef LBHOA_CORE_LEARN_PACES_H
#define LBHOA_CORE_LEARN_PACES_H

#include "core/learn/past.h"

/* The most runs, the latest ones, that a caller should offer. */
#define LB_PACE_RUNS 100000

typedef struct {
	double speed; /* to plan with; the machine's own unless learned */
	bool learned;
	bool slow;
	double usual_speed; /* if slow: its own earlier, or its equals' */
	double since_sec;   /* if slow, or its flag has lapsed */
	uint32_t run_count; /* that speak for its present speed */
	/* The most CPU time a second that it has been seen to give one CPU. */
	double cpu_share;
} lb_pace_t;

/* How much faster an application runs on a node than its speed says. */
typedef struct {
	uint64_t app;
	uint32_t node;
	double factor;
} lb_affinity_t;

/* A node's speed from some time on. */
typedef struct {
	uint32_t node;
	double from_sec, speed;
} lb_period_t;

typedef struct {
	lb_pace_t *nodes;
	uint32_t node_count;
	lb_affinity_t *affinities; /* by app, then node */
	size_t affinity_count;
	lb_period_t *periods; /* by node, then time */
	size_t period_count;
} lb_paces_t;

/* Returns 0, or -1 without memory. Clear it either way. */
int lb_paces_learn(lb_paces_t *paces, const lb_past_t *runs, size_t run_count,
		   const lb_machine_t *machines, uint32_t node_count,
		   double now_sec);

void lb_paces_clear(lb_paces_t *paces);

/* Counts one more run towards its node's cpu_share. */
void lb_paces_note_share(lb_paces_t *paces, const lb_past_t *run);

/* The speed at which a run went: its work is its time times this. */
double lb_paces_speed(const lb_paces_t *paces, const lb_past_t *run);

#endif
