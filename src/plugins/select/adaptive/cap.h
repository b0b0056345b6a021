/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps a job within the CPUs that load allows. Most jobs never reach a cap, so
 * stock is asked first, and cores are masked only if its answer does.
 */

#ifndef LBHOA_SELECT_CAP_H
#define LBHOA_SELECT_CAP_H

#include "core/policy/table.h"
#include "plugins/select/adaptive/cons_tres.h"

/* One job's view of the load table. */
typedef struct {
	lb_table_t *table; /* NULL: nothing is capped */
	lb_query_t query;
	uint32_t kept_off; /* a node that load denied it, or LB_NO_NODE */
} lb_view_t;

bool lb_cap_admits(const lb_view_t *view, uint32_t node);

/* Take out of the offer the nodes on which load leaves no room now. */
void lb_cap_offer(const lb_test_t *test, lb_view_t *view);

/* Ask stock whether the job can start now, within the caps, suspending none. */
int lb_cap_test(const lb_test_t *test, lb_view_t *view);

/* The same with every cap as a mask, which holds for later starts too. */
int lb_cap_test_masked(const lb_test_t *test, const lb_view_t *view);

/* A node that a choice takes over its cap. All zero before the first. */
typedef struct {
	uint32_t node;
	uint32_t cpus;	 /* that Slurm would then hold there */
	uint32_t passed; /* how many of the chosen nodes, this one included */
} lb_excess_t;

/* After a success: steps to the next such node, if there is one. */
bool lb_cap_next_excess(const lb_test_t *test, const lb_view_t *view,
			lb_excess_t *excess);

#endif
