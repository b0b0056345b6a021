/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One HTTP request and its reply: openapi.yaml. Each connection has its own
 * thread, so a handler may wait, but never with the daemon's lock.
 */

#ifndef LBHOA_DAEMON_HTTP_REQUEST_H
#define LBHOA_DAEMON_HTTP_REQUEST_H

#include <json.h>
#include <microhttpd.h>

#include "daemon/daemon.h"
#include "daemon/http/headers.h"

#define LB_JSON_TYPE "application/json"

typedef struct {
	lb_daemon_t *daemon;
	lb_site_t site;
	lb_http_config_t config;
	const char *authorization; /* or NULL */
	char args[2][256];	   /* the path's variable parts */
	const char *body;
	lb_token_t token; /* once lb_rest_token() has passed */

	unsigned status;
	const char *type;
	char *reply; /* shared; NULL without memory */
} lb_request_t;

/* A copy with a count of its holders, since many clients get the same text. */
char *lb_shared_new(const char *text);
void lb_shared_drop(void *shared);

/* These set the reply. The first takes the object over. */
void lb_reply(lb_request_t *request, unsigned status, json_object *object);
void lb_reply_text(lb_request_t *request, const char *type, const char *text);
/* Returns -1. */
int lb_refuse(lb_request_t *request, unsigned status, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* An object with the API's version. */
json_object *lb_reply_object(void);

typedef void (*lb_handler_fn)(lb_request_t *request);

typedef struct {
	pthread_mutex_t lock; /* protects the rest */
	double until_sec;
	unsigned status;
	const char *type;
	char *reply;
} lb_reply_cache_t;

/*
 * Calls make at most once a second, from one thread at a time, and for a tenth
 * of a core: clients must not take slurmctld's host for large replies.
 */
void lb_reply_cached(lb_request_t *request, lb_reply_cache_t *cache,
		     lb_handler_fn make);

/* A file in StateSaveLocation, to free(); or NULL with errno set. */
char *lb_state_read(const lb_request_t *request, const char *name,
		    size_t max_bytes, size_t *len);

#endif
