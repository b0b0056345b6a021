/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All nodes, with an order kept ready for each heuristic. A change moves only
 * the changed nodes, and only when that order is next used.
 */

#ifndef LBHOA_CORE_POLICY_TABLE_H
#define LBHOA_CORE_POLICY_TABLE_H

#include "core/policy/node.h"

typedef struct lb_table lb_table_t;

typedef struct {
	lb_rank_t rank;
	uint32_t node;
} lb_candidate_t;

/* The nodes among which a job chooses. */
typedef struct {
	bool (*has)(const void *nodes, uint32_t node);
	const void *nodes;
} lb_offer_t;

/* Every query must name this policy. Returns NULL without memory. */
lb_table_t *lb_table_create(uint32_t node_count, const lb_policy_t *policy);

void lb_table_free(lb_table_t *table);

const lb_node_state_t *lb_table_node(const lb_table_t *table, uint32_t node);

/* Call it too when the outlook that the state points to has changed. */
void lb_table_set(lb_table_t *table, uint32_t node,
		  const lb_node_state_t *state);

/* Bring the orders that are in use up to date, so that no job has to. */
void lb_table_tidy(lb_table_t *table);

/*
 * The best nodes on offer that have room for the job, best first. Returns how
 * many, up to most. The query has a heuristic.
 */
uint32_t lb_table_best(lb_table_t *table, const lb_query_t *query,
		       const lb_offer_t *offer, lb_candidate_t *best,
		       uint32_t most);

/* All nodes, as ranked for a job of no length; valid until the next change. */
const lb_candidate_t *lb_table_order(lb_table_t *table,
				     lb_heuristic_t heuristic, uint32_t *count);

/* Whether load may limit some job somewhere. */
bool lb_table_any_loaded(const lb_table_t *table);

/* The nodes that lb_node_admits() refuses, valid until the next such call. */
const uint32_t *lb_table_closed(lb_table_t *table, const lb_query_t *query,
				uint32_t *count);

#endif
