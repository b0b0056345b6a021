/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/rest_fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/why/verdict.h"

#define SIGNAL_BASE 128

/* Lists of words, each between spaces. */
#define WAITING                                                                \
	" PENDING REQUEUED REQUEUE_FED REQUEUE_HOLD SPECIAL_EXIT "             \
	"RESV_DEL_HOLD "
#define ENDED                                                                  \
	" COMPLETED CANCELLED FAILED TIMEOUT NODE_FAIL PREEMPTED BOOT_FAIL "   \
	"DEADLINE OUT_OF_MEMORY REVOKED "
/* Flags that squeue does not show in place of the state. */
#define QUIET_FLAGS " LAUNCH_FAILED RECONFIG_FAIL POWER_UP_NODE UPDATE_DB "
#define INELIGIBLE " BeginTime Dependency DependencyNeverSatisfied "

static bool _among(const char *word, const char *words)
{
	char spaced[64];

	snprintf(spaced, sizeof(spaced), " %.60s ", word);
	return strstr(words, spaced);
}

static const char *_string(json_object *value)
{
	return json_object_is_type(value, json_type_string)
		       ? json_object_get_string(value)
		       : "";
}

const char *lb_rest_text(json_object *object, const char *key)
{
	return _string(json_object_object_get(object, key));
}

/* Plain, or as {"set", "number"}. */
static uint32_t _number(json_object *object, const char *key, uint32_t none)
{
	json_object *value = json_object_object_get(object, key);

	if (json_object_get_boolean(json_object_object_get(value, "set")))
		value = json_object_object_get(value, "number");
	return json_object_is_type(value, json_type_int)
		       ? (uint32_t) json_object_get_int64(value)
		       : none;
}

int lb_rest_error_number(json_object *error)
{
	int number = (int) _number(
		error, "error_number",
		_number(error, "error_code", _number(error, "errno", 0)));

	return number ? number : -1;
}

static double _time_sec(json_object *job, const char *key)
{
	uint32_t sec = _number(job, key, 0);

	return sec ? (double) sec : NAN;
}

/* A word, or a list of the state and its flags. */
static const char *_state(json_object *job)
{
	json_object *words = json_object_object_get(job, "job_state");

	if (!json_object_is_type(words, json_type_array))
		return _string(words);
	for (size_t w = json_object_array_length(words); w--;) {
		const char *word = _string(json_object_array_get_idx(words, w));

		if (!_among(word, QUIET_FLAGS))
			return word;
	}
	return "";
}

/* A status of wait(), or an object. */
static double _exit_code(json_object *job)
{
	json_object *parts = json_object_object_get(job, "exit_code");
	uint32_t status = _number(job, "exit_code", 0);
	uint32_t signal = _number(json_object_object_get(parts, "signal"), "id",
				  status & 0x7f);

	return signal ? (double) signal + SIGNAL_BASE
		      : _number(parts, "return_code", status >> 8 & 0xff);
}

static lb_record_t _record(json_object *job)
{
	const char *state = _state(job), *nodes = lb_rest_text(job, "nodes");
	const char *reason = lb_rest_text(job, "state_reason");
	const char *described = lb_rest_text(job, "state_description");
	bool pending = _among(state, WAITING), started = !pending && *nodes;
	bool ineligible =
		!_number(job, "priority", 1) || _among(reason, INELIGIBLE);
	uint32_t job_id = _number(job, "job_id", 0);

	if (!pending || !strcmp(reason, "None"))
		reason = "";
	else if (*described)
		reason = described;
	return (lb_record_t){
		.job_id = job_id,
		.name = lb_job_name(job_id, _number(job, "array_job_id", 0),
				    _number(job, "array_task_id", LB_NO_INDEX),
				    _number(job, "het_job_id", 0),
				    _number(job, "het_job_offset", 0)),
		.waiting_tasks = strdup(lb_rest_text(job, "array_task_string")),
		.job_name = strdup(lb_rest_text(job, "name")),
		.state = strdup(*state ? state : "UNKNOWN"),
		.nodes = strdup(started ? nodes : ""),
		.comment = strdup(lb_rest_text(job, "comment")),
		.system_comment = strdup(lb_rest_text(job, "system_comment")),
		.reason = strdup(reason),
		.expected_start = pending ? _number(job, "start_time", 0) : 0,
		.pending = pending,
		.started = started,
		.ineligible = ineligible};
}

/* Old APIs leave the default out, and new ones have two keys. */
static char *_output(json_object *job, const lb_record_t *record)
{
	const char *expanded = lb_rest_text(job, "stdout_expanded");
	const char *given =
		*expanded ? expanded : lb_rest_text(job, "standard_output");
	const char *folder = lb_rest_text(job, "current_working_directory");
	char *path;
	int len;

	if (*given || *record->waiting_tasks ||
	    !json_object_get_boolean(json_object_object_get(job, "batch_flag")))
		return strdup(given);
	if (record->name.task == LB_NO_INDEX)
		len = asprintf(&path, "%s/slurm-%u.out", folder,
			       record->job_id);
	else
		len = asprintf(&path, "%s/slurm-%u_%u.out", folder,
			       record->name.id, record->name.task);
	return len < 0 ? NULL : path;
}

int lb_rest_job_read(json_object *object, lb_rest_job_t *job)
{
	lb_record_t *record = &job->record;

	*job = (lb_rest_job_t){
		.record = _record(object),
		.uid = _number(object, "user_id", UINT32_MAX),
		.array_id = _number(object, "array_job_id", 0),
		.user = strdup(lb_rest_text(object, "user_name")),
		.partition = strdup(lb_rest_text(object, "partition")),
		.directory = strdup(
			lb_rest_text(object, "current_working_directory")),
		.submit_sec = _number(object, "submit_time", 0),
		.ended = _among(_state(object), ENDED)};
	if (!record->waiting_tasks || !record->job_name || !record->state ||
	    !record->nodes || !record->comment || !record->system_comment ||
	    !record->reason || !job->user || !job->partition ||
	    !job->directory || !(job->output = _output(object, record)))
		return -1;
	job->start_sec =
		record->started ? _time_sec(object, "start_time") : NAN;
	job->end_sec = job->ended ? _time_sec(object, "end_time") : NAN;
	job->exit_code =
		job->ended && record->started ? _exit_code(object) : NAN;
	return 0;
}

void lb_rest_job_clear(lb_rest_job_t *job)
{
	lb_record_clear(&job->record);
	free(job->user);
	free(job->partition);
	free(job->directory);
	free(job->output);
}

json_object *lb_rest_job_json(const lb_rest_job_t *job, bool adaptive)
{
	const lb_site_t site = {.adaptive = adaptive};
	json_object *object = lb_why_json(&site, &job->record);

	json_object_object_add(object, "why", lb_why_rows(&site, &job->record));
	lb_json_number(object, "array_id",
		       job->array_id ? (double) job->array_id : NAN);
	lb_json_text(object, "user", job->user);
	lb_json_flag(object, "ended", job->ended);
	lb_json_number(object, "exit_code", job->exit_code);
	lb_json_text(object, "partition", job->partition);
	lb_json_text(object, "comment", job->record.comment);
	lb_json_text(object, "directory", job->directory);
	lb_json_text(object, "output", job->output);
	lb_json_number(object, "submit", job->submit_sec);
	lb_json_number(object, "start", job->start_sec);
	lb_json_number(object, "end", job->end_sec);
	return object;
}
