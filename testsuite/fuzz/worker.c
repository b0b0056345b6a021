/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines from a job of `lbhoa calibrate`, with a stand-in for srun. */

#include "cli/calibrate/worker.h"

#include "cli/calibrate/session.h"
#include "cli/calibrate/srun.h"
#include "fuzz.h"

static char *unheard;

int __wrap_lb_srun_start(lb_srun_t *job, ...)
{
	job->to = fileno(fuzz_sink);
	return 0;
}

lb_srun_news_t __wrap_lb_srun_hear(lb_srun_t *job)
{
	if (!unheard)
		return LB_SRUN_ENDED;
	snprintf(job->line, sizeof(job->line), "%s", strsep(&unheard, "\n"));
	return LB_SRUN_LINE;
}

bool __wrap_lb_srun_finish(lb_srun_t *job, bool cancel)
{
	return job && !cancel;
}

void fuzz_worker(fuzz_input_t *input)
{
	static const lb_calibration_t options = {
		.program = "lbhoa", .trial_sec = 1, .repeats = 1};
	const lb_session_t session = {
		.part = LB_WORK_CPU, .nodes = "n1", .subject = "n1", .cpus = 2};
	FILE *messages = stderr;
	lb_survey_t survey = {0};
	lb_error_t err = {""};
	int rc;

	unheard = input->text;
	stderr = fuzz_sink;
	rc = lb_session_run(&session, &options, &survey, &err);
	stderr = messages;
	if (rc)
		fuzz_refused(&err);
	lb_survey_cut(&survey, 0);
}
