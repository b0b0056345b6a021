/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The site's settings, and the rules that turn load into limits. */

#ifndef LBHOA_CORE_POLICY_RULES_H
#define LBHOA_CORE_POLICY_RULES_H

#include "core/hints/hints.h"

typedef enum {
	LB_HEURISTIC_NONE, /* for a job, stock's order; as a setting, adaptive
			    */
	LB_HEURISTIC_CPU,
	LB_HEURISTIC_PARALLEL,
	LB_HEURISTIC_MEM,
	LB_HEURISTIC_NET,
	LB_HEURISTIC_RANDOM,
	LB_HEURISTIC_LEAST_LOADED, /* for a job that load has held long enough
				    */
	LB_HEURISTIC_PACE,	   /* Weight, then speed alone: see pick.h */
	LB_HEURISTIC_COUNT
} lb_heuristic_t;

/* Shares, with 0 <= light < heavy < 1. */
typedef struct {
	double light, heavy;
} lb_thresholds_t;

typedef enum {
	LB_LIGHT,
	LB_MEDIUM,
	LB_HEAVY
} lb_class_t;

typedef struct {
	lb_heuristic_t forced;
	lb_thresholds_t cpu, net;
	uint32_t skip_above_jobs; /* UINT32_MAX for no limit */
	bool weight_first;
	bool prefer_faster;   /* for jobs with no type */
	double max_delay_sec; /* may be INFINITY */
} lb_policy_t;

#define LB_DEFAULT_POLICY                                                      \
	{                                                                      \
		.cpu = {0.10, 0.60}, .net = {0.15, 0.81},                      \
		.skip_above_jobs = UINT32_MAX, .prefer_faster = true,          \
		.max_delay_sec = 3600                                          \
	}

/* BioLab's adaptive choice, unless the site forces a heuristic. */
lb_heuristic_t lb_heuristic_for(const lb_policy_t *policy, lb_job_type_t type);

/* The CPU rule: how many of a node's CPUs Slurm may hold beside other load. */
uint32_t lb_allowed_cpus(const lb_thresholds_t *cpu, uint32_t cpus,
			 double busy);

/* The same as a share of any node's CPUs, before rounding down. */
double lb_allowed_share(const lb_thresholds_t *cpu, double busy);

/* The most load under which the CPU rule allows that many. */
double lb_bearable_busy(const lb_thresholds_t *cpu, uint32_t cpus,
			uint32_t wanted);

/* Light load is noise, and leaves equal nodes equal. */
double lb_effective_speed(const lb_thresholds_t *cpu, double speed,
			  double busy);

lb_class_t lb_classify(const lb_thresholds_t *thresholds, double share);

/* Each is one lower-case word; the heuristics' are those of the job types. */
const char *lb_class_name(lb_class_t load_class);
const char *lb_heuristic_name(lb_heuristic_t heuristic);

#endif
