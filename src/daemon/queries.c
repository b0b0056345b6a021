/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/queries.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/answer.h"
#include "daemon/log.h"
#include "formats/agent_report.h"
#include "system/clock.h"

#define MAX_CLIENTS 64
#define CLIENT_SEC 10.0
#define TICK_MS 1000

typedef struct {
	int fd; /* -1 in a free place */
	struct in6_addr address;
	double since_sec;
	char *request;
	char *answer;	  /* NULL while the request is being read */
	size_t done, len; /* of whichever of the two is under way */
} client_t;

struct lb_queries {
	lb_daemon_t *daemon;
	lb_listeners_t listeners;
	int stop_fd;
	pthread_t thread;
	client_t clients[MAX_CLIENTS];
};

static void _hang_up(client_t *client)
{
	if (client->fd >= 0)
		close(client->fd);
	free(client->request);
	free(client->answer);
	client->request = client->answer = NULL;
	client->fd = -1;
}

static void _drop(client_t *client, const char *cause)
{
	lb_complain(LB_COUNT_QUERY_DROPPED, "hung up on %s: %s",
		    lb_address_text(&client->address).text, cause);
	_hang_up(client);
}

/* A free place, or else the oldest client's, silent ones first. */
static client_t *_make_room(lb_queries_t *queries)
{
	client_t *worst = queries->clients;

	for (client_t *each = worst; each < queries->clients + MAX_CLIENTS;
	     each++) {
		if (each->fd < 0)
			return each;
		if (!each->answer == !worst->answer
			    ? each->since_sec < worst->since_sec
			    : !each->answer)
			worst = each;
	}
	_drop(worst, "too many clients");
	return worst;
}

static void _accept(lb_queries_t *queries, int listener)
{
	lb_endpoint_t peer = {0};
	socklen_t size = sizeof(peer);
	int fd = accept4(listener, &peer.any, &size,
			 SOCK_NONBLOCK | SOCK_CLOEXEC);
	client_t *client;

	if (fd < 0)
		return;
	client = _make_room(queries);
	*client = (client_t){.fd = fd,
			     .request = calloc(LB_MAX_DATAGRAM_BYTES + 1, 1),
			     .address = lb_address_of(&peer.any),
			     .since_sec = lb_now_sec(),
			     .len = LB_MAX_DATAGRAM_BYTES};
	if (!client->request)
		_drop(client, "out of memory");
}

/* Few requests are long, and only a credential may be. */
static bool _enlarge(client_t *client)
{
	char *larger = NULL;

	if (client->len < LB_MAX_QUERY_BYTES &&
	    !strncmp(client->request, "MUNGE:", strlen("MUNGE:")))
		larger = calloc(LB_MAX_QUERY_BYTES + 1, 1);
	if (!larger)
		return false;
	memcpy(larger, client->request, client->done);
	free(client->request);
	client->request = larger;
	client->len = LB_MAX_QUERY_BYTES;
	return true;
}

static void _end_request(lb_daemon_t *daemon, client_t *client)
{
	if (!strchr(client->request, '\n')) {
		if (client->done == client->len && !_enlarge(client))
			_drop(client, "its request is too long");
	} else if ((client->answer =
			    lb_answer(daemon, client->request, &client->address,
				      &client->fd))) {
		client->done = 0;
		client->len = strlen(client->answer);
	} else if (client->fd >= 0) {
		_drop(client, "out of memory");
	} else {
		_hang_up(client);
	}
}

static void _serve(lb_daemon_t *daemon, client_t *client)
{
	size_t left = client->len - client->done;
	ssize_t moved =
		client->answer
			? write(client->fd, client->answer + client->done, left)
			: read(client->fd, client->request + client->done,
			       left);

	if (moved <= 0) {
		if (!moved || errno != EAGAIN)
			_hang_up(client);
		return;
	}
	client->done += (size_t) moved;
	if (!client->answer)
		_end_request(daemon, client);
	else if (client->done == client->len)
		_hang_up(client);
}

/* Returns false when told to stop. */
static bool _turn(lb_queries_t *queries)
{
	struct pollfd fds[1 + MAX_CLIENTS + LB_MAX_ADDRESSES] = {
		{.fd = queries->stop_fd, .events = POLLIN}};
	struct pollfd *clients = fds + 1, *listeners = clients + MAX_CLIENTS;
	unsigned count = queries->listeners.addresses.count;

	for (unsigned c = 0; c < MAX_CLIENTS; c++)
		clients[c] = (struct pollfd){
			.fd = queries->clients[c].fd,
			.events =
				queries->clients[c].answer ? POLLOUT : POLLIN};
	for (unsigned a = 0; a < count; a++)
		listeners[a] = (struct pollfd){.fd = queries->listeners.tcp[a],
					       .events = POLLIN};
	poll(fds, 1 + MAX_CLIENTS + count, TICK_MS);
	for (unsigned c = 0; c < MAX_CLIENTS; c++) {
		client_t *client = &queries->clients[c];

		if (clients[c].revents)
			_serve(queries->daemon, client);
		if (client->fd >= 0 &&
		    lb_now_sec() - client->since_sec > CLIENT_SEC)
			_drop(client, "it is too slow");
	}
	for (unsigned a = 0; a < count; a++)
		if (listeners[a].revents)
			_accept(queries, listeners[a].fd);
	return !fds[0].revents;
}

static void *_run(void *queries)
{
	while (_turn(queries))
		continue;
	return NULL;
}

lb_queries_t *lb_queries_start(lb_daemon_t *daemon,
			       const lb_listeners_t *listeners)
{
	lb_queries_t *queries = calloc(1, sizeof(*queries));

	if (!queries)
		return NULL;
	queries->daemon = daemon;
	queries->listeners = *listeners;
	for (unsigned c = 0; c < MAX_CLIENTS; c++)
		queries->clients[c].fd = -1;
	if ((queries->stop_fd = eventfd(0, EFD_CLOEXEC)) >= 0) {
		if (!(errno = pthread_create(&queries->thread, NULL, _run,
					     queries)))
			return queries;
		close(queries->stop_fd);
	}
	free(queries);
	return NULL;
}

void lb_queries_stop(lb_queries_t *queries)
{
	if (!queries)
		return;
	eventfd_write(queries->stop_fd, 1);
	pthread_join(queries->thread, NULL);
	close(queries->stop_fd);
	for (unsigned c = 0; c < MAX_CLIENTS; c++)
		_hang_up(&queries->clients[c]);
	free(queries);
}
