/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/submit.h"

#include <errno.h>
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/shell.h"

/* sbatch, --parsable, --array and value, --wrap and value, -- and NULL. */
#define ADDED_WORDS 8

/* script_path stands in for the user's script. The caller frees the list. */
static char **build_command(const lb_request_t *request, const lb_job_t *job,
			    char *script_path)
{
	size_t script_words = 0;
	char **command, **word;

	while (request->script[script_words])
		script_words++;
	word = command =
		calloc(request->passed_count + script_words + ADDED_WORDS,
		       sizeof(*command));
	if (!command)
		return NULL;
	*word++ = "sbatch";
	if (request->json)
		*word++ = "--parsable";
	if (job->array_derived) {
		*word++ = "--array";
		*word++ = job->array;
	}
	word = mempcpy(word, request->passed,
		       request->passed_count * sizeof(*word));
	if (request->options.wrap && !job->script.data) {
		*word++ = "--wrap";
		*word++ = (char *) request->options.wrap;
	}
	if (script_words && !job->script.data &&
	    lb_sbatch_is_option(request->script[0]))
		*word++ = "--";
	memcpy(word, request->script, script_words * sizeof(*word));
	if (script_words && job->script.data)
		*word = script_path;
	return command;
}

static json_object *new_report(const lb_job_t *job)
{
	json_object *report = json_object_new_object();

	json_object_object_add(report, "version", json_object_new_int(1));
	if (!job->script.data || !job->array)
		return report;
	json_object_object_add(report, "array",
			       json_object_new_string(job->array));
	json_object_object_add(report, "tasks",
			       json_object_new_uint64(job->task_count));
	json_object_object_add(report, "pairs",
			       json_object_new_uint64(job->pair_count));
	return report;
}

static void print_report(json_object *report)
{
	puts(json_object_to_json_string_ext(report,
					    JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(report);
}

static void show_as_json(const lb_job_t *job, char **command)
{
	json_object *report = new_report(job);
	json_object *words = json_object_new_array();

	for (; *command; command++)
		json_object_array_add(words, json_object_new_string(*command));
	json_object_object_add(report, "command", words);
	if (job->script.data)
		json_object_object_add(
			report, "script",
			json_object_new_string(job->script.data));
	print_report(report);
}

/* The script alone goes to standard output, so that it can be saved. */
static int show(const lb_job_t *job, char **command)
{
	char *line = NULL;
	size_t len;
	FILE *out = open_memstream(&line, &len);

	if (!out)
		return lb_cli_fail("out of memory");
	for (; *command; command++) {
		fputc(' ', out);
		lb_shell_word(out, *command);
	}
	if (!fclose(out))
		lb_cli_warn("would run:%s", line);
	free(line);
	if (job->script.data)
		fputs(job->script.data, stdout);
	return LB_EXIT_OK;
}

static int fail_to_run(int error)
{
	return lb_cli_fail("cannot run sbatch: %s", strerror(error));
}

/* sbatch --parsable prints ID or ID;CLUSTER, and nothing with --test-only. */
static void report_job(const lb_job_t *job, FILE *printed)
{
	json_object *report = new_report(job);
	char line[256];

	json_object_object_add(report, "job_id", NULL);
	while (fgets(line, sizeof(line), printed)) {
		char *end;
		unsigned long id = strtoul(line, &end, 10);

		end[strcspn(end, "\n")] = '\0';
		if (end == line || (*end && *end != ';')) {
			fprintf(stderr, "%s\n", line);
			continue;
		}
		json_object_object_add(report, "job_id",
				       json_object_new_uint64(id));
		if (*end)
			json_object_object_add(report, "cluster",
					       json_object_new_string(end + 1));
	}
	print_report(report);
}

static int run_for_json(const lb_job_t *job, char **command)
{
	FILE *printed = tmpfile();
	int status = 0, error;

	if (!printed)
		return fail_to_run(errno);
	error = lb_shell_run(
		command, (int[]){STDIN_FILENO, fileno(printed), STDERR_FILENO},
		false, &status);
	/* With --wait, a job that fails has still been submitted. */
	if (!error && (!status || lseek(fileno(printed), 0, SEEK_END) > 0)) {
		rewind(printed);
		report_job(job, printed);
	}
	fclose(printed);
	if (error)
		return fail_to_run(error);
	return WIFEXITED(status) ? WEXITSTATUS(status) : LB_EXIT_FAILURE;
}

/*
 * The script lives in memory, so that no signal can leave a file behind. Its
 * path names this process, and so holds behind a site's sbatch wrapper too.
 */
static int offer_script(const lb_request_t *request, const lb_job_t *job,
			char *path, size_t size)
{
	int fd = memfd_create("lbhoa", 0);

	if (fd < 0 || pwrite(fd, job->script.data, job->script.len, 0) !=
			      (ssize_t) job->script.len)
		return -1;
	snprintf(path, size, "/proc/%d/fd/%d", (int) getpid(), fd);
	return request->script[0] || dup2(fd, STDIN_FILENO) >= 0 ? 0 : -1;
}

int lb_submit(const lb_request_t *request, const lb_job_t *job)
{
	char script_path[64] = "SCRIPT";
	int status = LB_EXIT_OK;
	char **command;

	if (job->script.data && !request->dry_run &&
	    offer_script(request, job, script_path, sizeof(script_path)))
		return lb_cli_fail("cannot hand the script to sbatch: %s",
				   strerror(errno));
	command = build_command(request, job, script_path);
	if (!command)
		return lb_cli_fail("out of memory");
	if (request->dry_run && request->json) {
		show_as_json(job, command);
	} else if (request->dry_run) {
		status = show(job, command);
	} else if (request->json) {
		status = run_for_json(job, command);
	} else {
		execvp("sbatch", command);
		status = fail_to_run(errno);
	}
	free(command);
	return status;
}
