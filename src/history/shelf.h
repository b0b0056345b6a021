/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The folder of files that the plugins read: formats/learned.h. */

#ifndef LBHOA_HISTORY_SHELF_H
#define LBHOA_HISTORY_SHELF_H

#include "formats/learned.h"
#include "history/store.h"

typedef struct {
	char dir[PATH_MAX + sizeof(LB_LEARNED_DIR)];
} lb_shelf_t;

lb_shelf_t lb_shelf_in(const char *state_dir);

/* For a shared file. It moves once an hour, which renews the file. */
double lb_shelf_until_sec(double now_sec);

/* Writes the file unless it is up to date. NULL removes it. */
int lb_shelf_put(const lb_shelf_t *shelf, const char *file,
		 const lb_learned_t *learned, lb_error_t *err);

/* Removes the file of each user but these, which it sorts. */
void lb_shelf_keep_users(const lb_shelf_t *shelf, uid_t *uids, size_t count);

/* light is the share of the CPUs up to which load does not count. */
int lb_shelf_put_weeks(const lb_shelf_t *shelf, const lb_named_diary_t *diaries,
		       size_t count, double light, double now_sec,
		       lb_error_t *err);

#endif
