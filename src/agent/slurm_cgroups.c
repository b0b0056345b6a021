/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/slurm_cgroups.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

static void add_matches(int root, const char *dir, const char *below,
			const char *pattern, lb_slurm_cgroups_t *found)
{
	DIR *list = lb_sys_list(root, dir, below);
	const struct dirent *entry;

	if (!list)
		return;
	while ((entry = readdir(list))) {
		char **dirs;

		if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH))
			continue;
		dirs = reallocarray(found->dirs, found->count + 1,
				    sizeof(*dirs));
		if (!dirs)
			break;
		found->dirs = dirs;
		if (asprintf(&dirs[found->count], "%s/%s%s", dir, below,
			     entry->d_name) >= 0)
			found->count++;
	}
	closedir(list);
}

void lb_slurm_cgroups_find(int root, const lb_cgroup_t *node,
			   lb_slurm_cgroups_t *found)
{
	static const char scope[] = "?(*_)slurmstepd.scope";
	char dir[LB_PATH_BYTES];

	lb_slurm_cgroups_clear(found);
	if (!node->mounted)
		return;
	found->v2 = node->v2;
	lb_cgroup_dir(node, dir);
	if (node->v2) {
		add_matches(root, dir, "system.slice/", scope, found);
		add_matches(root, dir, "", scope, found);
	} else {
		add_matches(root, dir, "", "slurm?(_*)", found);
	}
}

double lb_slurm_cgroups_used_sec(int root, const lb_slurm_cgroups_t *found)
{
	double sum = NAN;

	for (size_t i = 0; i < found->count; i++) {
		double used =
			lb_cgroup_used_sec(root, found->dirs[i], found->v2);

		if (!isnan(used))
			sum = fmax(0, sum) + used;
	}
	return sum;
}

void lb_slurm_cgroups_clear(lb_slurm_cgroups_t *found)
{
	for (size_t i = 0; i < found->count; i++)
		free(found->dirs[i]);
	free(found->dirs);
	*found = (lb_slurm_cgroups_t){0};
}
