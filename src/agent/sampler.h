/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One reading of everything but core speed. */

#ifndef LBHOA_AGENT_SAMPLER_H
#define LBHOA_AGENT_SAMPLER_H

#include "core/knowledge/measures.h"

typedef enum {
	LB_SPLIT_CGROUP,
	LB_SPLIT_PROCESSES,
	LB_SPLIT_ASSUMED, /* in doubt, so all is put down to the jobs */
} lb_split_t;

typedef struct {
	double values[LB_MEASURE_COUNT]; /* NAN if not known */
	double capacity_cpus;
	double quota_cpus; /* INFINITY if none */
	lb_split_t split;
	const char *interface; /* the sampler's; empty if none */
} lb_sample_t;

typedef struct lb_sampler lb_sampler_t;

/* interface may be NULL, and is not copied. Returns NULL with errno set. */
lb_sampler_t *lb_sampler_create(const char *root, const char *interface);
void lb_sampler_destroy(lb_sampler_t *sampler);

/*
 * Rates are since the last call. own_sec is the agent's CPU time so far, which
 * is not load.
 */
void lb_sampler_take(lb_sampler_t *sampler, double now_sec, double own_sec,
		     lb_sample_t *sample);

#endif
