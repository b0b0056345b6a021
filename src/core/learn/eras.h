/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cuts each node's past into eras, in each of which it had one speed. */

#ifndef LBHOA_CORE_LEARN_ERAS_H
#define LBHOA_CORE_LEARN_ERAS_H

#include "core/learn/trials.h"

/* A base speed that moves further is another one. */
#define LB_BASE_CHANGE 1.25

typedef struct {
	uint32_t node;
	uint32_t first, end; /* in by_time */
	double base_speed;
	double from_sec, to_sec; /* its first start and its last end */
} lb_era_t;

typedef struct {
	lb_era_t *items;  /* by node, then by time; none is empty */
	lb_unit_t *units; /* one for each */
	uint32_t count;
	uint32_t *by_time; /* the trials in the same order */
} lb_eras_t;

/*
 * Fits the eras' speeds, and sets each trial's era and unit. Returns 0, or -1
 * without memory. Clear it either way.
 */
int lb_eras_find(lb_eras_t *eras, lb_trials_t *trials,
		 const lb_machine_t *machines);
void lb_eras_clear(lb_eras_t *eras);

/* Whether two base speeds are the same. */
bool lb_same_base(double a, double b);

#endif
