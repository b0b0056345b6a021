/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much memory a new job could have. */

#ifndef LBHOA_AGENT_MEMORY_H
#define LBHOA_AGENT_MEMORY_H

#include "agent/cgroup.h"

/* MemAvailable, or less if a limit on the cgroup or above it leaves less. */
double lb_memory_available_mb(int root, const lb_cgroup_t *cgroup);

#endif
