/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/routes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/number.h"
#include "daemon/http/guests.h"
#include "daemon/http/handlers.h"
#include "daemon/log.h"
#include "formats/text.h"

#define API "/api/v1/"
#define MAX_BODY_BYTES 65536
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

typedef struct {
	size_t len, room;
	char text[];
} upload_t;

static void _get_file(lb_request_t *request)
{
	static const char *const types[][2] = {
		{"html", "text/html; charset=utf-8"},
		{"css", "text/css; charset=utf-8"},
		{"js mjs", "text/javascript; charset=utf-8"},
		{"svg", "image/svg+xml"},
		{"yaml", "application/yaml"}};
	const char *name = *request->args[0] ? request->args[0] : "index.html";

	for (const lb_built_in_t *file = lb_built_in; file->name; file++)
		for (size_t t = 0; t < COUNT(types); t++)
			if (!strcmp(file->name, name) &&
			    lb_path_has_extension(name, types[t][0])) {
				lb_reply_text(request, types[t][1],
					      (const char *) file->text);
				return;
			}
	lb_refuse(request, MHD_HTTP_NOT_FOUND,
		  "no such path: see " API "openapi.yaml");
}

static void _get_openapi(lb_request_t *request)
{
	strcpy(request->args[0], "openapi.yaml");
	_get_file(request);
}

/* A '*' stands for one part of the path. */
static const struct {
	const char *pattern;
	lb_handler_fn get, post;
} routes[] = {{API "site", lb_get_site, NULL},
	      {API "nodes", lb_get_nodes, NULL},
	      {API "nodes/*/week", lb_get_week, NULL},
	      {API "apps", lb_get_apps, NULL},
	      {API "apps/*", lb_get_app, NULL},
	      {API "apps/*/*", lb_get_app, NULL},
	      {API "jobs", lb_get_jobs, lb_post_job},
	      {API "jobs/*", lb_get_job, NULL},
	      {API "jobs/*/plan", lb_get_plan, NULL},
	      {API "openapi.yaml", _get_openapi, NULL},
	      {"/metrics", lb_get_metrics, NULL},
	      {"/", _get_file, NULL},
	      {"/*", _get_file, NULL}};

static bool _match(lb_request_t *request, const char *pattern, const char *path)
{
	size_t arg = 0;

	memset(request->args, 0, sizeof(request->args));
	for (; *pattern; pattern++) {
		size_t len = strcspn(path, "/");

		if (*pattern != '*') {
			if (*pattern != *path++)
				return false;
		} else if (len && len < sizeof(*request->args)) {
			memcpy(request->args[arg++], path, len);
			path += len;
		} else {
			return false;
		}
	}
	return !*path;
}

static const char *_header(struct MHD_Connection *connection, const char *name)
{
	return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Returns what to send as Allow, or NULL. */
static const char *_dispatch(lb_request_t *request,
			     struct MHD_Connection *connection,
			     const char *method, const char *path)
{
	const char *type = _header(connection, "Content-Type");
	size_t r = 0;

	while (r < COUNT(routes) && !_match(request, routes[r].pattern, path))
		r++;
	if (r == COUNT(routes)) {
		lb_refuse(request, MHD_HTTP_NOT_FOUND,
			  "no such path: see " API "openapi.yaml");
		return NULL;
	}
	if (!strcmp(method, "GET") || !strcmp(method, "HEAD")) {
		routes[r].get(request);
	} else if (strcmp(method, "POST") != 0 || !routes[r].post) {
		lb_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED,
			  "this path does not take %.20s", method);
		return routes[r].post ? "GET, HEAD, POST" : "GET, HEAD";
	} else if (!type ||
		   strncasecmp(type, LB_JSON_TYPE, strlen(LB_JSON_TYPE)) != 0) {
		lb_refuse(request, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
			  "send Content-Type: " LB_JSON_TYPE);
	} else {
		routes[r].post(request);
	}
	return NULL;
}

