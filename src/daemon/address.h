/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hosts' addresses, with IPv4 ones mapped into IPv6. */

#ifndef LBHOA_DAEMON_ADDRESS_H
#define LBHOA_DAEMON_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>

#define LB_MAX_ADDRESSES 16

typedef union {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
} lb_endpoint_t;

typedef struct {
	struct in6_addr of[LB_MAX_ADDRESSES];
	unsigned count;
} lb_addresses_t;

typedef struct {
	char text[INET6_ADDRSTRLEN];
} lb_address_text_t;

struct in6_addr lb_address_of(const struct sockaddr *endpoint);
lb_endpoint_t lb_endpoint(const struct in6_addr *address, uint16_t port);
lb_address_text_t lb_address_text(const struct in6_addr *address);
bool lb_addresses_have(const lb_addresses_t *set,
		       const struct in6_addr *address);

/* Adds a host's addresses. flags and the result are getaddrinfo()'s. */
int lb_addresses_add(lb_addresses_t *set, const char *host, int flags);

#endif
