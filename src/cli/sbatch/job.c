/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/job.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/sbatch/hint_lines.h"
#include "cli/sbatch/script.h"
#include "cli/sbatch/tables.h"
#include "core/hints/hints.h"

/* A range may span gaps: an index that is not in the array is ignored. */
static void write_work(FILE *out, const lb_tasks_t *tasks)
{
	lb_hint_lines_t w = {.out = out, .key = "work"};
	const lb_task_t *task = tasks->items;

	for (size_t i = 0, last; i < tasks->count; i = last + 1) {
		for (last = i; last + 1 < tasks->count &&
			       task[last + 1].work == task[i].work;)
			last++;
		lb_hint_lines_add(&w, task[i].index, '-', task[last].index,
				  task[i].work);
	}
	lb_hint_lines_end(&w);
}

/* As a directive it yields to --job-name and SBATCH_JOB_NAME, like a default.
 */
static void write_job_name(FILE *out, const char *name)
{
	fputs("#SBATCH --job-name=\"", out);
	for (; *name; name++) {
		if (*name == '"' || *name == '\\')
			fputc('\\', out);
		fputc(iscntrl((unsigned char) *name) ? '_' : *name, out);
	}
	fputs("\"\n", out);
}

static int write_script(const lb_request_t *request, const lb_script_t *script,
			const lb_tables_t *tables, lb_text_t *text)
{
	FILE *out = open_memstream(&text->data, &text->len);
	const char *rest = script->text.data + script->hints_offset;
	int failed;

	if (!out)
		return -1;
	fwrite(script->text.data, 1, script->hints_offset, out);
	if (rest[-1] != '\n')
		fputc('\n', out);
	if (script->default_name && !script->options.job_name &&
	    !request->options.job_name)
		write_job_name(out, script->default_name);
	if (lb_request_has_work(request))
		write_work(out, &tables->tasks);
	lb_hint_lines_comm(out, tables->pairs.items, tables->pairs.count);
	fputs(rest, out);
	failed = ferror(out);
	return fclose(out) || failed ? -1 : 0;
}

/* The comment is the user's, and a key in it would hide ours. */
static int check_comment(const lb_request_t *request, const char *comment,
			 lb_error_t *err)
{
	static const char script[] = "#LBHOA\n";
	lb_hints_t *hints =
		lb_hints_parse(comment, script, strlen(script), err);
	const char *key = NULL;

	if (!hints)
		return -1;
	if (lb_request_has_work(request) && lb_hints_has_work(hints))
		key = "work";
	else if (request->comm_path && lb_hints_has_comm(hints))
		key = "comm";
	lb_hints_free(hints);
	if (!key)
		return 0;
	return lb_fail(err,
		       "the job's --comment has a %s: hint, which would be "
		       "used instead of the new one; remove it",
		       key);
}

/* One bad hint makes the controller ignore them all. */
static int check_hints(const lb_script_t *script, lb_text_t text,
		       lb_error_t *err)
{
	lb_error_t cause;
	lb_hints_t *hints = lb_hints_parse(NULL, text.data, text.len, &cause);

	if (!hints)
		return lb_fail(err, "%s: %s", script->origin, cause.text);
	lb_hints_free(hints);
	return 0;
}

static int check_size(const lb_job_t *job, lb_error_t *err)
{
	if (job->script.len < LB_MAX_HINT_SCRIPT_BYTES)
		return 0;
	return lb_fail(err,
		       "with hints for %zu tasks and %zu pairs the script "
		       "takes %.1f MiB, over the limit of %zu MiB; round the "
		       "values, drop the cheapest pairs or split the array",
		       job->task_count, job->pair_count,
		       (double) job->script.len / (1 << 20),
		       LB_MAX_HINT_SCRIPT_BYTES >> 20);
}

static int build(const lb_request_t *request, lb_script_t *script,
		 lb_tables_t *tables, lb_job_t *job, lb_error_t *err)
{
	const char *array = script->options.array;

	if (lb_script_drop_hints(script, request))
		lb_cli_warn("%s: the new hints replace those of the same kind "
			    "on its #LBHOA lines",
			    script->origin);
	if (check_comment(request, script->options.comment, err) ||
	    check_hints(script, script->text, err) ||
	    lb_tables_load(request, array, tables, err))
		return -1;
	job->task_count = tables->tasks.count;
	job->pair_count = tables->pairs.count;
	if (request->comm_path && !job->pair_count)
		lb_cli_warn("%s: no pair of the array's tasks has a cost",
			    lb_cli_input_name(request->comm_path));
	if (job->pair_count > LB_MAX_HINT_PAIRS)
		return lb_fail(err, "%s: %zu pairs, over the limit of %d",
			       lb_cli_input_name(request->comm_path),
			       job->pair_count, LB_MAX_HINT_PAIRS);
	job->array_derived = !array;
	job->array =
		array ? strdup(array) : lb_tasks_format_array(&tables->tasks);
	if (!job->array || write_script(request, script, tables, &job->script))
		return lb_fail(err, "out of memory");
	if (check_size(job, err))
		return -1;
	return check_hints(script, job->script, err);
}

int lb_job_build(const lb_request_t *request, lb_job_t *job, lb_error_t *err)
{
	lb_tables_t tables = {0};
	lb_script_t script;
	int rc = lb_script_load(request, &script, err);

	if (!rc)
		rc = build(request, &script, &tables, job, err);
	lb_tables_clear(&tables);
	lb_script_clear(&script);
	return rc;
}

void lb_job_clear(lb_job_t *job)
{
	free(job->script.data);
	free(job->array);
}
