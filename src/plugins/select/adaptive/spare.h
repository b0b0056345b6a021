/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm tries a job in each of its partitions, reservations and bracketed
 * features. If load alone holds it in one, stock would have started it there,
 * so it must not preempt in the next. These need the job write lock.
 */

#ifndef LBHOA_SELECT_SPARE_H
#define LBHOA_SELECT_SPARE_H

#include "plugins/select/adaptive/cons_tres.h"

/* The test has succeeded, but load holds the job. */
void lb_spare_others(const lb_test_t *test);

bool lb_spares_others(const job_record_t *job);

#endif
