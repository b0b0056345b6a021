/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/policy/rules.h"

#include <math.h>

/* A load of exactly 10% or 60% must not be lost to rounding. */
#define EPSILON 1e-9
/* Even on a saturated node a job gets some turns. */
#define LEAST_SPEED_SHARE 0.05

lb_heuristic_t lb_heuristic_for(const lb_policy_t *policy, lb_job_type_t type)
{
	static const lb_heuristic_t by_type[] = {
		[LB_TYPE_NONE] = LB_HEURISTIC_NONE,
		[LB_TYPE_CPU] = LB_HEURISTIC_CPU,
		[LB_TYPE_PARALLEL] = LB_HEURISTIC_PARALLEL,
		[LB_TYPE_MEM] = LB_HEURISTIC_MEM,
		[LB_TYPE_NET] = LB_HEURISTIC_NET};

	return policy->forced ? policy->forced : by_type[type];
}

/*
 * All CPUs up to the light threshold, half at the heavy one, none at 100%, and
 * straight lines between. With the paper's 10% and 60% that is
 * floor(min(N, N x (1.10 - u), 1.25 x N x (1 - u))).
 */
double lb_allowed_share(const lb_thresholds_t *cpu, double busy)
{
	double share;

	busy -= EPSILON;
	if (busy <= cpu->light)
		return 1;
	if (busy <= cpu->heavy)
		share = 1 - (busy - cpu->light) / (cpu->heavy - cpu->light) / 2;
	else
		share = (1 - busy) / (1 - cpu->heavy) / 2;
	return share > 0 ? share : 0;
}

uint32_t lb_allowed_cpus(const lb_thresholds_t *cpu, uint32_t cpus, double busy)
{
	return (uint32_t) (cpus * lb_allowed_share(cpu, busy));
}

double lb_bearable_busy(const lb_thresholds_t *cpu, uint32_t cpus,
			uint32_t wanted)
{
	double share = fmin((double) wanted / cpus, 1);

	if (share >= 0.5)
		return cpu->light +
		       2 * (1 - share) * (cpu->heavy - cpu->light) +
		       EPSILON / 2;
	return 1 - 2 * share * (1 - cpu->heavy) + EPSILON / 2;
}

double lb_effective_speed(const lb_thresholds_t *cpu, double speed, double busy)
{
	if (lb_classify(cpu, busy) == LB_LIGHT)
		return speed;
	return speed *
	       (1 - busy > LEAST_SPEED_SHARE ? 1 - busy : LEAST_SPEED_SHARE);
}

lb_class_t lb_classify(const lb_thresholds_t *thresholds, double share)
{
	if (share <= thresholds->light + EPSILON)
		return LB_LIGHT;
	return share <= thresholds->heavy + EPSILON ? LB_MEDIUM : LB_HEAVY;
}

const char *lb_class_name(lb_class_t load_class)
{
	static const char *const names[] = {"light", "medium", "heavy"};

	return names[load_class];
}

const char *lb_heuristic_name(lb_heuristic_t heuristic)
{
	static const char *const names[LB_HEURISTIC_COUNT] = {
		"none", "cpu",	  "parallel", "mem",
		"net",	"random", "idlest",   "pace"};

	return names[heuristic];
}
