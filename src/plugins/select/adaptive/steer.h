/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes stock cons_tres choose among nodes in our order. */

#ifndef LBHOA_SELECT_STEER_H
#define LBHOA_SELECT_STEER_H

#include "controller/board.h"
#include "plugins/select/adaptive/cons_tres.h"

/*
 * Place the job on the best of the ranked nodes that are on offer and have
 * room, without preempting. ranked is in ascending level. On failure
 * test->nodes is still the offer.
 */
int lb_steer(const lb_test_t *test, const lb_ranked_t *ranked, uint32_t count);

/* Whether the site's topology, not our order, must choose this job's nodes. */
bool lb_follows_topology(const lb_test_t *test);

#endif
