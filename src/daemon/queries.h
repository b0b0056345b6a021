/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Serves the lbhoa command's connections, in a thread of its own. */

#ifndef LBHOA_DAEMON_QUERIES_H
#define LBHOA_DAEMON_QUERIES_H

#include "daemon/daemon.h"
#include "daemon/listeners.h"

typedef struct lb_queries lb_queries_t;

/* The listeners must stay open until it is stopped. NULL with errno set. */
lb_queries_t *lb_queries_start(lb_daemon_t *daemon,
			       const lb_listeners_t *listeners);

/* Hangs up on every client. Accepts NULL. */
void lb_queries_stop(lb_queries_t *queries);

#endif
