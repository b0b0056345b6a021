/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For #if: whether we are built for that release of Slurm, or a later one. */

#ifndef LBHOA_CONTROLLER_RELEASE_H
#define LBHOA_CONTROLLER_RELEASE_H

#include <slurm/slurm.h>

#define LB_SLURM_FROM(year, month)                                             \
	(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(year, month, 0))

#endif
