/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The gate offers an array the nodes that its plan wants, and picks the task.
 */

#ifndef LBHOA_SELECT_GATE_H
#define LBHOA_SELECT_GATE_H

#include "plugins/select/adaptive/cons_tres.h"

/* Answers a RUN_NOW or WILL_RUN test for any job. */
int lb_gate_test(const lb_test_t *test);

/* For a RUN_NOW test that has since succeeded on other nodes. */
void lb_gate_choose_task_again(const lb_test_t *test);

/*
 * Comes first, and takes the nodes that are kept for other jobs out of the
 * offer. Returns false if the job must wait for them.
 */
bool lb_gate_withhold(const lb_test_t *test);

#endif
