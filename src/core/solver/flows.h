/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a task must pay for pairs, wherever it is. Each task sends flow along
 * pairs to the tasks around it, and no pair carries more than its cost in
 * either direction. Flow that leaves a node crosses pairs that the node pays
 * for; and much must leave, because a node holds only so much work.
 */

#ifndef LBHOA_CORE_SOLVER_FLOWS_H
#define LBHOA_CORE_SOLVER_FLOWS_H

#include "core/solver/search.h"

#define LB_TOLL_LINES 3

/* With h seconds of work beside it, a task answers for base - slope * h. */
typedef struct {
	double base_sec[LB_TOLL_LINES], slope[LB_TOLL_LINES];
} lb_toll_t;

/*
 * Finds tolls that suit nodes which hold about held_sec of work, for each task.
 * Returns 1 if it has, 0 if the stage is too short, -1 when memory runs out.
 */
int lb_find_tolls(lb_search_t *search, double held_sec, lb_toll_t *tolls);

static inline double lb_toll_sec(const lb_toll_t *toll, double beside_sec)
{
	double sec = 0;

	for (int i = 0; i < LB_TOLL_LINES; i++)
		sec = lb_max(sec,
			     toll->base_sec[i] - toll->slope[i] * beside_sec);
	return sec;
}

#endif
