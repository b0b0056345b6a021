/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Following the passes of Slurm's main scheduler. */

#ifndef LBHOA_CONTROLLER_PASS_COUNT_H
#define LBHOA_CONTROLLER_PASS_COUNT_H

#include "controller/compat.h"

#pragma weak slurmctld_diag_stats

/*
 * How long we leave a controller's first pass to Slurm, which has it after the
 * nodes have registered. They are asked to after 3 s; it may not pass for 60.
 */
#define LB_FIRST_PASS_SEC 10.0

/* Changes as each pass ends. Needs no lock. */
static inline uint32_t lb_pass_count(void)
{
	return __atomic_load_n(&slurmctld_diag_stats.schedule_cycle_counter,
			       __ATOMIC_RELAXED);
}

#endif
