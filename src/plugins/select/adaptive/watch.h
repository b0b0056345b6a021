/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The thread that keeps the load table fresh, publishes it, and asks for a
 * scheduling pass when load lets go of a job. It runs only in slurmctld, and
 * idles while that is not in charge.
 */

#ifndef LBHOA_SELECT_WATCH_H
#define LBHOA_SELECT_WATCH_H

/* Start it if need be, and have it look now. */
void lb_watch_wake(void);

/* The caller holds no lock. */
void lb_watch_stop(void);

/* Load keeps a job waiting, until then at most. Needs the job write lock. */
void lb_watch_held(double until_sec);

#endif
