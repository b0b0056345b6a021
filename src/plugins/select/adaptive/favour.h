/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes that Slurm would rather use for a job, whatever their rank. */

#ifndef LBHOA_SELECT_FAVOUR_H
#define LBHOA_SELECT_FAVOUR_H

#include "plugins/select/adaptive/cons_tres.h"

/*
 * Above these bits, sched_weight flags nodes that must boot first, and those
 * outside a FLEX reservation.
 */
#define LB_WEIGHT_BITS 40
#define LB_MAX_FAVOURED 2

/*
 * Gives ever larger parts of the offer to try before all of it, for the caller
 * to free, and returns how many. ranked is whether our order will choose.
 */
int lb_favoured(const lb_test_t *test, bool ranked,
		bitstr_t *parts[LB_MAX_FAVOURED]);

/* Whether the choice has a node that the job's owner has closed to others. */
bool lb_chose_owners_node(const lb_test_t *test);

#endif
