/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the plugins' files in step with the store, learning only what is new.
 */

#ifndef LBHOA_HISTORY_TEACHER_H
#define LBHOA_HISTORY_TEACHER_H

#include "history/shelf.h"

typedef struct lb_teacher lb_teacher_t;

typedef struct {
	lb_store_t *store;
	const lb_machines_t *fleet;
	lb_shelf_t shelf;
	unsigned learn; /* LB_LEARN_WORK and so on */
	double now_sec;
	/* Told when a node's flag comes or goes. */
	void (*flagged)(const char *node, const lb_pace_t *pace);
} lb_lesson_t;

/* NULL without memory. */
lb_teacher_t *lb_teacher_new(void);
void lb_teacher_free(lb_teacher_t *teacher);

/* Has everything learned again. */
void lb_teacher_start_over(lb_teacher_t *teacher);

/*
 * Works for a second or two at most, on users with new runs first. Returns 1 if
 * more is left, 0 if not, or -1 with err set.
 */
int lb_teacher_work(lb_teacher_t *teacher, const lb_lesson_t *lesson,
		    lb_error_t *err);

#endif
