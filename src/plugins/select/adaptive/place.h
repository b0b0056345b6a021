/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Places a job by its type, within what the nodes' load allows. */

#ifndef LBHOA_SELECT_PLACE_H
#define LBHOA_SELECT_PLACE_H

#include "plugins/select/adaptive/cap.h"

/* What the planner adds, for a task of an array. */
typedef struct {
	lb_job_type_t script_type;
	bool fastest_first; /* if it has no type */
	bool no_delay;	    /* it waits for its plan, not for load to fall */
} lb_guidance_t;

/* Answers a RUN_NOW or WILL_RUN test. */
int lb_place(const lb_test_t *test, lb_guidance_t guidance);

/* Whether, with no guidance, that answer is stock's own. */
bool lb_leaves_to_stock(const lb_test_t *test);

/* Report a misspelt type at submission. */
void lb_place_check_type(job_record_t *job);

/* The caps for a job whose nodes a plan has chosen. */
lb_view_t lb_planned_view(const lb_test_t *test);

/* Whether stock would start the job on the offer without preempting. */
bool lb_fits_as_it_is(const lb_test_t *test);

#endif
