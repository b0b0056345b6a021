/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's family: slurmd, slurmstepd and the processes under them. */

#ifndef LBHOA_AGENT_FAMILY_H
#define LBHOA_AGENT_FAMILY_H

#include <stddef.h>

#include "agent/process.h"

typedef struct {
	lb_process_t process;
	double counted_ticks;
	double clock_sec; /* just before it was last read asleep, or 0 */
	bool active;	  /* new, runnable, or used CPU when last read */
	bool fresh;	  /* read in this sample */
	bool gone;
	bool reaped; /* since it was read before */
} lb_member_t;

/* Starts zeroed. */
typedef struct {
	lb_member_t *members; /* by pid */
	size_t count, room;
	int newest_pid;
	bool has_clocks;   /* lb_process_clock_sec() applies */
	size_t listed;	   /* all processes, when /proc was last listed */
	double rescan_sec; /* when to look at all of them again */
} lb_family_t;

/*
 * Add the members that are new, reading only processes started since the last
 * call. Returns false if memory ran out.
 */
bool lb_family_discover(int root, lb_family_t *family, double now_sec);

lb_member_t *lb_family_find(const lb_family_t *family, int pid);
void lb_family_drop_gone(lb_family_t *family);
void lb_family_clear(lb_family_t *family);

#endif
