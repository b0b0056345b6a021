/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets slurmctld take heterogeneous jobs under sched/lbhoa. */

#ifndef LBHOA_CONTROLLER_HETJOBS_H
#define LBHOA_CONTROLLER_HETJOBS_H

/* It has no effect once slurmctld has answered a request for such a job. */
void lb_allow_heterogeneous_jobs(void);

#endif
