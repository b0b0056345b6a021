/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the catalogue's nodes those of the cluster. */

#ifndef LBHOA_CATALOGUE_HEALTH_H
#define LBHOA_CATALOGUE_HEALTH_H

#include "catalogue/desk.h"

typedef struct {
	lb_word_t name;
	double heard_sec; /* when its prober last asked; 0 if it has not */
} lb_heard_t;

/* How long a prober may say nothing. */
static inline double lb_silence_sec(const lb_probe_rules_t *rules)
{
	return 3 * rules->period_sec + 5;
}

/*
 * nodes are all that the cluster has, in strcmp() order. With patient, none is
 * newly taken for silent. Returns 0, or -1 with err set.
 */
int lb_health_follow(const lb_desk_t *desk, const lb_heard_t *nodes,
		     size_t count, bool patient, lb_error_t *err);

#endif
