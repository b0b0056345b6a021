/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Improves on stock's choice for a job with no type, among nodes of the same
 * Weight. A job goes at the pace of its slowest node. So it gets the best pace
 * for which there is room, on the slowest nodes that have that pace: faster
 * ones would be wasted on it.
 */

#ifndef LBHOA_CORE_POLICY_PICK_H
#define LBHOA_CORE_POLICY_PICK_H

#include "core/policy/table.h"

/* Start from all zero but the needs, and add each node that stock chose. */
typedef struct {
	uint32_t least_cpus, least_nodes; /* the job's needs, over all nodes */
	double slowest, fastest;
	uint32_t lightest, heaviest;
	/* In the table's order: the Weight's first node, and the pace's. */
	uint32_t first, pace_first;
} lb_pick_t;

void lb_pick_add(lb_pick_t *pick, const lb_node_state_t *node,
		 const lb_query_t *query);

/* Whether the offer seems to have a faster choice, or a less wasteful one. */
bool lb_pick_can_improve(lb_pick_t *pick, lb_table_t *table,
			 const lb_query_t *query, const lb_offer_t *offer);

/*
 * As lb_table_best(), after that has said yes and with the table unchanged.
 * Slower nodes follow, down to stock's slowest, as the job may need more than
 * the query tells.
 */
uint32_t lb_pick_best(const lb_pick_t *pick, lb_table_t *table,
		      const lb_query_t *query, const lb_offer_t *offer,
		      lb_candidate_t *best, uint32_t most);

#endif
