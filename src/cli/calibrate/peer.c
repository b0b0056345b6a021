/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/peer.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/clock.h"

#define HALF (LB_SECRET_BYTES / 2)
#define PATIENCE_SEC 30
#define GREETING_SEC 2

typedef struct {
	struct sockaddr_storage storage;
	socklen_t len;
} address_t;

#define SOCKADDR(address) ((struct sockaddr *) &(address)->storage)

static bool is_host(const address_t *address, const char *host)
{
	char text[NI_MAXHOST];

	return !getnameinfo(SOCKADDR(address), address->len, text, sizeof(text),
			    NULL, 0, NI_NUMERICHOST) &&
	       !strcmp(text, host);
}

static int parse(const char *host, const char *port, address_t *address,
		 lb_error_t *err)
{
	struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
				 .ai_socktype = SOCK_STREAM};
	struct addrinfo *found;
	int error = getaddrinfo(host, port, &hints, &found);

	*address = (address_t){0};
	if (error)
		return lb_fail(err, "%s: %s", host, gai_strerror(error));
	address->len = found->ai_addrlen;
	memcpy(&address->storage, found->ai_addr, address->len);
	freeaddrinfo(found);
	if (is_host(address, "0.0.0.0") || is_host(address, "::") ||
	    is_host(address, "::ffff:0.0.0.0"))
		return lb_fail(err, "%s is not the address of one node", host);
	return 0;
}

static void configure(int fd, int patience_sec)
{
	struct timeval limit = {patience_sec, 0};
	int on = 1;

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

static int drop(int fd)
{
	if (fd >= 0)
		close(fd);
	return -1;
}

static int open_own(const lb_peers_t *peers, lb_error_t *err)
{
	address_t own;
	int fd;

	if (parse(peers->own, "0", &own, err))
		return -1;
	fd = socket(own.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd >= 0 && !bind(fd, SOCKADDR(&own), own.len))
		return fd;
	lb_fail(err, "cannot bind its NodeAddr, %s: %s", peers->own,
		strerror(errno));
	return drop(fd);
}

static bool show(int fd, const char *half)
{
	return send(fd, half, HALF, MSG_NOSIGNAL) == HALF;
}

static bool is_shown(int fd, const char *half)
{
	char shown[HALF];
	int difference = 0;

	if (recv(fd, shown, HALF, MSG_WAITALL) != HALF)
		return false;
	for (size_t i = 0; i < HALF; i++)
		difference |= shown[i] ^ half[i];
	return !difference;
}

int lb_peer_listen(const lb_peers_t *peers, unsigned *port, lb_error_t *err)
{
	address_t own = {.len = sizeof(own.storage)};
	int fd = open_own(peers, err);
	char service[NI_MAXSERV];

	if (fd < 0)
		return -1;
	if (listen(fd, SOMAXCONN) ||
	    getsockname(fd, SOCKADDR(&own), &own.len) ||
	    getnameinfo(SOCKADDR(&own), own.len, NULL, 0, service,
			sizeof(service), NI_NUMERICSERV)) {
		lb_fail(err, "cannot listen on %s: %s", peers->own,
			strerror(errno));
		return drop(fd);
	}
	*port = strtoul(service, NULL, 10);
	configure(fd, 1);
	return fd;
}

int lb_peer_accept(const lb_peers_t *peers, int listener, lb_error_t *err)
{
	double deadline_sec = lb_now_sec() + PATIENCE_SEC;

	while (lb_now_sec() < deadline_sec) {
		address_t from = {.len = sizeof(from.storage)};
		int fd = accept4(listener, SOCKADDR(&from), &from.len,
				 SOCK_CLOEXEC);

		if (fd < 0)
			continue;
		configure(fd, GREETING_SEC);
		if (is_host(&from, peers->other) &&
		    is_shown(fd, peers->secret) &&
		    show(fd, peers->secret + HALF)) {
			configure(fd, PATIENCE_SEC);
			return fd;
		}
		close(fd);
	}
	return lb_fail(err,
		       "%s did not connect within %d s; a firewall may be in "
		       "the way",
		       peers->other, PATIENCE_SEC);
}

int lb_peer_connect(const lb_peers_t *peers, const char *port, lb_error_t *err)
{
	address_t other;
	int fd;

	if (parse(peers->other, port, &other, err) ||
	    (fd = open_own(peers, err)) < 0)
		return -1;
	configure(fd, PATIENCE_SEC);
	if (connect(fd, SOCKADDR(&other), other.len))
		lb_fail(err, "cannot connect from %s to %s, port %s: %s",
			peers->own, peers->other, port,
			strerror(errno == EINPROGRESS ? ETIMEDOUT : errno));
	else if (!show(fd, peers->secret) ||
		 !is_shown(fd, peers->secret + HALF))
		lb_fail(err, "%s, port %s, did not answer as this job's peer",
			peers->other, port);
	else
		return fd;
	return drop(fd);
}
