/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "agent/sender.h"

#include <errno.h>
#include <munge.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/log.h"
#include "system/clock.h"

#define LOOK_UP_SEC 60.0
#define FIRST_LOOK_UP_SEC 5.0 /* until a name has been found once */

typedef struct {
	const lb_endpoint_t *endpoint;
	struct gaicb look_up;
	bool looking_up;
	double look_up_sec;
	struct sockaddr_storage address; /* the last one found */
	socklen_t address_len;
	lb_trouble_t unresolved, unreachable;
} server_t;

struct lb_sender {
	const lb_options_t *options;
	struct addrinfo hints;
	server_t servers[LB_MAX_SERVERS];
	munge_ctx_t munge;
	lb_trouble_t unsignable;
	uint64_t sent_usec;
};

lb_sender_t *lb_sender_create(const lb_options_t *options)
{
	lb_sender_t *sender = calloc(1, sizeof(*sender));

	if (!sender)
		return NULL;
	if (!(sender->munge = munge_ctx_create()) ||
	    (*options->munge_socket &&
	     munge_ctx_set(sender->munge, MUNGE_OPT_SOCKET,
			   options->munge_socket))) {
		munge_ctx_destroy(sender->munge);
		free(sender);
		return NULL;
	}
	sender->options = options;
	sender->hints.ai_family = options->source.ss_family;
	sender->hints.ai_socktype = SOCK_DGRAM;
	for (size_t i = 0; i < options->server_count; i++)
		sender->servers[i].endpoint = &options->servers[i];
	return sender;
}

/* IPv4 first, as in Slurm: lbhoad knows a node by its address there. */
static void keep_address(server_t *server, const struct addrinfo *found)
{
	const struct addrinfo *chosen = found;

	while (chosen->ai_next && chosen->ai_family != AF_INET)
		chosen = chosen->ai_next;
	if (chosen->ai_family != AF_INET)
		chosen = found;
	memcpy(&server->address, chosen->ai_addr, chosen->ai_addrlen);
	server->address_len = chosen->ai_addrlen;
}

static void end_look_up(server_t *server, int rc, double now_sec)
{
	const char *host = server->endpoint->host;

	if (rc) {
		lb_trouble_begin(&server->unresolved,
				 "cannot look up %s: %s; will keep trying",
				 host, gai_strerror(rc));
	} else {
		keep_address(server, server->look_up.ar_result);
		freeaddrinfo(server->look_up.ar_result);
		if (lb_trouble_end(&server->unresolved))
			lb_log("found %s", host);
	}
	server->looking_up = false;
	server->look_up_sec =
		now_sec +
		(server->address_len ? LOOK_UP_SEC : FIRST_LOOK_UP_SEC);
}

void lb_sender_resolve(lb_sender_t *sender, double now_sec)
{
	for (size_t i = 0; i < sender->options->server_count; i++) {
		server_t *server = &sender->servers[i];
		struct gaicb *request = &server->look_up;
		int rc;

		if (server->looking_up) {
			if ((rc = gai_error(request)) != EAI_INPROGRESS)
				end_look_up(server, rc, now_sec);
		} else if (now_sec >= server->look_up_sec) {
			*request = (struct gaicb){
				.ar_name = server->endpoint->host,
				.ar_service = server->endpoint->port,
				.ar_request = &sender->hints,
			};
			server->looking_up = true;
			if ((rc = getaddrinfo_a(GAI_NOWAIT, &request, 1, NULL)))
				end_look_up(server, rc, now_sec);
		}
	}
}

/* A new socket each time, as the source address may come and go. */
static bool transmit(const lb_options_t *options, server_t *server,
		     const char *credential)
{
	const lb_endpoint_t *to = server->endpoint;
	int fd = socket(server->address.ss_family,
			SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	bool sent = fd >= 0 &&
		    (!options->source_len ||
		     !bind(fd, (const struct sockaddr *) &options->source,
			   options->source_len)) &&
		    sendto(fd, credential, strlen(credential), 0,
			   (const struct sockaddr *) &server->address,
			   server->address_len) >= 0;

	if (!sent)
		lb_trouble_begin(
			&server->unreachable,
			"cannot send to %s port %s%s: %s; will keep trying",
			to->host, to->port,
			options->source_len ? " from the --source address" : "",
			strerror(errno));
	else if (lb_trouble_end(&server->unreachable))
		lb_log("sending to %s port %s again", to->host, to->port);
	if (fd >= 0)
		close(fd);
	return sent;
}

/* The caller frees the credential. */
static char *sign(lb_sender_t *sender, const char *text, size_t len)
{
	char *credential = NULL;
	munge_err_t rc = munge_encode(&credential, sender->munge, text, len);

	if (rc) {
		const char *cause = munge_ctx_strerror(sender->munge);

		lb_trouble_begin(
			&sender->unsignable,
			"munged cannot sign reports: %s; will keep trying",
			cause ? cause : munge_strerror(rc));
		return NULL;
	}
	if (lb_trouble_end(&sender->unsignable))
		lb_log("munged signs reports again");
	return credential;
}

bool lb_sender_send(lb_sender_t *sender, lb_agent_report_t *report)
{
	uint64_t now_usec = lb_clock_sec(CLOCK_REALTIME) * 1e6;
	char text[LB_MAX_REPORT_BYTES];
	bool sent = false;
	size_t len;

	sender->sent_usec =
		now_usec > sender->sent_usec ? now_usec : sender->sent_usec + 1;
	report->sent_usec = sender->sent_usec;
	len = lb_agent_report_format(report, text);
	for (size_t i = 0; i < sender->options->server_count; i++) {
		server_t *server = &sender->servers[i];
		char *credential;

		if (!server->address_len)
			continue;
		/* One each: servers that share a munged would see a replay. */
		if (!(credential = sign(sender, text, len)))
			break;
		sent |= transmit(sender->options, server, credential);
		free(credential);
	}
	return sent;
}
