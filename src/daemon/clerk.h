/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Answers `lbhoa history`, which can take seconds, in threads of its own. */

#ifndef LBHOA_DAEMON_CLERK_H
#define LBHOA_DAEMON_CLERK_H

#include "daemon/credential.h"

/* Call it without the lock. Takes over the socket, or returns -1 with err. */
int lb_clerk_start(lb_daemon_t *daemon, int fd, const lb_signed_t *message,
		   lb_error_t *err);

#endif
