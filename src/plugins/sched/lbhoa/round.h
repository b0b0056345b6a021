/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One round of planning: copy the facts under read locks, plan with no lock
 * held, and swap the result in. Only the planner's thread calls these, and it
 * holds no lock when it does.
 */

#ifndef LBHOA_SCHED_ROUND_H
#define LBHOA_SCHED_ROUND_H

#include "plugins/sched/lbhoa/mover.h"
#include "plugins/sched/lbhoa/passes.h"

/* Plans outlive a silent planner by this long. */
#define LB_PLAN_LIFE_SEC 10.0

/* Zero but for the first two, to begin with. */
typedef struct {
	const lb_board_t *board; /* NULL without select/adaptive */
	int wake_fd;

	lb_settings_t *settings; /* only with no board, which has its own */
	lb_posting_t *posting; /* the last one; the board's, if there is one */
	lb_tracker_t tracker;
	lb_passes_t passes;
	lb_mover_t mover;
	lb_wiring_t wiring;
	double review_due_sec;

	/* Since when each node has been clearing up after a job, or 0. */
	double *completing_since_sec;
	uint32_t node_count, completing_count;
} lb_planner_t;

void lb_round_read_config(lb_planner_t *planner);

/*
 * for_news says that something has happened, so a start may be waiting.
 * Returns when the next round is due at the latest.
 */
double lb_round_run(lb_planner_t *planner, bool for_news);

/* Whether a wake-up calls for a round. */
bool lb_round_has_news(const lb_planner_t *planner);

/* Whether plans wait for nodes to clear up, and whether one now has. */
bool lb_round_watches_nodes(const lb_planner_t *planner);
bool lb_round_node_cleared(const lb_planner_t *planner);

/* Withdraw from the board and free everything. */
void lb_round_finish(lb_planner_t *planner);

#endif
