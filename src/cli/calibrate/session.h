/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command's side of one job: see worker.h. */

#ifndef LBHOA_CLI_CALIBRATE_SESSION_H
#define LBHOA_CLI_CALIBRATE_SESSION_H

#include "cli/calibrate/options.h"

typedef struct {
	const char *part;
	const char *nodes;   /* where it runs */
	const char *subject; /* whom its curves describe */
	unsigned cpus;	     /* for each worker */
	const char *pair[2]; /* NULL for a job on one node */
} lb_session_t;

/* However it ends, the job is gone. On failure some curves may be partial. */
int lb_session_run(const lb_session_t *session, const lb_calibration_t *options,
		   lb_survey_t *survey, lb_error_t *err);

#endif
