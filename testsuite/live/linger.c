/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. Once the file LINGER_FLAG exists, the thread named
 * LINGER_THREAD shuts the controller down while it holds a lock, and is slow to
 * let go.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define LINGER_SEC 2

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
	int (*unlock)(pthread_rwlock_t *) =
		dlsym(RTLD_NEXT, "pthread_rwlock_unlock");
	const char *thread = getenv("LINGER_THREAD");
	const char *flag = getenv("LINGER_FLAG");
	char name[16] = "";

	prctl(PR_GET_NAME, name);
	if (thread && flag && !strcmp(name, thread) && !unlink(flag)) {
		kill(getpid(), SIGTERM);
		sleep(LINGER_SEC);
	}
	return unlock(lock);
}
