/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Datagrams that wait for munged. By default the kernel keeps only some
 * hundred, and all agents of a cluster may speak at once.
 */

#ifndef LBHOA_DAEMON_INBOX_H
#define LBHOA_DAEMON_INBOX_H

#include <stddef.h>

#include "daemon/address.h"
#include "formats/agent_report.h"

#define LB_INBOX_SLOTS 8192

typedef struct {
	char text[LB_MAX_DATAGRAM_BYTES + 1];
	struct in6_addr sender;
	double arrived_sec; /* since the epoch */
} lb_datagram_t;

/* Starts as all zero. */
typedef struct {
	size_t first, count;
	lb_datagram_t slots[LB_INBOX_SLOTS];
} lb_inbox_t;

/* Takes what a socket holds. *drops follows the kernel's count for it. */
void lb_inbox_fill(lb_inbox_t *inbox, int fd, uint32_t *drops);

/* The oldest, valid until the next filling; NULL if there is none. */
const lb_datagram_t *lb_inbox_take(lb_inbox_t *inbox);

#endif
