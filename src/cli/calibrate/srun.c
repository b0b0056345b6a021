/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/srun.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/calibrate/worker.h"
#include "cli/cli.h"
#include "cli/interrupt.h"
#include "cli/slurm/lookup.h"
#include "system/clock.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define EXIT_SEC 10

int lb_random_hex(char *text, size_t size, lb_error_t *err)
{
	if (getrandom(text, size, 0) != (ssize_t) size)
		return lb_fail(err, "no random numbers: %s", strerror(errno));
	for (size_t i = 0; i < size; i++)
		text[i] = "0123456789abcdef"[text[i] & 15];
	text[size - 1] = '\0';
	return 0;
}

/* In the child, which never frees. Ours come last, and so win. */
static void exec_srun(const lb_srun_t *job, const lb_calibration_t *o,
		      const char *nodes, unsigned node_count, unsigned cpus,
		      const char *part)
{
	char count[16], each[16], minutes[32], seconds[32], repeats[16];
	/* clang-format off */
	const char *ours[] = {
		"--job-name", job->name, "--nodelist", nodes,
		"--nodes", count, "--ntasks", count, "--time", minutes,
		/* --exclusive alone would give the step a single CPU. */
		"--exclusive", "--cpus-per-task", each,
		"--mpi=none", "--chdir=/", "--kill-on-bad-exit", "--quiet",
		o->program, "calibrate", "--worker", part,
		"--seconds", seconds, "--repeats", repeats,
		"--light-loads", o->loads[LB_SERIES_ALL_CPUS].text,
		"--heavy-loads", o->loads[LB_SERIES_HALF_CPUS].text, NULL};
	/* clang-format on */
	char **words =
		calloc(1 + o->srun_option_count + COUNT(ours), sizeof(*words));

	if (!words)
		return;
	snprintf(count, sizeof(count), "%u", node_count);
	snprintf(each, sizeof(each), "%u", cpus);
	snprintf(minutes, sizeof(minutes), "%.0f",
		 ceil(1.5 * lb_worker_sec(o, part) / 60) + 2);
	snprintf(seconds, sizeof(seconds), "%g", o->trial_sec);
	snprintf(repeats, sizeof(repeats), "%u", o->repeats);
	words[0] = "srun";
	memcpy(mempcpy(words + 1, o->srun_options,
		       o->srun_option_count * sizeof(*words)),
	       ours, sizeof(ours));
	execvp(words[0], words);
	free(words);
}

/* Away from the terminal, since srun takes one Ctrl-C for a question. */
static void detach(pid_t parent, int in, int out)
{
	static const char *const redirections[] = {
		"SLURM_LABELIO", "SLURM_STDINMODE", "SLURM_STDOUTMODE",
		"SRUN_INPUT", "SRUN_OUTPUT"};

	setsid();
	signal(SIGTERM, SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	/* srun then gives up its job even if we are killed outright. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != parent || dup2(in, STDIN_FILENO) < 0 ||
	    dup2(out, STDOUT_FILENO) < 0)
		_exit(LB_EXIT_FAILURE);
	for (size_t r = 0; r < COUNT(redirections); r++)
		unsetenv(redirections[r]);
}

int lb_srun_start(lb_srun_t *job, const lb_calibration_t *options,
		  const char *nodes, unsigned node_count, unsigned cpus,
		  const char *part, lb_error_t *err)
{
	int in[2] = {-1, -1}, out[2] = {-1, -1};
	pid_t parent = getpid();
	char tag[13];

	*job = (lb_srun_t){.pid = -1};
	if (lb_random_hex(tag, sizeof(tag), err))
		return -1;
	snprintf(job->name, sizeof(job->name), "lbhoa-calibrate-%s", tag);
	if (!pipe2(in, O_CLOEXEC) && !pipe2(out, O_CLOEXEC))
		job->pid = fork();
	if (!job->pid) {
		detach(parent, in[0], out[1]);
		exec_srun(job, options, nodes, node_count, cpus, part);
		_exit(lb_cli_fail("cannot run srun: %s", strerror(errno)));
	}
	if (job->pid < 0) {
		lb_fail(err, "cannot run srun: %s", strerror(errno));
		close(in[1]);
		close(out[0]);
	}
	close(in[0]);
	close(out[1]);
	job->to = in[1];
	job->from = out[0];
	return job->pid < 0 ? -1 : 0;
}

/* A line that fills the buffer is given in pieces. */
static bool take_line(lb_srun_t *job)
{
	const char *end = memchr(job->buffer, '\n', job->filled);
	size_t len = end ? (size_t) (end - job->buffer) : job->filled;

	if (!end && len < sizeof(job->buffer))
		return false;
	*(char *) mempcpy(job->line, job->buffer, len) = '\0';
	len += end != NULL;
	job->filled -= len;
	memmove(job->buffer, job->buffer + len, job->filled);
	return true;
}

lb_srun_news_t lb_srun_hear(lb_srun_t *job)
{
	struct pollfd from = {job->from, POLLIN, 0};
	ssize_t got;

	if (lb_interrupted())
		return LB_SRUN_INTERRUPTED;
	if (take_line(job))
		return LB_SRUN_LINE;
	if (poll(&from, 1, 1000) <= 0)
		return LB_SRUN_QUIET;
	got = read(job->from, job->buffer + job->filled,
		   sizeof(job->buffer) - job->filled);
	if (got <= 0)
		return LB_SRUN_ENDED;
	job->filled += got;
	return take_line(job) ? LB_SRUN_LINE : LB_SRUN_QUIET;
}

static bool reap(pid_t pid, int *status)
{
	double deadline_sec = lb_now_sec() + EXIT_SEC;

	while (!waitpid(pid, status, WNOHANG)) {
		if (lb_now_sec() > deadline_sec)
			return false;
		poll(NULL, 0, 20);
	}
	return true;
}

bool lb_srun_finish(lb_srun_t *job, bool cancel)
{
	int status = -1;
	lb_error_t err;

	if (cancel)
		kill(job->pid, SIGTERM);
	if (!reap(job->pid, &status)) {
		kill(job->pid, SIGKILL);
		reap(job->pid, &status);
	}
	close(job->to);
	close(job->from);
	/* An srun that dies at the wrong moment leaves its job behind. */
	if ((cancel || status) && lb_cancel_named_job(job->name, &err))
		lb_cli_warn("%s; run scancel --name=%s", err.text, job->name);
	return !status;
}
