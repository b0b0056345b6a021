/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells one agent's new reports from replayed ones by their time stamps, for
 * when munged has restarted and so forgotten what it decoded.
 */

#ifndef LBHOA_CORE_KNOWLEDGE_STAMPS_H
#define LBHOA_CORE_KNOWLEDGE_STAMPS_H

#include <stdbool.h>
#include <stdint.h>

/* At a report in 10 s, they span all the time in which munge accepts one. */
#define LB_KEPT_STAMPS 64

/* Starts as all zero. */
typedef struct {
	uint64_t kept_usec[LB_KEPT_STAMPS];
	unsigned next;
	uint64_t last_usec;
	uint64_t floor_usec; /* those not kept were no later than this */
	double accepted_sec;
} lb_stamps_t;

/*
 * Accepts a stamp at most once. One that is earlier than the last is taken for
 * a clock that has stepped back only after some seconds with nothing better.
 */
bool lb_stamps_accept(lb_stamps_t *stamps, uint64_t sent_usec, double now_sec);

/* Of the reports before a restart, only the last one's stamp is known. */
void lb_stamps_resume(lb_stamps_t *stamps, uint64_t last_usec);

#endif
