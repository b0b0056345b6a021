/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld. Each time that one of our threads lets go of its
 * last reader-writer lock, which is what Slurm's locks are, it appends a line
 * to $LBHOA_LOCK_FILE: the thread's name, "read" or "write", and the
 * microseconds of CPU that the thread used while it held any.
 */

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system/clock.h"

typedef int lock_call_t(pthread_rwlock_t *);

static lock_call_t *read_lock, *write_lock, *unlock;

static _Thread_local char our_name[16];
static _Thread_local int file;
static _Thread_local unsigned depth;
static _Thread_local bool writing;
static _Thread_local double since_sec;

__attribute__((constructor)) static void _load(void)
{
	read_lock = dlsym(RTLD_NEXT, "pthread_rwlock_rdlock");
	write_lock = dlsym(RTLD_NEXT, "pthread_rwlock_wrlock");
	unlock = dlsym(RTLD_NEXT, "pthread_rwlock_unlock");
}

int pthread_setname_np(pthread_t thread, const char *name)
{
	int (*real)(pthread_t, const char *) =
		dlsym(RTLD_NEXT, "pthread_setname_np");
	const char *path = getenv("LBHOA_LOCK_FILE");

	if (path && pthread_equal(thread, pthread_self()) &&
	    strstr(name, "lbhoa")) {
		snprintf(our_name, sizeof(our_name), "%s", name);
		file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
			    0600);
	}
	return real(thread, name);
}

static int _take(lock_call_t *call, pthread_rwlock_t *lock)
{
	int rc = call(lock);

	if (!*our_name || rc)
		return rc;
	if (!depth++) {
		writing = false;
		since_sec = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
	}
	writing |= call == write_lock && depth == 1;
	return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
	return _take(read_lock, lock);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
	return _take(write_lock, lock);
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
	bool last = depth && !--depth;
	double held_sec =
		last ? lb_clock_sec(CLOCK_THREAD_CPUTIME_ID) - since_sec : 0;
	int rc = unlock(lock);

	if (last)
		dprintf(file, "%s %s %.0f\n", our_name,
			writing ? "write" : "read", held_sec * 1e6);
	return rc;
}
