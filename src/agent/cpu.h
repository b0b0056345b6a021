/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much CPU the node has, and how much it has used. */

#ifndef LBHOA_AGENT_CPU_H
#define LBHOA_AGENT_CPU_H

#include "agent/cgroup.h"

typedef struct {
	double capacity_cpus; /* NAN if not known */
	double quota_cpus;    /* INFINITY unless it is below the CPU count */
	double used_sec;      /* a counter */
	bool whole_host;
	lb_cgroup_t account; /* the cgroup that is the node, or the root */
} lb_cpu_t;

/*
 * The node is the cgroup with the tightest quota among the agent's and its
 * ancestors; failing that, the container; failing that, the host.
 */
void lb_cpu_read(int root, const lb_cgroups_t *cgroups, lb_cpu_t *cpu);

#endif
