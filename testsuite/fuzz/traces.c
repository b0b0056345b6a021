/* SPDX-License-Identifier: GPL-2.0-or-later */
/* sacct's output and SWF. */

#include "formats/trace/trace.h"
#include "fuzz.h"

static int check_run(const lb_run_t *run, void *count)
{
	assert(run->user && run->name && run->comment && run->admin_comment &&
	       run->nodes);
	assert(isfinite(run->submit_sec) && isfinite(run->start_sec) &&
	       isfinite(run->end_sec));
	assert(isfinite(run->elapsed_sec) && run->elapsed_sec >= 0);
	assert(run->outcome <= LB_RUN_INTERRUPTED);
	++*(uint64_t *) count;
	return 0;
}

/* The file, then the value of --fields. */
void fuzz_trace(fuzz_input_t *input)
{
	size_t len = input->second ? strlen(input->text) : input->len;
	lb_trace_options_t options = {strsep(&(char *){input->second}, "\n")};
	lb_trace_summary_t summary;
	lb_error_t err = {""};
	uint64_t count = 0;

	if (lb_trace_read(fuzz_file(input->data, len), &options, check_run,
			  &count, &summary, &err))
		fuzz_refused(&err);
	else
		assert(summary.runs == count);
}
