/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One probe, under a process of its own that stays root, keeps the time limit,
 * and kills all that the probe leaves behind, also if the prober dies.
 */

#ifndef LBHOA_PROBE_WARDEN_H
#define LBHOA_PROBE_WARDEN_H

#include <sys/types.h>

#include "catalogue/fields.h"

typedef struct {
	pid_t pid;
	int fd; /* readable when it has ended */
} lb_warden_t;

/* Printable ASCII; empty for success. */
typedef struct {
	char text[201];
} lb_cause_t;

/* order is from catalogue/desk.h. Returns 0, or -1 with errno set. */
int lb_warden_start(lb_warden_t *warden, json_object *order, uid_t slurm_uid,
		    double timeout_sec);

lb_cause_t lb_warden_finish(const lb_warden_t *warden);

#endif
