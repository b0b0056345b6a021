/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/cgroup.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool in_list(const char *list, const char *word)
{
	size_t len = strlen(word);

	for (const char *at = list; (at = strstr(at, word)); at += len)
		if ((at == list || at[-1] == ',') &&
		    (!at[len] || at[len] == ','))
			return true;
	return false;
}

/* Lines are ID:CONTROLLERS:PATH. A controller on no v1 line is v2's. */
static void read_membership(int root, const char *controller,
			    lb_cgroup_t *cgroup)
{
	char text[8192], *rest = text, *line;

	*cgroup = (lb_cgroup_t){.v2 = true};
	lb_sys_text(root, "/proc/self", "cgroup", text, sizeof(text));
	while (cgroup->v2 && (line = strsep(&rest, "\n"))) {
		const char *controllers;

		strsep(&line, ":");
		controllers = strsep(&line, ":");
		if (!line ||
		    (*controllers && !in_list(controllers, controller)))
			continue;
		cgroup->v2 = !*controllers;
		snprintf(cgroup->path, sizeof(cgroup->path), "%s",
			 strcmp(line, "/") ? line : "");
	}
}

/* shown is the cgroup that appears at the mount point. */
static void attach(int root, lb_cgroup_t *cgroup, const char *shown,
		   const char *mount)
{
	size_t len = strcmp(shown, "/") ? strlen(shown) : 0;
	char *path = cgroup->path;
	const char *leaf;

	if (strncmp(path, shown, len) != 0 || (path[len] && path[len] != '/'))
		return;
	memmove(path, path + len, strlen(path + len) + 1);
	snprintf(cgroup->mount, sizeof(cgroup->mount), "%s", mount);
	cgroup->mounted = true;
	/* A cgroup namespace hides the path, but the true root's files differ.
	 */
	cgroup->contained =
		cgroup->v2 ? lb_sys_exists(root, mount, "cgroup.type")
			   : !lb_sys_exists(root, mount, "release_agent");
	/* Limits on the agent's own unit say nothing of the node. */
	leaf = strrchr(path, '/');
	if (leaf && !fnmatch("/lbhoa-agent*.service", leaf, 0))
		lb_cgroup_up(cgroup);
}

void lb_cgroups_find(int root, lb_cgroups_t *cgroups)
{
	static const char *const names[] = {"cpu", "cpuacct", "cpuset",
					    "memory"};
	lb_cgroup_t *all[] = {&cgroups->cpu, &cgroups->cpuacct,
			      &cgroups->cpuset, &cgroups->memory};
	const size_t count = sizeof(names) / sizeof(*names);
	FILE *mounts = lb_sys_stream(root, "/proc/self", "mountinfo");
	char *line = NULL;
	size_t size = 0;

	for (size_t i = 0; i < count; i++)
		read_membership(root, names[i], all[i]);
	if (!mounts)
		return;
	while (getline(&line, &size, mounts) > 0) {
		char shown[512], mount[512], type[16], options[256];
		const char *tail = strstr(line, " - cgroup");

		if (!tail ||
		    sscanf(line, "%*s %*s %*s %511s %511s", shown, mount) !=
			    2 ||
		    sscanf(tail, " - %15s %*s %255s", type, options) != 2)
			continue;
		for (size_t i = 0; i < count; i++)
			if (!all[i]->mounted &&
			    (all[i]->v2 ? !strcmp(type, "cgroup2")
					: in_list(options, names[i])))
				attach(root, all[i], shown, mount);
	}
	free(line);
	fclose(mounts);
}

bool lb_cgroup_up(lb_cgroup_t *cgroup)
{
	char *slash = strrchr(cgroup->path, '/');

	if (slash)
		*slash = '\0';
	return slash;
}

char *lb_cgroup_dir(const lb_cgroup_t *cgroup, char dir[LB_PATH_BYTES])
{
	snprintf(dir, LB_PATH_BYTES, "%s%s", cgroup->mount, cgroup->path);
	return dir;
}

double lb_cgroup_used_sec(int root, const char *dir, bool v2)
{
	char text[512];

	if (!v2)
		return lb_sys_number(root, dir, "cpuacct.usage") / 1e9;
	lb_sys_text(root, dir, "cpu.stat", text, sizeof(text));
	return lb_keyed_number(text, "usage_usec") / 1e6;
}
