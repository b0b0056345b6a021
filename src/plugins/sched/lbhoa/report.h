/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells users of their array's plan, or why it has none, in SystemComment. */

#ifndef LBHOA_SCHED_REPORT_H
#define LBHOA_SCHED_REPORT_H

#include "controller/spell.h"
#include "plugins/sched/lbhoa/plans.h"

/* Needs the job write lock and the node read lock. */
void lb_report(lb_tracker_t *tracker, const lb_snapshot_t *snapshot,
	       const lb_plans_t *plans, lb_spell_t *spell);

#endif
