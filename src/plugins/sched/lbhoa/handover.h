/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Gives the nodes that plans decline to the next jobs in the queue.
 *
 * When a job cannot start, Slurm's main scheduler closes its partition to all
 * jobs behind it, unless the job requires particular nodes. So for one pass a
 * waiting array is pinned to a node, while the gate keeps the array from
 * starting and the jobs behind it off the nodes that it wants. Slurm never
 * saves the pin: it is a bitmap with no node list behind it.
 */

#ifndef LBHOA_SCHED_HANDOVER_H
#define LBHOA_SCHED_HANDOVER_H

#include "controller/board.h"

/* Whether the array passes over a node, and has no start of its own due. */
bool lb_hands_over(const lb_notice_t *notice);

typedef enum {
	LB_HANDED_OVER,
	LB_HANDOVER_CUT_SHORT, /* the plans need remaking first */
	LB_HANDOVER_TIMED_OUT  /* Slurm is putting its passes off */
} lb_handover_t;

/* Pin, wait for one pass, and unpin. The caller holds no lock. */
lb_handover_t lb_hand_over(lb_posting_t *posting);

#endif
