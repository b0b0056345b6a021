/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For lbhoad: an API that this release's slurmrestd has. */

#ifndef LBHOA_CONTROLLER_COMPAT_REST_H
#define LBHOA_CONTROLLER_COMPAT_REST_H

#include "controller/compat_api.h"

#if LB_SLURM_FROM(25, 11)
#define LB_REST_VERSION "v0.0.44"
#elif LB_SLURM_FROM(24, 11)
#define LB_REST_VERSION "v0.0.42"
#elif LB_SLURM_FROM(23, 11)
#define LB_REST_VERSION "v0.0.40"
#else
#define LB_REST_VERSION "v0.0.38"
#endif

/* Whether a job's environment is a list of NAME=VALUE, or an object. */
#define LB_REST_LISTS_ENVIRONMENT LB_SLURM_FROM(23, 11)
#define LB_REST_SCRIPT_IN_JOB LB_SLURM_FROM(24, 11)

#endif
