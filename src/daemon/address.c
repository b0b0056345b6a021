/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stddef.h>

struct in6_addr lb_address_of(const struct sockaddr *endpoint)
{
	struct in6_addr address = {0};

	if (endpoint->sa_family == AF_INET6)
		return ((const struct sockaddr_in6 *) endpoint)->sin6_addr;
	address.s6_addr32[2] = htonl(0xffff);
	address.s6_addr32[3] =
		((const struct sockaddr_in *) endpoint)->sin_addr.s_addr;
	return address;
}

lb_endpoint_t lb_endpoint(const struct in6_addr *address, uint16_t port)
{
	lb_endpoint_t endpoint = {.v6 = {.sin6_family = AF_INET6,
					 .sin6_port = htons(port),
					 .sin6_addr = *address}};

	if (IN6_IS_ADDR_V4MAPPED(address))
		endpoint.v4 = (struct sockaddr_in){
			.sin_family = AF_INET,
			.sin_port = htons(port),
			.sin_addr = {address->s6_addr32[3]}};
	return endpoint;
}

lb_address_text_t lb_address_text(const struct in6_addr *address)
{
	lb_address_text_t out = {""};

	if (IN6_IS_ADDR_V4MAPPED(address))
		inet_ntop(AF_INET, &address->s6_addr32[3], out.text,
			  sizeof(out.text));
	else
		inet_ntop(AF_INET6, address, out.text, sizeof(out.text));
	return out;
}

bool lb_addresses_have(const lb_addresses_t *set,
		       const struct in6_addr *address)
{
	for (unsigned a = 0; a < set->count; a++)
		if (IN6_ARE_ADDR_EQUAL(&set->of[a], address))
			return true;
	return false;
}

int lb_addresses_add(lb_addresses_t *set, const char *host, int flags)
{
	struct addrinfo hints = {.ai_flags = flags, .ai_socktype = SOCK_DGRAM};
	struct addrinfo *found;
	int rc = getaddrinfo(host, NULL, &hints, &found);

	if (rc)
		return rc;
	for (const struct addrinfo *each = found;
	     each && set->count < LB_MAX_ADDRESSES; each = each->ai_next) {
		struct in6_addr address = lb_address_of(each->ai_addr);

		if (!lb_addresses_have(set, &address))
			set->of[set->count++] = address;
	}
	freeaddrinfo(found);
	return 0;
}
