/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a trace from memory, and puts what it held into words. */

#ifndef LBHOA_TEST_TRACE_FIXTURE_H
#define LBHOA_TEST_TRACE_FIXTURE_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "expect.h"
#include "formats/trace/trace.h"
#include "suite.h"

/* 2024-01-01T00:00:00Z; the words count times from it. */
#define NEW_YEAR 1704067200

static struct {
	int rc;
	char words[4096];
	lb_trace_summary_t summary;
	lb_error_t err;
} trace;

#define say(...)                                                               \
	snprintf(strchr(trace.words, '\0'),                                    \
		 sizeof(trace.words) - strlen(trace.words), __VA_ARGS__)

static inline void say_known(const char *key, double value)
{
	if (!isnan(value))
		say(" %s=%.9g", key, value);
}

/* Also checks what run.h promises. */
static inline int describe(const lb_run_t *run, void *arg)
{
	static const char *const outcomes[] = {"ok", "failed", "cancelled",
					       "timeout", "interrupted"};

	(void) arg;
	if (!(run->elapsed_sec >= 0 && isfinite(run->end_sec) &&
	      run->submit_sec <= run->start_sec &&
	      run->start_sec + run->elapsed_sec <= run->end_sec))
		ck_abort_msg("job %lu has impossible times", run->id);
	say("%s%lu", *trace.words ? "; " : "", run->id);
	if (run->index != LB_NO_TASK)
		say("_%u", run->index);
	say(" %s/%s %s %.0f+%.0f", run->user, run->name, outcomes[run->outcome],
	    run->start_sec - NEW_YEAR, run->elapsed_sec);
	if (*run->comment)
		say(" '%s'", run->comment);
	if (*run->nodes)
		say(" on %s", run->nodes);
	if (run->submit_sec < run->start_sec)
		say_known("wait", run->start_sec - run->submit_sec);
	say_known("limit", run->limit_sec);
	say_known("cpus", run->cpus ? (double) run->cpus : NAN);
	say_known("mem", run->memory_mb);
	say_known("cpu", run->cpu_sec);
	say_known("peak", run->peak_mb);
	say_known("net", run->net_bytes);
	say_known("file", run->file_bytes);
	say_known("disk", run->disk_bytes);
	return 0;
}

static inline void read_with(const void *bytes, size_t len, const char *fields,
			     lb_run_visitor_t visit)
{
	int fd = memfd_create("trace", 0);
	char path[64];

	ck_assert(fd >= 0 && write(fd, bytes, len) == (ssize_t) len);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	setenv("TZ", "CET0CEST,M3.5.0,M10.5.0/3", 1);
	*trace.words = '\0';
	trace.rc = lb_trace_read(path, &(lb_trace_options_t){fields}, visit,
				 NULL, &trace.summary, &trace.err);
	close(fd);
	for (lb_skip_t skip = 0; skip < LB_SKIP_COUNT; skip++)
		if (trace.summary.skipped[skip])
			say(" [%lu %s]", trace.summary.skipped[skip],
			    lb_skip_name(skip));
}

static inline void expect_trace(const char *text, const char *fields,
				const char *wanted)
{
	read_with(text, strlen(text), fields, describe);
	expect(wanted, trace.rc, trace.words, &trace.err);
}

#endif
