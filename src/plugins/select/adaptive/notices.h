/* SPDX-License-Identifier: GPL-2.0-or-later */
/* This plugin's side of controller/board.h. Needs the job write lock. */

#ifndef LBHOA_SELECT_NOTICES_H
#define LBHOA_SELECT_NOTICES_H

#include "controller/board.h"

/*
 * The posting to follow; NULL if there is none, or it is old or only advice.
 * *outdated is set if the nodes have changed since: its node numbers are then
 * void, and the next one is on its way.
 */
lb_posting_t *lb_notices_posting(bool *outdated);

/*
 * Whether the first posting is on its way: after a restart, Slurm's first pass
 * can beat it. True for a second at most, in case it never comes.
 */
bool lb_notices_planner_starting(void);

/*
 * An array has no plan yet. Returns true while it should wait for one, which
 * is for a second at most.
 */
bool lb_notices_await(uint32_t array_id);

/* What the planner must hear of. */
void lb_notices_job_tested(const job_record_t *job);
void lb_notices_job_ran(const job_record_t *job, bool ended);
void lb_notices_refused(lb_notice_t *notice);

/* Needs no lock. */
void lb_notices_nodes_changed(void);

#endif
