/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps a job's nodes within Slurm's limits, if stock's would be. */

#ifndef LBHOA_SELECT_LIMITED_H
#define LBHOA_SELECT_LIMITED_H

#include "plugins/select/adaptive/cons_tres.h"

/* Answers a RUN_NOW or WILL_RUN test. */
int lb_limited_test(const lb_test_t *test);

/* After a RUN_NOW test that has succeeded. */
bool lb_choice_within_limits(const lb_test_t *test);

#endif
