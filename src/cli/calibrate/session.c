/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/session.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/calibrate/peer.h"
#include "cli/calibrate/srun.h"
#include "cli/calibrate/worker.h"
#include "cli/cli.h"
#include "cli/report.h"
#include "cli/slurm/lookup.h"
#include "system/clock.h"

#define FIRST_ASK_SEC 2
#define ASK_SEC 15
/* Longer than the workers wait for each other, so that they give the cause. */
#define SILENCE_SEC 60

typedef struct {
	const lb_session_t *session;
	const lb_calibration_t *options;
	lb_survey_t *survey;
	lb_srun_t job;
	unsigned tasks, ready, done;
	double start_sec, heard_sec, ask_sec;
	lb_job_wait_t wait; /* as last reported */
	lb_error_t *err;
} state_t;

/* Only now, since a node in a cloud gets its address as it wakes. */
static int introduce(const state_t *s)
{
	const char *const *pair = s->session->pair;
	char secret[LB_SECRET_BYTES + 1];
	lb_address_text_t first, second;

	if (lb_node_address(pair[0], &first, s->err) ||
	    lb_node_address(pair[1], &second, s->err) ||
	    lb_random_hex(secret, sizeof(secret), s->err))
		return -1;
	if (!strcmp(first.text, second.text))
		lb_cli_warn("%s: both have the address %s, so no network lies "
			    "between them",
			    s->session->nodes, first.text);
	dprintf(s->job.to, "%s %s %s %s\n", pair[0], first.text, second.text,
		secret);
	return 0;
}

static int on_ready(state_t *s, const char *protocol, const char *job,
		    const char *cpus)
{
	const lb_session_t *session = s->session;
	lb_short_text_t span =
		lb_span_text(ceil(lb_worker_sec(s->options, session->part)));

	if (strcmp(protocol, LB_WORKER_PROTOCOL) != 0)
		return lb_fail(s->err, "%s is another version of lbhoa there",
			       s->options->program);
	if (++s->ready != s->tasks)
		return 0;
	if (session->pair[0]) {
		lb_cli_warn("%s: job %s times messages, for about %s",
			    session->nodes, job, span.text);
		return introduce(s);
	}
	if (!strcmp(cpus, "1"))
		lb_cli_warn(
			"%s: job %s steps the load on its one CPU, of which "
			"there is no half for CpuHeavy",
			session->nodes, job);
	else
		lb_cli_warn(
			"%s: job %s steps the load on %s CPUs, for about %s",
			session->nodes, job, cpus, span.text);
	return 0;
}

static int on_figure(const state_t *s, char words[][32])
{
	lb_series_kind_t kind = lb_series_kind(words[1]);
	double x = strtod(words[3], NULL), y = strtod(words[4], NULL);
	lb_series_t *series;

	if (kind == LB_SERIES_KINDS)
		return lb_fail(s->err, "the job printed \"%s\"", s->job.line);
	if (!(series = lb_survey_series(s->survey, kind, words[2],
					s->session->subject, s->err)))
		return -1;
	if (!strcmp(words[0], "point"))
		return lb_series_add(series, x, y, s->err);
	series->taken_percent = x;
	return 0;
}

static int on_line(state_t *s)
{
	char words[5][32] = {""};
	int count = sscanf(s->job.line, "%31s %31s %31s %31s %31s", words[0],
			   words[1], words[2], words[3], words[4]);

	s->heard_sec = lb_now_sec();
	if (count == 4 && !strcmp(words[0], "ready"))
		return on_ready(s, words[1], words[2], words[3]);
	if (count == 5 &&
	    (!strcmp(words[0], "point") || !strcmp(words[0], "taken")))
		return on_figure(s, words);
	if (count == 2 && !strcmp(words[0], "port"))
		dprintf(s->job.to, "%s\n", words[1]);
	else if (count == 1 && !strcmp(words[0], "done"))
		s->done++;
	else if (count > 0) /* from a site's prolog, say */
		lb_cli_warn("%s: %s", s->session->nodes, s->job.line);
	return 0;
}

static int watch_start(state_t *s)
{
	double now_sec = lb_now_sec(), wait_sec = s->options->wait_sec;
	bool late = now_sec - s->start_sec >= wait_sec;
	lb_job_wait_t wait;

	if (!late && now_sec < s->ask_sec)
		return 0;
	s->ask_sec = now_sec + ASK_SEC;
	lb_named_job_wait(s->job.name, &wait);
	if (late)
		return lb_fail(s->err,
			       "gave up after %g s, as %s%s%s; see --wait",
			       wait_sec, wait.state, *wait.note ? ": " : "",
			       wait.note);
	if (strcmp(wait.state, s->wait.state) != 0)
		lb_cli_warn(
			"%s: waiting up to %s, as %s%s%s", s->session->nodes,
			lb_span_text(s->start_sec + wait_sec - now_sec).text,
			wait.state, *wait.note ? ": " : "", wait.note);
	s->wait = wait;
	return 0;
}

static int on_quiet(state_t *s)
{
	double limit_sec = SILENCE_SEC + 5 * s->options->trial_sec;

	if (s->ready < s->tasks)
		return watch_start(s);
	if (lb_now_sec() - s->heard_sec < limit_sec)
		return 0;
	return lb_fail(s->err,
		       "the job has been silent for %.0f s, as if suspended or "
		       "on a node that is down",
		       limit_sec);
}

static int follow(state_t *s)
{
	for (;;) {
		lb_srun_news_t news = lb_srun_hear(&s->job);

		if (news == LB_SRUN_ENDED)
			return 0;
		if (news == LB_SRUN_INTERRUPTED)
			return lb_fail(s->err, "interrupted");
		if (news == LB_SRUN_LINE ? on_line(s) : on_quiet(s))
			return -1;
	}
}

int lb_session_run(const lb_session_t *session, const lb_calibration_t *options,
		   lb_survey_t *survey, lb_error_t *err)
{
	state_t s = {session,
		     options,
		     survey,
		     .tasks = session->pair[0] ? 2 : 1,
		     .start_sec = lb_now_sec(),
		     .ask_sec = lb_now_sec() + FIRST_ASK_SEC,
		     .err = err};
	int rc;

	if (lb_srun_start(&s.job, options, session->nodes, s.tasks,
			  session->cpus, session->part, err))
		return -1;
	rc = follow(&s);
	lb_srun_finish(&s.job, rc != 0);
	if (rc || s.done == s.tasks)
		return rc;
	if (s.ready < s.tasks)
		return lb_fail(
			err,
			"the job did not start. It needs %s on the node, "
			"or --program; outside the default partition, "
			"add -- --partition=NAME",
			options->program);
	return lb_fail(err, "the job ended before it had finished");
}
