/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides whether to believe a report. */

#ifndef LBHOA_DAEMON_INTAKE_H
#define LBHOA_DAEMON_INTAKE_H

#include "daemon/daemon.h"
#include "daemon/inbox.h"
#include "daemon/log.h"

/* Learns from it or refuses it, and counts it. Call it without the lock. */
void lb_intake(lb_daemon_t *daemon, const lb_datagram_t *datagram);

/* With the lock held. LB_COUNT_ACCEPTED for an address of that node. */
lb_count_t lb_check_sender(lb_daemon_t *daemon, lb_member_t *member,
			   const struct in6_addr *sender, lb_error_t *err);

#endif
