/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld, this makes it open the sanitized build of our
 * plugins, while all other programs with the same slurm.conf get the plain one.
 */

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *dlopen(const char *path, int flags)
{
	void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
	const char *folder = getenv("LBHOA_SANITIZED_PLUGINS");
	char ours[PATH_MAX];

	if (path && folder) {
		snprintf(ours, sizeof(ours), "%s/%s", folder, basename(path));
		/* Leaks are reported at exit, and need its symbols then. */
		if (!access(ours, R_OK))
			return next(ours, flags | RTLD_NODELETE);
	}
	return next(path, flags);
}
