/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The planner's thread: when it runs, and how much. */

#ifndef LBHOA_SCHED_THREAD_H
#define LBHOA_SCHED_THREAD_H

/* If it cannot start, that is logged and scheduling is stock's. */
void lb_thread_start(void);

/* The caller holds no lock of Slurm's. */
void lb_thread_stop(void);

/* Have lbhoa.conf read again. Does no I/O, so any lock may be held. */
void lb_thread_reconfigure(void);

#endif
