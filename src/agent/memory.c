/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/memory.h"

#include <math.h>

/* v1 writes "no limit" as a number near 2^63. */
#define NO_LIMIT_BYTES 1e18

/*
 * Shared memory and tmpfs count as "cache" and "file", but the kernel keeps
 * them on the anonymous lists. So both versions go by the lists.
 */
static double held_bytes(int root, const char *dir, bool v2)
{
	char stat[8192];

	lb_sys_text(root, dir, "memory.stat", stat, sizeof(stat));
	if (!v2)
		return lb_keyed_number(stat, "total_active_anon") +
		       lb_keyed_number(stat, "total_inactive_anon") +
		       lb_keyed_number(stat, "total_unevictable");
	return lb_sys_number(root, dir, "memory.current") -
	       lb_keyed_number(stat, "active_file") -
	       lb_keyed_number(stat, "inactive_file") -
	       fmax(0, lb_keyed_number(stat, "slab_reclaimable"));
}

/* NAN if there is no limit. */
static double room_bytes(int root, const lb_cgroup_t *cgroup)
{
	char dir[LB_PATH_BYTES];
	double limit = lb_sys_number(root, lb_cgroup_dir(cgroup, dir),
				     cgroup->v2 ? "memory.max"
						: "memory.limit_in_bytes");

	if (!(limit < NO_LIMIT_BYTES))
		return NAN;
	return fmax(0, limit - fmax(0, held_bytes(root, dir, cgroup->v2)));
}

double lb_memory_available_mb(int root, const lb_cgroup_t *cgroup)
{
	lb_cgroup_t level = *cgroup;
	char text[512];
	double bytes;

	lb_sys_text(root, "/proc", "meminfo", text, sizeof(text));
	bytes = lb_keyed_number(text, "MemAvailable:") * 1024;
	for (bool more = level.mounted; more; more = lb_cgroup_up(&level))
		if (*level.path || level.contained)
			bytes = fmin(bytes, room_bytes(root, &level));
	return floor(bytes / (1 << 20));
}
