/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the agent takes from slurm.conf when it is given no server. */

#ifndef LBHOA_AGENT_SLURM_CONF_H
#define LBHOA_AGENT_SLURM_CONF_H

#include "agent/options.h"

/* Sets the servers, SlurmUser, and munged's socket if unset. 0 or -1. */
int lb_slurm_conf_read(lb_options_t *options, lb_error_t *err);

#endif
