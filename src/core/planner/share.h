/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Divides the planner among users, and each user's part among their arrays. */

#ifndef LBHOA_CORE_PLANNER_SHARE_H
#define LBHOA_CORE_PLANNER_SHARE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint32_t user;
	size_t place; /* in the queue */
	size_t lap;   /* how many of the user's come before it */
} lb_turn_t;

/* Sorts them: each user's first, then each user's second, and so on. */
void lb_take_turns(lb_turn_t *turns, size_t count);

typedef struct {
	uint32_t user;
	double *credit_sec; /* below 0 after planning for longer */
	double part;	    /* of the whole; set by lb_share_out() */
} lb_account_t;

/*
 * Adds income_sec to the accounts, and sorts them. None rises past its part of
 * burst_sec; what it has no room for goes to the others.
 */
void lb_share_out(lb_account_t *accounts, size_t count, double income_sec,
		  double burst_sec);

#endif
