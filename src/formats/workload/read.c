/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells a workload's format, and gives its jobs their hints. */

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/text.h"
#include "formats/trace/lines.h"
#include "formats/workload/draw.h"
#include "formats/workload/readers.h"

typedef enum {
	TRACE,
	WORKFLOW,
	STREAM
} kind_t;

/* A pipe cannot be read twice, so it is taken for a trace. */
static kind_t kind_of(const char *path)
{
	kind_t kind = TRACE;
	lb_trace_lines_t lines;
	struct stat status;
	lb_error_t err;

	if (!strcmp(path, "-") || stat(path, &status) ||
	    !S_ISREG(status.st_mode))
		return TRACE;
	if (lb_path_has_extension(path, "json"))
		return WORKFLOW;
	if (lb_path_has_extension(path, "jobs"))
		return STREAM;
	if (!lb_trace_lines_open(&lines, path, &err))
		for (size_t n = 0; n < lines.head_count && kind == TRACE; n++) {
			if (!n && *lb_text_start(lines.head[n]) == '{')
				kind = WORKFLOW;
			else if (lb_is_stream_line(lines.head[n]))
				kind = STREAM;
		}
	lb_trace_lines_close(&lines);
	return kind;
}

static void give_hints(lb_workload_t *workload, bool from_stream, bool none)
{
	const lb_run_settings_t *settings = &workload->settings;
	uint64_t random = lb_draw_seed(lb_setting(settings, LB_SET_SEED), 0);
	double error = lb_setting(settings, LB_SET_ERROR);

	for (size_t j = 0; j < workload->jobs.count; j++) {
		lb_workload_job_t *job = lb_workload_job(workload, j);

		if (!from_stream && settings->given[LB_SET_ERROR])
			job->tells_work = job->is_array;
		if (none) {
			job->tells_work = job->tells_pairs = false;
			job->type = LB_TYPE_NONE;
		}
		if (!job->tells_work || !settings->given[LB_SET_ERROR])
			continue;
		for (uint32_t t = 0; t < job->task_count; t++) {
			lb_workload_task_t *task =
				lb_workload_task(workload, job->first_task + t);

			task->hint = task->work_sec *
				     exp(error * lb_draw_normal(&random));
		}
	}
}

int lb_workload_read(lb_workload_t *workload, const char *path,
		     const lb_workload_options_t *options, lb_fleet_t *fleet,
		     lb_error_t *err)
{
	kind_t kind = kind_of(path);
	lb_error_t cause;

	workload->settings = options->settings;
	workload->origin_sec = LB_FIRST_MONDAY_SEC;
	if (kind == STREAM && lb_read_stream(workload, path, fleet, err))
		return -1;
	if ((kind == WORKFLOW && lb_read_wfcommons(workload, path, &cause)) ||
	    (kind == TRACE &&
	     lb_read_runs(workload, path, options->fields, fleet, &cause)))
		return lb_fail(err, "%s: %s",
			       strcmp(path, "-") ? path : "standard input",
			       cause.text);
	give_hints(workload, kind == STREAM, options->no_hints);
	return 0;
}
