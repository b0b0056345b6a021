/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the agent stands in a controller's hierarchy, on cgroup v1 or v2. */

#ifndef LBHOA_AGENT_CGROUP_H
#define LBHOA_AGENT_CGROUP_H

#include <stdbool.h>

#include "agent/files.h"

typedef struct {
	bool mounted, v2;
	bool contained; /* the mount shows a container's cgroup, not the root */
	char mount[LB_PATH_BYTES / 2];
	char path[LB_PATH_BYTES / 2]; /* below the mount: "" or "/a/b" */
} lb_cgroup_t;

typedef struct {
	lb_cgroup_t cpu, cpuacct, cpuset, memory;
} lb_cgroups_t;

void lb_cgroups_find(int root, lb_cgroups_t *cgroups);

/* Move to the parent. Returns false at the mount. */
bool lb_cgroup_up(lb_cgroup_t *cgroup);

/* Returns dir. */
char *lb_cgroup_dir(const lb_cgroup_t *cgroup, char dir[LB_PATH_BYTES]);

/* The CPU time used in the cgroup at dir and below it, or NAN. */
double lb_cgroup_used_sec(int root, const char *dir, bool v2);

#endif
