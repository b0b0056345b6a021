/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The CPU time of Slurm's processes, those that have ended included. */

#ifndef LBHOA_AGENT_TALLY_H
#define LBHOA_AGENT_TALLY_H

#include "agent/family.h"

/* Starts zeroed. */
typedef struct {
	lb_family_t family;
	size_t next_sleeper;
	lb_process_t init;
	lb_process_t subreaper; /* slurmstepd's parent, if that is not init */
	bool read_all;		/* no sleeper was skipped in the last call */
	bool blind;		/* other users' processes are hidden */
} lb_tally_t;

/*
 * The time used since the last call, or NAN if in doubt. Members that were
 * asleep are read a few at a time, or all if the rest used under expected_sec.
 */
double lb_tally_used_sec(int root, lb_tally_t *tally, double now_sec,
			 double expected_sec);

/* The jobs' runnable threads as of that call, or NAN. */
double lb_tally_threads(int root, const lb_tally_t *tally);

void lb_tally_clear(lb_tally_t *tally);

#endif
