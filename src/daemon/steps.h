/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running steps and their counters, from libslurm, as sstat gets them. */

#ifndef LBHOA_DAEMON_STEPS_H
#define LBHOA_DAEMON_STEPS_H

#include <stdbool.h>

#include "core/error.h"
#include "core/knowledge/usage.h"

typedef struct {
	uint32_t job_id, step_id, het_component;
	uint16_t protocol;
} lb_step_t;

typedef void (*lb_step_visitor_t)(const lb_step_t *step, const char *nodes,
				  void *arg);

/* After slurm_init(), before any thread starts. */
void lb_steps_init(void);

/*
 * Visits the steps that have run that long, those most worth asking first.
 * Returns how many slurmctld has in all, or -1 with err set.
 */
long lb_steps_list(double least_age_sec, lb_step_visitor_t visit, void *arg,
		   lb_error_t *err);

typedef enum {
	LB_STEP_ANSWERED,
	LB_STEP_GONE,
	LB_STEP_NO_ANSWER /* err is set */
} lb_step_answer_t;

/*
 * The step's part on one node; a dead one takes MessageTimeout. `linux_gather`
 * tells whether the cluster runs jobacct_gather/linux.
 */
lb_step_answer_t lb_step_ask(const lb_step_t *step, char *node,
			     bool linux_gather, lb_step_use_t *use,
			     lb_error_t *err);

#endif
