/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For lbhoa doctor: slurm.conf as libslurm has read it, and what each version
 * of Slurm asks of a site. Include this first.
 */

#ifndef LBHOA_CONTROLLER_COMPAT_SITE_H
#define LBHOA_CONTROLLER_COMPAT_SITE_H

#include "config.h"

#include "src/common/slurm_xlator.h"

#include "slurm/slurm.h"
#include "slurm/slurm_errno.h"
#include "src/common/read_config.h"

#include "controller/release.h"

/* Whether slurmd and clients load the select plugin, and saved jobs name it. */
#define LB_SELECT_IS_EVERYWHERE (!LB_SLURM_FROM(25, 5))

/* Whether cons_tres itself gives SelectTypeParameters a default. */
#define LB_SELECT_HAS_DEFAULT_UNIT (!LB_SLURM_FROM(23, 2))

#if !LB_SLURM_FROM(25, 11)
#define LB_SELECT_UNITS (CR_CPU | CR_CORE | CR_SOCKET)
#else
#define LB_SELECT_UNITS (SELECT_CPU | SELECT_CORE | SELECT_SOCKET)
#endif

#if !LB_SLURM_FROM(25, 5)
#define LB_SLURMD_SPEC_OVERRIDE 0
#else
#define LB_SLURMD_SPEC_OVERRIDE SLURMD_SPEC_OVERRIDE
#endif

#endif
