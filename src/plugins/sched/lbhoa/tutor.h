/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Gives arrays what lbhoad has learned from their earlier runs. These read
 * files, so the caller holds no lock.
 */

#ifndef LBHOA_SCHED_TUTOR_H
#define LBHOA_SCHED_TUTOR_H

#include "controller/follow.h"
#include "plugins/sched/lbhoa/snapshot.h"

/* All zero to begin with. */
typedef struct {
	lb_follower_t apps_file, user_file;
	lb_learned_t apps;
	lb_learned_t user; /* the last one asked for */
	uint32_t uid;
} lb_tutor_t;

/* What one array has been given. All zero to begin with. */
typedef struct {
	lb_follower_t user_file;
	double due_sec; /* when to look at that file again */
	bool taught;	/* its work is that of its earlier runs */
	bool uneven;	/* and is worth a plan on equal nodes */
} lb_lesson_t;

/* Once in each round. */
void lb_tutor_update(lb_tutor_t *tutor, const lb_snapshot_t *snapshot);

/*
 * Sets the lesson, and the work of array unless that is NULL. The first call
 * counts; later ones follow the history until a task has started.
 */
void lb_tutor_teach(lb_tutor_t *tutor, const lb_snapshot_t *snapshot,
		    const lb_seen_array_t *seen, lb_lesson_t *lesson,
		    lb_array_t *array);

/* Takes learned work away, for good. array may be NULL. */
void lb_lesson_revoke(lb_lesson_t *lesson, lb_array_t *array);

/* How much faster an application is on the node than the node's speed says. */
double lb_tutor_factor(const lb_tutor_t *tutor, const lb_snapshot_t *snapshot,
		       uint64_t app, uint32_t node);

/* What is known of that user, until the next call. */
const lb_learned_t *lb_tutor_user(lb_tutor_t *tutor, const char *state_dir,
				  uint32_t uid);

void lb_tutor_clear(lb_tutor_t *tutor);

#endif
