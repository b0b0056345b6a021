/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the lbhoa command is told: formats/daemon_query.h. */

#ifndef LBHOA_DAEMON_ANSWER_H
#define LBHOA_DAEMON_ANSWER_H

#include "daemon/daemon.h"

/*
 * Call both without the lock. The text is to free(). It is NULL without memory,
 * or if another thread has taken over the socket, which makes *fd -1.
 */
char *lb_answer(lb_daemon_t *daemon, const char *credential,
		const struct in6_addr *client, int *fd);

bool lb_nodes_are_private(lb_daemon_t *daemon);

#endif
