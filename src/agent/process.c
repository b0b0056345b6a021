/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "agent/files.h"

/* As proc(5) numbers them. */
enum {
	PPID = 4,
	SESSION = 6,
	UTIME = 14,
	STIME,
	CUTIME,
	CSTIME,
	NUM_THREADS = 20,
	STARTTIME = 22,
	EXIT_SIGNAL = 38,
};

#define STAT_BYTES 1280

/* The name may hold anything, brackets too, so it ends at the last one. */
static char *read_state(int root, const char *dir, char text[STAT_BYTES])
{
	char *end;

	lb_sys_text(root, dir, "stat", text, STAT_BYTES);
	end = strrchr(text, ')');
	if (!end || !end[1] || !end[2])
		return NULL;
	*end = '\0';
	return end + 2;
}

bool lb_process_read(int root, int pid, lb_process_t *process)
{
	char dir[32], text[STAT_BYTES], *at;
	long long field[EXIT_SIGNAL + 1];
	const char *state, *name;

	snprintf(dir, sizeof(dir), "/proc/%d", pid);
	if (!(at = read_state(root, dir, text)) || !(name = strchr(text, '(')))
		return false;
	state = at++;
	for (int i = PPID; i <= EXIT_SIGNAL; i++) {
		if (*at != ' ')
			return false;
		field[i] = strtoll(at, &at, 10);
	}
	/* /proc does not list threads, but opens them, with their group's
	 * times. */
	if (field[EXIT_SIGNAL] < 0)
		return false;
	*process = (lb_process_t){
		.pid = pid,
		.parent = field[PPID],
		.session = field[SESSION],
		.threads = field[NUM_THREADS],
		.start_ticks = field[STARTTIME],
		.own_ticks = (double) field[UTIME] + field[STIME],
		.reaped_ticks = (double) field[CUTIME] + field[CSTIME],
		.runnable = *state == 'R',
		.is_slurmd = !strcmp(name + 1, "slurmd"),
		.is_slurmstepd = !strcmp(name + 1, "slurmstepd"),
	};
	return true;
}

int lb_process_runnable_threads(int root, const lb_process_t *process)
{
	char dir[320], text[STAT_BYTES];
	const struct dirent *entry;
	int count = 0;
	DIR *list;

	if (process->threads <= 1)
		return process->runnable;
	snprintf(dir, sizeof(dir), "/proc/%d", process->pid);
	if (!(list = lb_sys_list(root, dir, "task")))
		return process->runnable;
	while ((entry = readdir(list))) {
		const char *state;

		if (*entry->d_name == '.')
			continue;
		snprintf(dir, sizeof(dir), "/proc/%d/task/%s", process->pid,
			 entry->d_name);
		state = read_state(root, dir, text);
		count += state && *state == 'R';
	}
	closedir(list);
	return count;
}

bool lb_process_ids_are_ours(int root)
{
	char text[16] = "";

	return readlinkat(root, "proc/self", text, sizeof(text) - 1) > 0 &&
	       atoi(text) == getpid();
}

double lb_process_clock_sec(int pid)
{
	struct timespec used;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
		return NAN;
	return used.tv_sec + used.tv_nsec / 1e9;
}

int lb_process_newest(int root)
{
	char text[128];
	int pid;

	lb_sys_text(root, "/proc", "loadavg", text, sizeof(text));
	return sscanf(text, "%*s %*s %*s %*s %d", &pid) == 1 ? pid : -1;
}
