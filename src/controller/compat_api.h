/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For the command and lbhoad: libslurm's public API, alike in every version. */

#ifndef LBHOA_CONTROLLER_COMPAT_API_H
#define LBHOA_CONTROLLER_COMPAT_API_H

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>

#include "controller/release.h"

/* What slurm_load_job() and slurm_kill_job() take for a job's number. */
#if LB_SLURM_FROM(26, 5)
#define LB_JOB_ID(id)                                                          \
	((slurm_step_id_t){                                                    \
		.job_id = (id), .step_het_comp = NO_VAL, .step_id = NO_VAL})
#define slurm_free_ctl_conf slurm_free_conf
#else
#define LB_JOB_ID(id) (id)
#endif

/* libslurm exports these, but its headers do not declare them. */
#if !LB_SLURM_FROM(24, 5)
#define slurm_job_state_reason_string slurm_job_reason_string
#endif
const char *slurm_job_state_reason_string(enum job_state_reason reason);
char *slurm_job_state_string(uint32_t state);

#endif
