/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. Our threads pause whenever they let go of a lock,
 * so that a small queue takes them as many spells as a huge one would.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define PAUSE_USEC 300

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
	int (*unlock)(pthread_rwlock_t *) =
		dlsym(RTLD_NEXT, "pthread_rwlock_unlock");
	int rc = unlock(lock);
	char name[16] = "";

	prctl(PR_GET_NAME, name);
	if (strstr(name, "lbhoa"))
		usleep(PAUSE_USEC);
	return rc;
}
