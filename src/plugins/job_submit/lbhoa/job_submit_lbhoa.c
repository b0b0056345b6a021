/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells users about bad hints when they submit or update a job. It runs under
 * slurmctld's locks, so it expands no hint and reads no file.
 */

#include "controller/compat.h"

#include <stdlib.h>
#include <string.h>

#include "core/hints/hints.h"
#include "core/number.h"

const char plugin_name[] = "Job submit plugin that checks LBHOA hints";
const char plugin_type[] = "job_submit/lbhoa";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* An earlier plugin's message stays. message is NULL if nobody would see it. */
static void tell(char **message, const char *kind, const lb_error_t *err)
{
	if (message)
		xstrfmtcat(*message, "%slbhoa: %s%s", *message ? "\n" : "",
			   kind, err->text);
}

static void warn(char **message, const lb_error_t *err)
{
	tell(message, "warning: hints ignored: ", err);
}

/* Move past skip bytes and the number after them. */
static bool cut_number(const char **text, size_t skip, uint32_t *number)
{
	const char *digits = *text + skip;
	size_t len = strspn(digits, "0123456789");

	*text = digits + len;
	return lb_read_uint32(digits, len, number);
}

/* Marks a part of --array, such as 7 or 0-15:4%2, if Slurm will take it. */
static bool mark_range(const char *text, bitstr_t *tasks)
{
	uint32_t first, last, step = 1;

	if (!cut_number(&text, strspn(text, "[ "), &first))
		return false;
	last = first;
	if (*text == '-' && !cut_number(&text, 1, &last))
		return false;
	text += *text == ']';
	if (*text == ':' && !cut_number(&text, 1, &step))
		return false;
	if (!step || last >= bit_size(tasks))
		return false;
	for (bitoff_t index = first; index <= last; index += step)
		bit_set(tasks, index);
	return true;
}

/* Slurm reads --array only after the job_submit plugins. NULL for a bad one. */
static bitstr_t *read_array(const char *text)
{
	bitstr_t *tasks;

	if (!text || !slurm_conf.max_array_sz)
		return NULL;
	tasks = bit_alloc(slurm_conf.max_array_sz);
	while (*(text += strspn(text, ","))) {
		if (!mark_range(text, tasks)) {
			FREE_NULL_BITMAP(tasks);
			break;
		}
		text += strcspn(text, ",");
	}
	return tasks;
}

static void check_pairs(const lb_hints_t *hints, bitstr_t *tasks,
			char **message)
{
	uint32_t total = tasks ? (uint32_t) bit_set_count(tasks) : 0;
	uint32_t *indices, count = 0;
	lb_error_t err;

	if (!total || !(indices = calloc(total, sizeof(*indices))))
		return;
	for (uint32_t index = 0; count < total; index++)
		if (bit_test(tasks, index))
			indices[count++] = index;
	if (lb_hints_check_pairs(hints, indices, count, LB_MAX_HINT_PAIRS,
				 &err))
		warn(message, &err);
	free(indices);
}

/* select/adaptive reads no script: only the planner does, and only an array's.
 */
static void check_type(const job_desc_msg_t *job_desc, const lb_hints_t *hints,
		       char **message)
{
	lb_job_type_t in_comment;
	lb_error_t err;

	if (job_desc->array_inx || !lb_hints_type(hints) ||
	    lb_hints_comment_type(job_desc->comment, &in_comment, NULL) ||
	    in_comment)
		return;
	lb_fail(&err, "a type on an #LBHOA line has no effect on a job that is "
		      "not an array: give it in --comment");
	tell(message, "warning: ", &err);
}

int job_submit(job_desc_msg_t *job_desc, uint32_t submit_uid, char **err_msg)
{
	const char *script = job_desc->script;
	size_t script_len =
		script ? strnlen(script, LB_MAX_HINT_SCRIPT_BYTES) : 0;
	lb_error_t err;
	/* The script alone first: only it can get a job refused. */
	lb_hints_t *hints = lb_hints_parse(NULL, script, script_len, &err);

	(void) submit_uid;
	if (!hints) {
		tell(err_msg, "", &err);
		return EINVAL;
	}
	check_type(job_desc, hints, err_msg);
	if (job_desc->comment && strchr(job_desc->comment, ':')) {
		lb_hints_free(hints);
		hints = lb_hints_parse(job_desc->comment, script, script_len,
				       &err);
	}
	if (!hints) {
		warn(err_msg, &err);
	} else if (lb_hints_has_comm(hints)) {
		bitstr_t *tasks = read_array(job_desc->array_inx);

		check_pairs(hints, tasks, err_msg);
		FREE_NULL_BITMAP(tasks);
	}
	lb_hints_free(hints);
	return SLURM_SUCCESS;
}

int job_modify(job_desc_msg_t *job_desc, job_record_t *job,
	       uint32_t submit_uid LB_JOB_MODIFY_EXTRA_ARGS)
{
	char **message = LB_JOB_MODIFY_MESSAGE;
	lb_hints_t *hints;
	lb_error_t err;

	(void) submit_uid;
	if (!message || !job_desc->comment)
		return SLURM_SUCCESS;
	if (!(hints = lb_hints_parse(job_desc->comment, NULL, 0, &err)))
		warn(message, &err);
	else if (lb_hints_has_comm(hints) && job->array_recs)
		check_pairs(hints, job->array_recs->task_id_bitmap, message);
	lb_hints_free(hints);
	return SLURM_SUCCESS;
}
