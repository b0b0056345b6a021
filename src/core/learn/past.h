/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ended jobs and their nodes, reduced to what learning needs. */

#ifndef LBHOA_CORE_LEARN_PAST_H
#define LBHOA_CORE_LEARN_PAST_H

#include "core/hints/hints.h"
#include "core/run.h"

/* No more of a job's name counts. */
#define LB_NAME_BYTES 200

typedef struct {
	uint64_t user, name, app; /* lb_key() and lb_app_key() */
	uint64_t id;
	uint32_t index;
	uint32_t node; /* the first; LB_NO_NODE if it is not in the fleet */
	uint32_t cpus, node_count;
	double submit_sec, end_sec;
	float elapsed_sec, limit_sec, memory_mb;
	float cpu_sec, peak_mb, traffic_bytes;
	float base_speed; /* lb_machine_t.speed when it ended, or NAN */
	lb_outcome_t outcome;
	bool disturbed; /* its node had other load */
	bool resumed;	/* an earlier attempt may have done part of the work */
	bool by_work;
} lb_past_t;

/* A node as it is known without the history. Unknown sizes are 0. */
typedef struct {
	double speed;
	bool speed_given; /* by the admin */
	uint32_t cpus;
	double memory_mb, bandwidth_bps;
} lb_machine_t;

/* Published files hold these, so they may not change. NULL counts as empty. */
uint64_t lb_key(const char *text);

/* An application is shared by name, or else is one user's job name. */
uint64_t lb_app_key(const char *app, uint32_t uid, uint64_t name);

/* Whether its run time is its work divided by one node's speed. */
bool lb_is_clean(const lb_past_t *run);

/* Later than the true one by any suspensions. */
static inline double lb_start_sec(const lb_past_t *run)
{
	return run->end_sec - run->elapsed_sec;
}

/* Accounting counts whole seconds: the likely time, and its log's variance. */
double lb_run_sec(const lb_past_t *run);
double lb_rounding_variance(double run_sec);

#endif
