/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One process, as /proc/PID/stat gives it. */

#ifndef LBHOA_AGENT_PROCESS_H
#define LBHOA_AGENT_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	int pid, parent, session, threads;
	uint64_t start_ticks; /* tells two users of one pid apart */
	double own_ticks, reaped_ticks;
	bool runnable;
	bool is_slurmd, is_slurmstepd;
} lb_process_t;

/* False if it is gone or hidden, or if pid is a further thread's. */
bool lb_process_read(int root, int pid, lb_process_t *process);

int lb_process_runnable_threads(int root, const lb_process_t *process);

/* Whether the pids under root are those that our system calls take. */
bool lb_process_ids_are_ours(int root);

/* Its CPU clock, or NAN. Far cheaper than lb_process_read(). */
double lb_process_clock_sec(int pid);

/* The pid that the kernel gave out last, or -1. */
int lb_process_newest(int root);

#endif
