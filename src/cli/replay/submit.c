/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs sbatch and scancel. Both are kept from the terminal's Ctrl-C: an sbatch
 * that died after submitting would leave a job whose id nobody knows.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/replay/replay.h"
#include "cli/shell.h"

#define CANCEL_AT_ONCE 100

typedef struct {
	char out[1024], err[1024];
} printed_t;

static void read_back(int fd, char *text, size_t size)
{
	ssize_t len = pread(fd, text, size - 1, 0);

	while (len > 0 && text[len - 1] == '\n')
		len--;
	text[len > 0 ? len : 0] = '\0';
}

/* Returns 0, or why the command could not be run. */
static int converse(char **command, const char *input, printed_t *printed,
		    int *status)
{
	ssize_t len = (ssize_t) strlen(input);
	int fds[3], error = 0;

	for (int f = 0; f < 3; f++)
		if ((fds[f] = memfd_create("lbhoa", MFD_CLOEXEC)) < 0)
			error = errno;
	if (!error && pwrite(fds[0], input, len, 0) != len)
		error = ENOMEM;
	if (!error)
		error = lb_shell_run(command, fds, true, status);
	read_back(fds[1], printed->out, sizeof(printed->out));
	read_back(fds[2], printed->err, sizeof(printed->err));
	for (int f = 0; f < 3; f++)
		if (fds[f] >= 0)
			close(fds[f]);
	for (char *end = printed->err; (end = strchr(end, '\n'));)
		*end = ' ';
	return error;
}

/* The last line is ID or ID;CLUSTER. A site's wrapper may print others. */
static uint32_t read_id(const printed_t *printed, const char *cluster,
			lb_error_t *err)
{
	const char *line = strrchr(printed->out, '\n');
	unsigned long id;
	char *end;

	id = strtoul(line ? line + 1 : printed->out, &end, 10);
	if (!id || id > UINT32_MAX || (*end && *end != ';'))
		lb_fail(err, "sbatch printed no job id: %.100s %.100s",
			printed->out, printed->err);
	else if (*end && strcasecmp(end + 1, cluster) != 0)
		lb_fail(err,
			"job %lu went to the cluster %.60s, and only %.60s can "
			"be followed from here; cancel it there",
			id, end + 1, cluster);
	else
		return id;
	return 0;
}

uint32_t lb_replay_submit(const lb_replay_t *replay, uint32_t job,
			  const char *cluster, bool *fatal, lb_error_t *err)
{
	const lb_replay_options_t *o = &replay->options;
	char **command = calloc(o->sbatch_option_count + 3, sizeof(*command));
	char *script = lb_replay_script(replay, job);
	int error = ENOMEM, status = 0;
	printed_t printed;
	uint32_t id = 0;

	if (command && script) {
		command[0] = "sbatch";
		command[1] = "--parsable";
		memcpy(command + 2, o->sbatch_options,
		       o->sbatch_option_count * sizeof(*command));
		error = converse(command, script, &printed, &status);
	}
	free(command);
	free(script);
	if (error)
		lb_fail(err, "cannot run sbatch: %s", strerror(error));
	else if (status)
		lb_fail(err, "%.400s",
			*printed.err ? printed.err : "sbatch failed");
	else
		id = read_id(&printed, cluster, err);
	*fatal = !id && !status;
	return id;
}

/* The last first, so that no job's end lets its follower start. */
void lb_replay_cancel(const uint32_t *ids, size_t count)
{
	while (count) {
		char *command[CANCEL_AT_ONCE + 3] = {"scancel", "--quiet"};
		char texts[CANCEL_AT_ONCE][12];
		printed_t printed;
		int error, status = 0;

		for (size_t n = 0; n < CANCEL_AT_ONCE && count; n++) {
			snprintf(texts[n], sizeof(texts[n]), "%u",
				 ids[--count]);
			command[n + 2] = texts[n];
		}
		error = converse(command, "", &printed, &status);
		if (error || status) {
			lb_cli_warn("cannot cancel the jobs, which are named "
				    "replay-*: %s",
				    error ? strerror(error) : printed.err);
			return;
		}
	}
}
