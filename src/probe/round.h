/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The probes that wait or run. A slow one holds up no other. */

#ifndef LBHOA_PROBE_ROUND_H
#define LBHOA_PROBE_ROUND_H

#include "probe/warden.h"

#define LB_PROBES_AT_ONCE 8

/* Starts as all zero, but for the first two. */
typedef struct {
	uid_t slurm_uid;
	bool print; /* each result, as a line of JSON */
	double timeout_sec;
	json_object *waiting; /* orders, oldest first */
	struct {
		json_object *order; /* NULL in a free place */
		lb_warden_t warden;
	} running[LB_PROBES_AT_ONCE];
	json_object *results; /* NULL if there is none; the caller takes them */
} lb_round_t;

/* Takes what is due in lbhoad's answer, and drops what waits but is not. */
void lb_round_add(lb_round_t *round, json_object *answer);

/* Runs probes until that steady time, or until one has ended. */
void lb_round_work(lb_round_t *round, double until_sec);

bool lb_round_is_idle(const lb_round_t *round);

#endif
