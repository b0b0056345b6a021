/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job's comments say that matters to learning. Any may be NULL. */

#ifndef LBHOA_CORE_LEARN_REMARKS_H
#define LBHOA_CORE_LEARN_REMARKS_H

#include "core/run.h"

#include <stdbool.h>

/* In the planner's note on a task whose work chose its node. */
#define LB_BY_WORK "by work"

typedef struct {
	char text[65]; /* in lower case; empty for none */
} lb_app_name_t;

/* Without its version. */
lb_app_name_t lb_comment_app(const char *comment);

typedef struct {
	char text[2 * sizeof(lb_app_name_t)]; /* the same, or NAME/VERSION */
} lb_app_hint_t;

lb_app_hint_t lb_comment_app_hint(const char *comment);

/* Whether a plan did, or may have, put it on its node for its size. */
bool lb_placed_by_work(const lb_run_t *run);

#endif
