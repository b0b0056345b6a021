/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cgroups in which Slurm accounts for its jobs' CPU time. */

#ifndef LBHOA_AGENT_SLURM_CGROUPS_H
#define LBHOA_AGENT_SLURM_CGROUPS_H

#include "agent/cgroup.h"

/* Starts zeroed. There are several where a host runs several slurmd. */
typedef struct {
	char **dirs;
	size_t count;
	bool v2;
} lb_slurm_cgroups_t;

/* Look for them within the node's cgroup. */
void lb_slurm_cgroups_find(int root, const lb_cgroup_t *node,
			   lb_slurm_cgroups_t *found);

/* A counter; NAN if there is no such cgroup. */
double lb_slurm_cgroups_used_sec(int root, const lb_slurm_cgroups_t *found);

void lb_slurm_cgroups_clear(lb_slurm_cgroups_t *found);

#endif
