/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Jobs that wait for their application. A job that the select plugin refuses
 * closes its partition to those behind it, so these are kept out of the queue:
 * their begin time stays a few seconds ahead for as long as that lasts.
 */

#ifndef LBHOA_SELECT_DEFER_H
#define LBHOA_SELECT_DEFER_H

#include "controller/job.h"

/* Job write lock. Defers a new job whose application is healthy nowhere. */
void lb_defer_on_arrival(job_record_t *job);

/*
 * As slurmctld reads its state. It would take the age of a job whose begin time
 * is ahead.
 */
void lb_defer_end_leases(void);

/* No lock. A job was refused, or the catalogue has changed. */
void lb_defer_doubt(void);

/*
 * For the load thread, which holds no lock. Returns whether a pass may now
 * start a job that it could not.
 */
bool lb_defer_review(void);

#endif
