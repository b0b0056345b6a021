/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which arrays are worth a plan, by their hints, their history and the nodes.
 */

#ifndef LBHOA_SCHED_ENROL_H
#define LBHOA_SCHED_ENROL_H

#include "plugins/sched/lbhoa/tracker.h"

/* Reading, teaching and planning each take no new array after this long. */
#define LB_STAGE_SEC 0.25

/*
 * Gives each that is worth it a tracked->array. It reads files, so the caller
 * holds no lock. Returns whether time ran out with hints yet to read.
 */
bool lb_enrol(lb_tracker_t *tracker, const lb_snapshot_t *snapshot);

bool lb_worth_planning(const lb_tracker_t *tracker, const lb_tracked_t *tracked,
		       const lb_snapshot_t *snapshot);

/* Whether its application is known to be faster on some nodes. */
bool lb_favours_nodes(const lb_tracker_t *tracker, const lb_tracked_t *tracked);

bool lb_uses_net(const lb_tracked_t *tracked, const lb_snapshot_t *snapshot);

/* nodes may be NULL for all. */
double lb_max_speed(const lb_snapshot_t *snapshot, bitstr_t *nodes,
		    bool *differ);
bool lb_speeds_differ(const lb_snapshot_t *snapshot, bitstr_t *nodes);

#endif
