/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `lbhoa app` and lbhoa-probe ask: formats/daemon_query.h. */

#include <stdlib.h>

#include "daemon/answer.h"
#include "daemon/catalogue.h"
#include "daemon/clerk.h"
#include "daemon/curator.h"
#include "daemon/intake.h"
#include "system/ask.h"
#include "system/clock.h"

static json_object *_parse(const char *query, lb_error_t *err)
{
	const char *text = query + strlen(LB_QUERY_CATALOGUE);
	json_tokener *tokener = json_tokener_new();
	json_object *request = NULL;

	if (tokener) {
		json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8);
		request = json_tokener_parse_ex(tokener, text, -1);
		json_tokener_free(tokener);
	}
	if (json_object_is_type(request, json_type_object))
		return request;
	json_object_put(request);
	lb_fail(err, "the request is not a JSON object in UTF-8");
	return NULL;
}

static bool _is_admin(lb_daemon_t *daemon, uid_t uid)
{
	bool is;

	pthread_mutex_lock(&daemon->lock);
	is = !uid || uid == daemon->site.slurm_uid;
	pthread_mutex_unlock(&daemon->lock);
	return is;
}

static bool _only_reads(json_object *request)
{
	return lb_request_is(request, "list") || lb_request_is(request, "show");
}

static json_object *_read(lb_daemon_t *daemon, uid_t uid, json_object *request,
			  lb_error_t *err)
{
	json_object *answer, *app;

	if (lb_request_is(request, "list"))
		return lb_catalogue_list(lb_field_flag(request, "all"), err);
	answer = lb_catalogue_show(lb_field_text(request, "key"), false, err);
	if (!(app = lb_field(answer, "app")))
		return answer;
	/* A credential has no room for them, and a job no need. */
	if (lb_field(request, "nonce"))
		lb_put_value(app, "deployments", NULL);
	else if (!_is_admin(daemon, uid) && lb_nodes_are_private(daemon))
		lb_catalogue_hide_nodes(app, uid);
	return answer;
}

/* Takes over answer. With NULL, err is the cause to tell. */
static char *_reply(lb_daemon_t *daemon, uid_t uid, json_object *request,
		    json_object *answer, lb_error_t *err)
{
	char munge_socket[LB_SOCKET_PATH_BYTES], *text;

	if (!answer) {
		answer = lb_new_answer();
		lb_put_text(answer, "error", err->text);
	}
	lb_fail(err, "out of memory");
	if (lb_field(request, "nonce")) {
		pthread_mutex_lock(&daemon->lock);
		memcpy(munge_socket, daemon->site.munge_socket,
		       sizeof(munge_socket));
		pthread_mutex_unlock(&daemon->lock);
		lb_put_text(answer, "nonce", lb_field_text(request, "nonce"));
		text = lb_seal(munge_socket, uid, lb_json_line(answer), err);
	} else {
		text = strdup(lb_json_line(answer));
	}
	json_object_put(answer);
	return text;
}

static void _log_change(uid_t uid, json_object *request, json_object *answer)
{
	json_object *nodes = json_object_get(lb_field(request, "nodes"));

	if (lb_request_is(request, "publish"))
		lb_put_value(request, "app",
			     json_object_get(lb_field(answer, "app")));
	/* Last, as a long line is cut. */
	if (nodes) {
		json_object_object_del(request, "nodes");
		lb_put_value(request, "nodes", nodes);
	}
	lb_log("catalogue", "uid %u: %s", uid, lb_json_line(request));
}

static char *_answer_slowly(lb_daemon_t *daemon, uid_t uid, const char *query,
			    lb_error_t *err)
{
	json_object *request = _parse(query, err), *answer;
	char *text;

	if (!request)
		return NULL;
	if (_only_reads(request)) {
		lb_curator_refresh(daemon);
		answer = _read(daemon, uid, request, err);
	} else if ((answer = lb_curator_serve(daemon, uid, request, err)) &&
		   !lb_request_is_probers(request) &&
		   !lb_request_is(request, "roles")) {
		_log_change(uid, request, answer);
	}
	text = _reply(daemon, uid, request, answer, err);
	json_object_put(request);
	return text;
}

/* Users can crowd out neither each other nor the probers. */
static const lb_office_t users = {_answer_slowly, 32, 8, LB_MAX_QUERY_BYTES};
static const lb_office_t probers = {_answer_slowly, 64, 64, LB_MAX_QUERY_BYTES};

static int _admit_prober(lb_daemon_t *daemon, uid_t uid, const char *node,
			 const struct in6_addr *client, lb_error_t *err)
{
	lb_member_t *member;
	int rc = -1;

	if (!_is_admin(daemon, uid))
		return lb_fail(err,
			       "only root and SlurmUser speak for a node, not "
			       "uid %u",
			       uid);
	pthread_mutex_lock(&daemon->lock);
	if (!(member = lb_roster_find(&daemon->roster, node))) {
		daemon->roster_doubted = true;
		lb_fail(err, "the cluster has no node \"%.64s\"", node);
	} else if (lb_check_sender(daemon, member, client, err) ==
		   LB_COUNT_ACCEPTED) {
		member->prober_sec = lb_wall_sec();
		rc = 0;
	}
	pthread_mutex_unlock(&daemon->lock);
	return rc;
}

char *lb_request_take(lb_daemon_t *daemon, lb_signed_t *message,
		      const struct in6_addr *client, int *fd, lb_error_t *err)
{
	json_object *request = _parse(message->payload, err);
	bool prober = lb_request_is_probers(request);
	uid_t uid = message->uid;
	char *text = NULL;

	if (_only_reads(request) && lb_catalogue_is_offered())
		text = _reply(daemon, uid, request,
			      _read(daemon, uid, request, err), err);
	else if (request &&
		 (!prober ||
		  !_admit_prober(daemon, uid, lb_field_text(request, "node"),
				 client, err)) &&
		 !lb_clerk_start(daemon, prober ? &probers : &users, *fd,
				 message, err))
		*fd = -1;
	json_object_put(request);
	return text;
}
