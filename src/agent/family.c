/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/family.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "agent/files.h"

/*
 * An old process may turn into slurmd by exec, so all are read again at times:
 * the more there are, the more rarely.
 */
#define RESCAN_SEC_PER_PROCESS 0.3

/* Trying a pid that has gone costs about as much as listing this many. */
#define LISTED_PER_PROBE 4

typedef struct {
	int root;
	lb_family_t *family;
	size_t added;
	bool failed;
} search_t;

static size_t position(const lb_family_t *family, int pid)
{
	size_t low = 0, high = family->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (family->members[middle].process.pid < pid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

lb_member_t *lb_family_find(const lb_family_t *family, int pid)
{
	size_t i = position(family, pid);

	if (i == family->count || family->members[i].process.pid != pid)
		return NULL;
	return &family->members[i];
}

static bool add(lb_family_t *family, const lb_process_t *process)
{
	size_t i = position(family, process->pid);

	if (family->count == family->room) {
		size_t room = 2 * family->room + 16;
		lb_member_t *members =
			reallocarray(family->members, room, sizeof(*members));

		if (!members)
			return false;
		family->members = members;
		family->room = room;
	}
	memmove(&family->members[i + 1], &family->members[i],
		(family->count++ - i) * sizeof(*family->members));
	family->members[i] = (lb_member_t){
		.process = *process, .active = true, .fresh = true};
	return true;
}

/* A job's orphans have init for a parent, but stay in slurmstepd's session. */
static bool belongs(const lb_family_t *family, const lb_process_t *process)
{
	const lb_member_t *leader = lb_family_find(family, process->session);

	return process->is_slurmd || process->is_slurmstepd ||
	       lb_family_find(family, process->parent) ||
	       (leader && leader->process.is_slurmstepd);
}

static void consider(search_t *search, int pid)
{
	lb_process_t process;

	if (lb_family_find(search->family, pid) ||
	    !lb_process_read(search->root, pid, &process) ||
	    !belongs(search->family, &process))
		return;
	if (add(search->family, &process))
		search->added++;
	else
		search->failed = true;
}

static void consider_listed(search_t *search, int after, int last)
{
	DIR *list = lb_sys_list(search->root, "/proc", "");
	const struct dirent *entry;

	if (!list)
		return;
	search->family->listed = 0;
	while ((entry = readdir(list))) {
		int pid = atoi(entry->d_name);

		search->family->listed += pid > 0;
		if (pid > after && pid <= last)
			consider(search, pid);
	}
	closedir(list);
}

bool lb_family_discover(int root, lb_family_t *family, double now_sec)
{
	int before = family->newest_pid, newest = lb_process_newest(root);
	search_t search = {.root = root, .family = family};

	family->newest_pid = newest;
	if (before <= 0 || newest <= 0 || now_sec >= family->rescan_sec) {
		/* Once pids have wrapped, a child may come before its parent.
		 */
		int passes = 0;

		family->has_clocks = lb_process_ids_are_ours(root);
		do {
			search.added = 0;
			consider_listed(&search, 0, INT_MAX);
		} while (search.added && ++passes < 4);
		family->rescan_sec =
			now_sec + RESCAN_SEC_PER_PROCESS * family->listed;
	} else if (newest < before) {
		consider_listed(&search, before, INT_MAX);
		consider_listed(&search, 0, newest);
	} else if ((size_t) (newest - before) >
		   16 + family->listed / LISTED_PER_PROBE) {
		consider_listed(&search, before - 1, newest);
	} else {
		/* A pid is given out a moment before its process shows. */
		for (int pid = before; pid <= newest; pid++)
			consider(&search, pid);
	}
	return !search.failed;
}

void lb_family_drop_gone(lb_family_t *family)
{
	size_t kept = 0;

	for (size_t i = 0; i < family->count; i++)
		if (!family->members[i].gone)
			family->members[kept++] = family->members[i];
	family->count = kept;
}

void lb_family_clear(lb_family_t *family)
{
	free(family->members);
	*family = (lb_family_t){0};
}
