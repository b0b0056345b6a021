/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into slurmctld, this appends to LBHOA_HEAP_FILE, twice a second,
 * the bytes that malloc has given out. Unlike the resident size, they leave out
 * what has been freed and not returned to the kernel.
 */

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STEP_USEC 500000

static void *report(void *path)
{
	for (;; usleep(STEP_USEC)) {
		struct mallinfo2 heap = mallinfo2();
		FILE *out = fopen(path, "ae");

		if (out) {
			fprintf(out, "%zu\n", heap.uordblks + heap.hblkhd);
			fclose(out);
		}
	}
	return NULL;
}

/* The thread must take none of the signals that slurmctld waits for. */
__attribute__((constructor)) static void start(void)
{
	char *path = getenv("LBHOA_HEAP_FILE");
	sigset_t all, before;
	pthread_t thread;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (path)
		pthread_create(&thread, NULL, report, path);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}
