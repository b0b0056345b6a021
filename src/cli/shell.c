/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/shell.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int lb_shell_run(char **command, const int fds[3], bool apart, int *status)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error = 0;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	if (apart)
		posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
	for (int f = 0; f < 3 && !error; f++)
		if (fds[f] != f)
			error = posix_spawn_file_actions_adddup2(&actions,
								 fds[f], f);
	if (!error)
		error = posix_spawnp(&pid, command[0], &actions, &attributes,
				     command, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	while (!error && waitpid(pid, status, 0) < 0)
		if (errno != EINTR)
			error = errno;
	return error;
}
