/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one node has left, as one job sees it. */

#ifndef LBHOA_CORE_POLICY_NODE_H
#define LBHOA_CORE_POLICY_NODE_H

#include "core/knowledge/calendar.h"
#include "core/knowledge/load.h"
#include "core/policy/rules.h"

typedef struct {
	uint32_t cpus; /* 0 for a place in the table that has no node */
	uint32_t held_cpus, job_count, weight;
	const lb_outlook_t *outlook; /* NULL without a calendar */
	lb_figure_t figures[LB_QUANTITY_COUNT];
	uint64_t unallocated_mb;
	uint64_t charged_mb;	   /* not yet in LB_AVAIL_MB */
	uint32_t charged_net_jobs; /* not yet in LB_NET_USED */
	bool asleep;
	/* These break ties, by their levels (levels.h). 0 without a reading. */
	lb_sample_t watts, file_bps;
	uint16_t power_level, file_level;
} lb_node_state_t;

/* Which load limits a job. */
typedef enum {
	LB_CAP_AHEAD, /* the present, and the calendar up to its time limit */
	LB_CAP_AVOIDABLE, /* of the calendar, only what a later start would miss
			   */
	LB_CAP_NONE
} lb_cap_t;

/* One job's question. */
typedef struct {
	const lb_policy_t *policy;
	lb_heuristic_t heuristic;
	lb_cap_t cap;
	double now_sec;
	double duration_sec; /* may be INFINITY */
	/* The least that it needs on each of its nodes. */
	uint32_t cpus;
	uint64_t memory_mb;
	bool whole_node;
	uint64_t seed; /* for LB_HEURISTIC_RANDOM */
} lb_query_t;

/*
 * Ranks a node: the lesser goes first, field by field. It is packed so that a
 * node's number fits after it in 32 bytes.
 */
typedef struct __attribute__((packed, aligned(4))) {
	uint64_t tier;
	double cost; /* the heuristic's figure, negated */
	uint32_t weight;
	uint16_t files; /* for network jobs, the file traffic of those there */
	uint16_t power; /* last of all */
	float used;	/* spreads jobs over nodes that are equal otherwise */
} lb_rank_t;

/* From this tier on, a node has no CPU free. */
#define LB_TIER_FULL ((uint64_t) 1 << 63)

bool lb_same_state(const lb_node_state_t *a, const lb_node_state_t *b);

/* The highest level of a calendar that counts for the job; 0 for NULL. */
double lb_busy_ahead(const lb_outlook_t *outlook, const lb_query_t *query);

/* The load that the job would meet. */
lb_figure_t lb_node_busy(const lb_node_state_t *node, const lb_query_t *query);

/* How many CPUs Slurm may hold there beside this job's load. */
uint32_t lb_node_allowed(const lb_node_state_t *node, const lb_query_t *query);

uint32_t lb_node_needed(const lb_node_state_t *node, const lb_query_t *query);

/* Whether load leaves room for the job. Slurm decides whether it fits. */
bool lb_node_admits(const lb_node_state_t *node, const lb_query_t *query);

/* Whether the CPUs that load allows and the unallocated memory are enough. */
bool lb_node_has_room(const lb_node_state_t *node, const lb_query_t *query);

/* The figure on which the query's heuristic ranks. */
lb_figure_t lb_node_merit(const lb_node_state_t *node, const lb_query_t *query);

/* No longer job gets a better rank than a job of no length. */
lb_rank_t lb_node_rank(const lb_node_state_t *node, const lb_query_t *query);

/* The same, for a caller that has lb_busy_ahead() of the node's outlook. */
lb_rank_t lb_node_rank_under(const lb_node_state_t *node,
			     const lb_query_t *query, double ahead);

static inline int lb_compare_ranks(const lb_rank_t *a, const lb_rank_t *b)
{
	if (a->tier != b->tier)
		return a->tier < b->tier ? -1 : 1;
	if (a->cost != b->cost)
		return a->cost < b->cost ? -1 : 1;
	if (a->weight != b->weight)
		return a->weight < b->weight ? -1 : 1;
	if (a->files != b->files)
		return a->files < b->files ? -1 : 1;
	if (a->used != b->used)
		return a->used < b->used ? -1 : 1;
	return (a->power > b->power) - (a->power < b->power);
}

#endif
