/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/listeners.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

/* The kernel grants no more than net.core.rmem_max. */
#define RECEIVE_BUFFER_BYTES (8 << 20)

static int _set(int fd, int option, int value)
{
	return setsockopt(fd, SOL_SOCKET, option, &value, sizeof(value));
}

int lb_listener_open(const lb_endpoint_t *endpoint, int type)
{
	int fd = socket(endpoint->any.sa_family,
			type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	bool failed;

	if (fd < 0)
		return -1;
	/* On UDP, SO_REUSEADDR would let another program take our reports. */
	if (type == SOCK_STREAM)
		failed = _set(fd, SO_REUSEADDR, 1) ||
			 bind(fd, &endpoint->any, sizeof(*endpoint)) ||
			 listen(fd, SOMAXCONN);
	else
		failed = _set(fd, SO_RCVBUF, RECEIVE_BUFFER_BYTES) ||
			 _set(fd, SO_TIMESTAMP, 1) ||
			 _set(fd, SO_RXQ_OVFL, 1) ||
			 bind(fd, &endpoint->any, sizeof(*endpoint));
	if (!failed)
		return fd;
	close(fd);
	return -1;
}

static int _add(lb_listeners_t *listeners, const struct in6_addr *address)
{
	lb_endpoint_t endpoint = lb_endpoint(address, listeners->port);
	unsigned at = listeners->addresses.count;

	if ((listeners->udp[at] = lb_listener_open(&endpoint, SOCK_DGRAM)) < 0)
		return -1;
	if ((listeners->tcp[at] = lb_listener_open(&endpoint, SOCK_STREAM)) <
	    0) {
		close(listeners->udp[at]);
		return -1;
	}
	listeners->addresses.of[listeners->addresses.count++] = *address;
	return 0;
}

int lb_listeners_open(lb_listeners_t *listeners, const lb_addresses_t *offered,
		      uint16_t port, lb_error_t *err)
{
	*listeners = (lb_listeners_t){.port = port};
	for (unsigned a = 0; a < offered->count; a++) {
		if (!_add(listeners, &offered->of[a]) ||
		    errno == EADDRNOTAVAIL || errno == EAFNOSUPPORT)
			continue;
		lb_fail(err, "cannot listen on %s port %u: %m",
			lb_address_text(&offered->of[a]).text, port);
		lb_listeners_close(listeners);
		return -1;
	}
	if (listeners->addresses.count)
		return 0;
	return lb_fail(err,
		       "cannot listen on %s, which is not this host's: run "
		       "lbhoad on the controller, or name one of this host's "
		       "addresses with --listen",
		       lb_address_text(&offered->of[0]).text);
}

void lb_listeners_close(lb_listeners_t *listeners)
{
	for (unsigned a = 0; a < listeners->addresses.count; a++) {
		close(listeners->udp[a]);
		close(listeners->tcp[a]);
	}
	listeners->addresses.count = 0;
}
