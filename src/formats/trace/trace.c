/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/trace.h"

#include "formats/trace/readers.h"

static const struct {
	const char *name, *reason;
} skips[LB_SKIP_COUNT] = {
	[LB_SKIP_NOT_STARTED] = {"not_started", "never started"},
	[LB_SKIP_NOT_ENDED] = {"not_ended", "not yet ended"},
	[LB_SKIP_NO_RUN_TIME] = {"no_run_time", "with no run time"},
	[LB_SKIP_DAMAGED] = {"damaged", "damaged"},
	[LB_SKIP_PARTIAL] = {"partial", "part of a job that is listed whole"},
};

const char *lb_skip_name(lb_skip_t skip)
{
	return skips[skip].name;
}

const char *lb_skip_reason(lb_skip_t skip)
{
	return skips[skip].reason;
}

static int read_lines(lb_trace_lines_t *lines, const char *fields,
		      lb_sink_t *sink, lb_error_t *err)
{
	bool is_swf = lb_swf_detect(lines);

	sink->summary->format = is_swf ? "swf" : "sacct";
	if (is_swf ? lb_swf_read(lines, sink, err)
		   : lb_sacct_read(lines, fields, sink, err))
		return -1;
	if (lb_sink_is_hopeless(sink, true))
		return lb_fail(err, "most rows cannot be read%s; %s",
			       fields && !is_swf ? " with these --fields" : "",
			       sink->summary->first_damage.text);
	return 0;
}

int lb_trace_read(const char *path, const lb_trace_options_t *options,
		  lb_run_visitor_t visit, void *arg,
		  lb_trace_summary_t *summary, lb_error_t *err)
{
	lb_sink_t sink = {.visit = visit, .arg = arg, .summary = summary};
	lb_trace_lines_t lines;
	int rc;

	*summary = (lb_trace_summary_t){.format = "sacct"};
	/* For a visitor that stops and gives no cause. */
	lb_fail(err, "reading was stopped");
	rc = lb_trace_lines_open(&lines, path, err);
	if (!rc)
		rc = read_lines(&lines, options ? options->fields : NULL, &sink,
				err);
	lb_trace_lines_close(&lines);
	return rc;
}