/* What can be refused before the body is read. */
static int _screen(lb_request_t *request, struct MHD_Connection *connection,
		   uint32_t *body_bytes)
{
	const char *host = _header(connection, "Host");
	const char *origin = _header(connection, "Origin");
	const char *length = _header(connection, "Content-Length");

	*body_bytes = 0;
	if (!host || !lb_host_is_ours(host, request->config.hosts))
		return lb_refuse(
			request, MHD_HTTP_MISDIRECTED_REQUEST,
			"the host \"%.100s\" is not in lbhoa.conf's HttpHosts",
			host ? host : "");
	if (origin && !lb_origin_is_ours(origin, host, request->config.hosts))
		return lb_refuse(request, MHD_HTTP_FORBIDDEN,
				 "the origin \"%.100s\" is not in lbhoa.conf's "
				 "HttpHosts",
				 origin);
	if (_header(connection, "Transfer-Encoding"))
		return lb_refuse(request, MHD_HTTP_LENGTH_REQUIRED,
				 "send Content-Length, not chunks");
	if (length && (!lb_read_uint32(length, strlen(length), body_bytes) ||
		       *body_bytes > MAX_BODY_BYTES))
		return lb_refuse(request, 413,
				 "the body is past the limit of %d bytes",
				 MAX_BODY_BYTES);
	return 0;
}

static enum MHD_Result _send(struct MHD_Connection *connection,
			     const lb_request_t *request, const char *allow)
{
	const char *const headers[][2] = {
		{"Content-Type", request->type},
		{"Content-Security-Policy",
		 "default-src 'none'; script-src 'self'; style-src 'self'; "
		 "img-src 'self' data:; connect-src 'self'; base-uri 'none'; "
		 "form-action 'none'; frame-ancestors 'none'; "
		 "require-trusted-types-for 'script'"},
		{"X-Content-Type-Options", "nosniff"},
		{"Cross-Origin-Resource-Policy", "same-origin"},
		{"Referrer-Policy", "same-origin"},
		{"Cache-Control", "no-store"},
		{"Allow", allow},
		{"WWW-Authenticate",
		 request->status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL}};
	struct MHD_Response *response;
	enum MHD_Result result;

	lb_guest_allow(connection, LB_REPLY_SEC);
	if (!request->reply)
		return MHD_NO;
	if (!(response = MHD_create_response_from_buffer_with_free_callback(
		      strlen(request->reply), request->reply,
		      lb_shared_drop))) {
		lb_shared_drop(request->reply);
		return MHD_NO;
	}
	for (size_t h = 0; h < COUNT(headers); h++)
		if (headers[h][1])
			MHD_add_response_header(response, headers[h][0],
						headers[h][1]);
	lb_count(request->status < MHD_HTTP_BAD_REQUEST ? LB_COUNT_HTTP_ANSWERED
							: LB_COUNT_HTTP_REFUSED,
		 1);
	result = MHD_queue_response(connection, request->status, response);
	MHD_destroy_response(response);
	return result;
}

static void _begin(lb_request_t *request, lb_daemon_t *daemon,
		   struct MHD_Connection *connection)
{
	*request = (lb_request_t){.daemon = daemon,
				  .authorization =
					  _header(connection, "Authorization")};
	pthread_mutex_lock(&daemon->lock);
	request->site = daemon->site;
	request->config = daemon->config->http;
	pthread_mutex_unlock(&daemon->lock);
}

/* It is called for the headers, for each piece of the body, and once more. */
enum MHD_Result lb_route(void *daemon, struct MHD_Connection *connection,
			 const char *path, const char *method,
			 const char *version, const char *data, size_t *len,
			 void **upload)
{
	upload_t *body = *upload;
	const char *allow = NULL;
	lb_request_t request;
	uint32_t room;

	(void) version;
	if (body && *len) {
		if (*len > body->room - body->len)
			return MHD_NO;
		memcpy(body->text + body->len, data, *len);
		body->len += *len;
		*len = 0;
		return MHD_YES;
	}
	_begin(&request, daemon, connection);
	if (!body) {
		if (_screen(&request, connection, &room))
			return _send(connection, &request, NULL);
		if (!(*upload = body = calloc(1, sizeof(*body) + room + 1)))
			return MHD_NO;
		body->room = room;
		return MHD_YES;
	}
	lb_guest_allow(connection, INFINITY);
	request.body = body->text;
	if (strlen(body->text) < body->len)
		lb_refuse(&request, MHD_HTTP_BAD_REQUEST,
			  "the body is not UTF-8 text");
	else
		allow = _dispatch(&request, connection, method, path);
	return _send(connection, &request, allow);
}

void lb_route_done(void *unused, struct MHD_Connection *connection,
		   void **upload, enum MHD_RequestTerminationCode code)
{
	(void) unused;
	(void) code;
	free(*upload);
	*upload = NULL;
	lb_guest_allow(connection, LB_REQUEST_SEC);
}
