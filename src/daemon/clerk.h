/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Answers each query that can be slow in a thread of its own. */

#ifndef LBHOA_DAEMON_CLERK_H
#define LBHOA_DAEMON_CLERK_H

#include "daemon/credential.h"

/* A kind of query, and how many of them may wait. */
typedef struct {
	/* The text, to free(); or NULL with err set. */
	char *(*answer)(lb_daemon_t *daemon, uid_t uid, const char *query,
			lb_error_t *err);
	unsigned most_cases, most_cases_of_user;
	size_t most_bytes;
} lb_office_t;

extern const lb_office_t lb_history_office;

/*
 * Call it without the lock. Takes over the socket and the payload, which
 * becomes NULL; or returns -1 with err set.
 */
int lb_clerk_start(lb_daemon_t *daemon, const lb_office_t *office, int fd,
		   lb_signed_t *message, lb_error_t *err);

#endif
