/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the lbhoa command is told: formats/daemon_query.h. */

#ifndef LBHOA_DAEMON_ANSWER_H
#define LBHOA_DAEMON_ANSWER_H

#include "daemon/daemon.h"

/* Call it without the lock. The text is to free(); NULL without memory. */
char *lb_answer(lb_daemon_t *daemon, const char *credential,
		const struct in6_addr *client);

#endif
