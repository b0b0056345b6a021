/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the problem of `lbhoa plan` from its files and options. */

#ifndef LBHOA_CLI_PLAN_LOAD_H
#define LBHOA_CLI_PLAN_LOAD_H

#include "cli/plan/request.h"
#include "formats/instance/instance.h"

/* Returns an exit status, having said what is wrong. */
int lb_plan_load(const lb_plan_request_t *request, lb_instance_t *instance);

/* The input that a message about the whole problem names. */
const char *lb_plan_input_name(const lb_plan_request_t *request);

#endif
