/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/job.h"

#include <math.h>

#include "core/problem.h"
#include "formats/move_note.h"
#include "formats/note.h"

uint32_t lb_array_id(const job_record_t *job)
{
	if (job->array_recs)
		return job->job_id;
	return job->array_task_id == NO_VAL ? 0 : job->array_job_id;
}

bool lb_is_meta_record(const job_record_t *job)
{
	return job->array_recs && IS_JOB_PENDING(job) &&
	       (job->array_recs->task_id_bitmap ||
		(job->array_task_id != NO_VAL && !job->restart_cnt));
}

bool lb_task_waits(const job_record_t *meta, uint32_t index)
{
	bitstr_t *tasks = meta->array_recs->task_id_bitmap;

	if (!tasks)
		return index == meta->array_task_id;
	return index < bit_size(tasks) && bit_test(tasks, index);
}

bool lb_ran_to_completion(const job_record_t *job)
{
	return IS_JOB_COMPLETE(job) && !job->exit_code && !job->suspend_time;
}

uint32_t lb_first_node(const job_record_t *job)
{
	bitoff_t first = job->node_bitmap ? bit_ffs(job->node_bitmap) : -1;

	return first < 0 ? LB_NO_NODE : (uint32_t) first;
}

double lb_time_limit_sec(const job_record_t *job)
{
	uint32_t minutes = job->time_limit;

	if (minutes == NO_VAL)
		minutes = job->part_ptr->default_time;
	if (minutes == NO_VAL)
		minutes = job->part_ptr->max_time;
	return minutes >= NO_VAL ? INFINITY : minutes * 60.0;
}

lb_job_facts_t lb_facts_of(const job_record_t *job)
{
	return (lb_job_facts_t){.partition = job->part_ptr ? job->part_ptr->name
							   : NULL,
				.qos = job->qos_ptr ? job->qos_ptr->name : NULL,
				.name = job->name,
				.comment = job->comment};
}

lb_standing_t lb_standing(const job_record_t *job)
{
	uint32_t array_id = lb_array_id(job);

	return (lb_standing_t){
		.tier = job->part_ptr ? job->part_ptr->priority_tier : 0,
		.priority = job->priority,
		.id = array_id ? array_id : job->job_id};
}

int lb_compare_standings(const lb_standing_t *a, const lb_standing_t *b)
{
	if (a->tier != b->tier)
		return a->tier > b->tier ? -1 : 1;
	if (a->priority != b->priority)
		return a->priority > b->priority ? -1 : 1;
	return (a->id > b->id) - (a->id < b->id);
}

/*
 * '|' and newlines would break sacct's output, and ';' ends our part. slurmdbd
 * puts comments between apostrophes in its SQL, with no escaping.
 */
static void _format_note(char note[LB_NOTE_BYTES + 1], const char *text)
{
	size_t length = strlen(LB_NOTE_PREFIX);

	memcpy(note, LB_NOTE_PREFIX, length);
	for (; *text && length < LB_NOTE_BYTES - 1; text++) {
		if (*text == ';')
			note[length++] = ',';
		else if (*text == '\'')
			note[length++] = '"';
		else if (*text < ' ' || *text > '~' || *text == '|' ||
			 *text == '\\')
			note[length++] = '?';
		else
			note[length++] = *text;
	}
	note[length++] = ';';
	note[length] = '\0';
}

bool lb_replace_comment_part(job_record_t *job, const char *prefix,
			     const char *note)
{
	const char *old = job->system_comment ? job->system_comment : "";
	const char *start = strstr(old, prefix);
	const char *end = start ? strchr(start, ';') : NULL;
	char *comment = NULL;

	if (end)
		xstrfmtcat(comment, "%.*s%s%s", (int) (start - old), old, note,
			   end + 1);
	else
		xstrfmtcat(comment, "%s%s%s", old, *old && *note ? " " : "",
			   note);
	if (!strcmp(comment ? comment : "", old)) {
		xfree(comment);
		return false;
	}
	xfree(job->system_comment);
	job->system_comment = comment;
	if (comment && !*comment)
		xfree(job->system_comment);
	return true;
}

bool lb_explain(job_record_t *job, const char *text)
{
	char note[LB_NOTE_BYTES + 1] = "";

	if (*text)
		_format_note(note, text);
	return lb_replace_comment_part(job, LB_NOTE_PREFIX, note);
}

bool lb_is_deferred(const job_record_t *job)
{
	lb_note_t note;

	return lb_note_read(job->system_comment, &note) && *note.lacking;
}

/* What follows the part that text starts with; text itself if there is none. */
static const char *_skip_part(const char *text, const char *prefix)
{
	const char *end = strchr(text, ';');

	return end && !strncmp(text, prefix, strlen(prefix)) ? end + 1 : text;
}

static void _keep_part(job_record_t *job, const char *prefix)
{
	const char *start = xstrstr(job->system_comment, prefix);
	const char *end = start ? strchr(start, ';') : NULL;

	if (end && strcspn(start, "'\\") > (size_t) (end - start))
		xstrfmtcat(job->admin_comment, "%.*s", (int) (end - start + 1),
			   start);
}

void lb_keep_explanation(job_record_t *job)
{
	const char *old = job->admin_comment ? job->admin_comment : "";

	if (!slurm_with_slurmdbd() ||
	    *_skip_part(_skip_part(old, LB_NOTE_PREFIX), LB_MOVE_PREFIX))
		return;
	xfree(job->admin_comment);
	_keep_part(job, LB_NOTE_PREFIX);
	_keep_part(job, LB_MOVE_PREFIX);
}

/* As get_job_script() does, which needs the job's record and so its lock. */
lb_hints_t *lb_read_job_hints(const char *state_dir, uint32_t id,
			      const char *comment, lb_error_t *err)
{
	char *path = xstrdup_printf("%s/hash.%u/job.%u/script", state_dir,
				    id % 10, id);
	buf_t *script = create_mmap_buf(path);
	const char *text = script ? get_buf_data(script) : NULL;
	lb_hints_t *hints = lb_hints_parse(
		comment, text, text ? strnlen(text, size_buf(script)) : 0, err);

	FREE_NULL_BUFFER(script);
	xfree(path);
	return hints;
}
