/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run as the history keeps it. */

#ifndef LBHOA_HISTORY_ENTRY_H
#define LBHOA_HISTORY_ENTRY_H

#include <sys/types.h>

#include "core/learn/past.h"
#include "core/learn/remarks.h"

#define LB_NO_UID ((uid_t) -1)
/* No more of a user's or a node's name counts. */
#define LB_WORD_BYTES 100

typedef struct {
	char text[LB_WORD_BYTES + 1];
} lb_word_t;

/* It owns all that it holds. */
typedef struct {
	lb_run_t run; /* its figures; the texts are NULL */
	lb_word_t user;
	uid_t uid;	/* LB_NO_UID to look the user up on this host */
	lb_word_t node; /* the first, or empty */
	char name[LB_NAME_BYTES + 1];
	lb_app_name_t app;
	double base_speed; /* of that node at the time, or NAN */
	bool disturbed, by_work;
	bool is_stub; /* accounting has its end, but not yet whose it is */
} lb_entry_t;

lb_entry_t lb_entry_of(const lb_run_t *run);

/* The uid of a name or of a number, or LB_NO_UID. Both may wait for LDAP. */
uid_t lb_uid_of(const char *user);
/* Empty if this host has no such user. */
lb_word_t lb_user_of(uid_t uid);

#endif
