/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes stock cons_tres choose among nodes in our order. */

#ifndef LBHOA_SELECT_STEER_H
#define LBHOA_SELECT_STEER_H

#include "core/policy/pick.h"
#include "plugins/select/adaptive/cap.h"

/* Which nodes of an order were taken and were next; each may be LB_NO_NODE. */
typedef struct {
	uint32_t chosen, runner_up;
} lb_choice_t;

/*
 * These place the job on the best nodes on offer that have room now, within the
 * caps and without preempting. On failure test->nodes is still the offer.
 */
int lb_steer_in_order(const lb_test_t *test, lb_view_t *view,
		      const uint32_t *nodes, uint32_t count);
int lb_steer_by_heuristic(const lb_test_t *test, lb_view_t *view,
			  lb_choice_t *choice);
int lb_steer_by_pick(const lb_test_t *test, lb_view_t *view,
		     const lb_pick_t *pick, lb_choice_t *choice);

/* Stock has chosen test->nodes from the offer. Sets pick if that can be beaten.
 */
bool lb_steer_can_improve(const lb_test_t *test, const lb_view_t *view,
			  const bitstr_t *offer, lb_pick_t *pick);

#endif
