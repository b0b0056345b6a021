/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The prober's line to lbhoad. Logs its troubles, and outlives them. */

#ifndef LBHOA_PROBE_LINK_H
#define LBHOA_PROBE_LINK_H

#include "agent/log.h"
#include "agent/options.h"
#include "catalogue/fields.h"

typedef struct {
	lb_options_t options;
	uid_t slurm_uid;
	lb_trouble_t trouble;
} lb_link_t;

/* Completes the options from slurm.conf. Returns 0, or -1 with err set. */
int lb_link_open(lb_link_t *link, lb_error_t *err);

/* These try each server in turn. The first: catalogue/desk.h, or NULL. */
json_object *lb_link_ask_due(lb_link_t *link);
bool lb_link_report(lb_link_t *link, json_object *results);

#endif
