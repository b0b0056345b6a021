/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Asks munged who has signed a message. */

#ifndef LBHOA_DAEMON_CREDENTIAL_H
#define LBHOA_DAEMON_CREDENTIAL_H

#include "daemon/daemon.h"
#include "daemon/log.h"

typedef struct {
	uid_t uid;
	char *payload; /* to free(); never NULL, and followed by a NUL */
	size_t len;
} lb_signed_t;

/*
 * Call it without the lock. Returns LB_COUNT_ACCEPTED and fills message, or
 * the kind of refusal with err set.
 */
lb_count_t lb_credential_open(lb_daemon_t *daemon, const char *credential,
			      lb_signed_t *message, lb_error_t *err);

#endif
