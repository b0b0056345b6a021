/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The catalogue within lbhoad. Call these without the daemon's lock. */

#ifndef LBHOA_DAEMON_CURATOR_H
#define LBHOA_DAEMON_CURATOR_H

#include "catalogue/fields.h"
#include "daemon/credential.h"

/*
 * In requests.c. Returns the answer to an LB_QUERY_CATALOGUE, to free(). NULL
 * with err set, or with *fd -1 if a clerk has taken over the socket.
 */
char *lb_request_take(lb_daemon_t *daemon, lb_signed_t *message,
		      const struct in6_addr *client, int *fd, lb_error_t *err);

/* These wait for the store. The first is lb_desk_serve(). */
json_object *lb_curator_serve(lb_daemon_t *daemon, uid_t uid,
			      json_object *request, lb_error_t *err);
void lb_curator_refresh(lb_daemon_t *daemon);

static inline bool lb_request_is(json_object *request, const char *verb)
{
	return !strcmp(lb_field_text(request, "verb"), verb);
}

static inline bool lb_request_is_probers(json_object *request)
{
	return lb_request_is(request, "due") ||
	       lb_request_is(request, "report");
}

/* In catalogue.c. Takes over apps; with NULL, fault is why there are none. */
void lb_catalogue_offer(json_object *apps, const lb_error_t *fault);
bool lb_catalogue_is_offered(void);

/* Leaves the nodes of an APP's deployments only to their own deployer. */
void lb_catalogue_hide_nodes(json_object *app, uid_t uid);

#endif
