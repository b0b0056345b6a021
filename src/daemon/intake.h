/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides whether to believe a report. */

#ifndef LBHOA_DAEMON_INTAKE_H
#define LBHOA_DAEMON_INTAKE_H

#include "daemon/daemon.h"
#include "daemon/inbox.h"

/* Learns from it or refuses it, and counts it. Call it without the lock. */
void lb_intake(lb_daemon_t *daemon, const lb_datagram_t *datagram);

#endif
