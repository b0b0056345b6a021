/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the stored runs teach: of the nodes, and of each user's jobs. */

#ifndef LBHOA_HISTORY_STUDY_H
#define LBHOA_HISTORY_STUDY_H

#include "core/learn/forecast.h"
#include "core/learn/usage.h"
#include "core/learn/work.h"
#include "history/store.h"

/* Of one user, the latest that are learned from. */
#define LB_USER_RUNS 200000

/* The caller sets the first two, which must outlive each call. */
typedef struct {
	lb_store_t *store;
	const lb_machines_t *fleet;
	lb_paces_t paces;
	lb_typical_t typical;
} lb_study_t;

/*
 * Replaces the paces. users is all of lb_store_users(). runs gets those that
 * they rest on, and is the caller's to free.
 */
int lb_study_nodes(lb_study_t *study, const lb_vector_t *users, double now_sec,
		   lb_vector_t *runs, lb_error_t *err);

/* One user's jobs of one name. */
typedef struct {
	lb_past_t latest;
	uint32_t run_count;
	lb_habit_t habit;
	lb_job_type_t type;
	lb_work_t work; /* empty unless some were arrays */
} lb_topic_t;

typedef struct {
	lb_vector_t topics; /* of lb_topic_t, the latest first */
	lb_recent_t recent;
	size_t run_count;
} lb_dossier_t;

/* name may be NULL for all. Clear the dossier whatever the result. */
int lb_study_user(const lb_study_t *study, const lb_user_t *user,
		  const char *name, lb_dossier_t *dossier, lb_error_t *err);
void lb_dossier_clear(lb_dossier_t *dossier);

#endif
