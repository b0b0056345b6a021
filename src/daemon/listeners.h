/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sockets: UDP for reports and TCP for the command, on each address. */

#ifndef LBHOA_DAEMON_LISTENERS_H
#define LBHOA_DAEMON_LISTENERS_H

#include "core/error.h"
#include "daemon/address.h"

/* None of them blocks. */
typedef struct {
	int udp[LB_MAX_ADDRESSES], tcp[LB_MAX_ADDRESSES];
	uint32_t drops[LB_MAX_ADDRESSES];
	lb_addresses_t addresses;
	uint16_t port;
} lb_listeners_t;

/*
 * On those of the addresses that are this host's, of which there must be one.
 * Returns 0, or -1 with err set and nothing open.
 */
int lb_listeners_open(lb_listeners_t *listeners, const lb_addresses_t *offered,
		      uint16_t port, lb_error_t *err);
void lb_listeners_close(lb_listeners_t *listeners);

/* One SOCK_STREAM or SOCK_DGRAM socket; or -1 with errno set. */
int lb_listener_open(const lb_endpoint_t *endpoint, int type);

#endif
