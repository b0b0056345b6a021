/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says in a job's SystemComment why it runs where it does, or waits. */

#ifndef LBHOA_SELECT_EXPLAIN_H
#define LBHOA_SELECT_EXPLAIN_H

#include "plugins/select/adaptive/delay.h"
#include "plugins/select/adaptive/request.h"
#include "plugins/select/adaptive/steer.h"

/* What one test came to. */
typedef struct {
	lb_typing_t typing;
	lb_view_t view;
	bool advice, topology;
	lb_choice_t choice;
	lb_hold_t hold; /* LB_HOLD_NONE, LB_HOLD_NOW or LB_HOLD_EXPIRED */
	lb_delay_t delay;
} lb_decision_t;

/* A test that succeeds is not yet a start: keep this until it is. */
void lb_explain_if_started(job_record_t *job, const lb_decision_t *decision);

/* Drop what was kept: a new test begins. */
void lb_explain_forget(void);

void lb_explain_start(job_record_t *job);

/* The job does not start now. */
void lb_explain_wait(job_record_t *job, const lb_decision_t *decision);

#endif
