/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/past.h"

#include <math.h>

#define FNV_BASIS 14695981039346656037ULL
#define FNV_PRIME 1099511628211ULL
/* What is left of a job that starts and ends in one second. */
#define LEAST_RUN_SEC 0.3

uint64_t lb_key(const char *text)
{
	uint64_t key = FNV_BASIS;

	for (size_t i = 0; text && i < LB_NAME_BYTES && text[i]; i++)
		key = (key ^ (unsigned char) text[i]) * FNV_PRIME;
	return key;
}

uint64_t lb_app_key(const char *app, uint32_t uid, uint64_t name)
{
	return app && *app ? lb_key(app) : (name ^ (uid + 1ULL)) * FNV_PRIME;
}

bool lb_is_clean(const lb_past_t *run)
{
	return run->outcome == LB_RUN_COMPLETED && run->node_count <= 1 &&
	       run->node != LB_NO_NODE && !run->disturbed && !run->resumed;
}

double lb_run_sec(const lb_past_t *run)
{
	return fmax(run->elapsed_sec, LEAST_RUN_SEC);
}

/* The start and the end are each cut off, with a variance of 1/12 s^2. */
double lb_rounding_variance(double run_sec)
{
	return 1 / (6 * run_sec * run_sec);
}
