/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "probe/link.h"

#include <pwd.h>
#include <stdio.h>

#include "agent/slurm_conf.h"
#include "core/number.h"
#include "system/ask.h"

#define SILENCE_SEC 15

static int read_slurm_conf(lb_options_t *options, lb_error_t *err)
{
	lb_options_t found = *options;
	lb_error_t cause;

	found.server_count = 0;
	strcpy(found.slurm_user, "root");
	if (lb_slurm_conf_read(&found, &cause))
		return lb_fail(err, "%s; give --server and --slurm-user",
			       cause.text);
	if (*options->slurm_user)
		memcpy(found.slurm_user, options->slurm_user,
		       sizeof(found.slurm_user));
	if (options->server_count) {
		memcpy(found.servers, options->servers, sizeof(found.servers));
		found.server_count = options->server_count;
	}
	*options = found;
	return 0;
}

int lb_link_open(lb_link_t *link, lb_error_t *err)
{
	lb_options_t *options = &link->options;
	const char *name = options->slurm_user;
	const struct passwd *user;

	if ((!options->server_count || !*name) && read_slurm_conf(options, err))
		return -1;
	if (lb_read_uint32(name, strlen(name), &link->slurm_uid))
		return 0;
	if (!(user = getpwnam(name)))
		return lb_fail(err, "SlurmUser is %s, which is no user here",
			       name);
	link->slurm_uid = user->pw_uid;
	return 0;
}

static json_object *ask_one(const lb_link_t *link, const lb_endpoint_t *server,
			    json_object *request, lb_error_t *err)
{
	const lb_options_t *options = &link->options;
	const lb_callee_t callee = {
		.host = server->host,
		.port = server->port,
		.munge_socket = options->munge_socket,
		.slurm_uid = link->slurm_uid,
		.silence_sec = SILENCE_SEC,
		.source = (const struct sockaddr *) &options->source,
		.source_len = options->source_len};
	json_object *answer;

	if (lb_ask_catalogue(&callee, request, &answer, err))
		return NULL;
	if (lb_field(answer, "error"))
		lb_fail(err, "%s", lb_field_text(answer, "error"));
	else if (lb_field(request, "nonce") &&
		 strcmp(lb_field_text(answer, "node"), options->node) != 0)
		lb_fail(err, "its answer is for another node");
	else
		return answer;
	json_object_put(answer);
	return NULL;
}

/* Puts the request. */
static json_object *ask(lb_link_t *link, const char *verb, json_object *request)
{
	const lb_options_t *options = &link->options;
	json_object *answer = NULL;
	lb_error_t err = {""};

	lb_put_text(request, "verb", verb);
	lb_put_text(request, "node", options->node);
	for (size_t s = 0; s < options->server_count && !answer; s++)
		answer = ask_one(link, &options->servers[s], request,
				 s ? NULL : &err);
	if (!answer)
		lb_trouble_begin(&link->trouble,
				 "lbhoad on %s port %s: %s; will keep trying",
				 options->servers[0].host,
				 options->servers[0].port, err.text);
	else if (lb_trouble_end(&link->trouble))
		lb_log("lbhoad answers again");
	json_object_put(request);
	return answer;
}

json_object *lb_link_ask_due(lb_link_t *link)
{
	json_object *request = json_object_new_object();

	lb_put_flag(request, "nonce", true);
	return ask(link, "due", request);
}

bool lb_link_report(lb_link_t *link, json_object *results)
{
	json_object *request = json_object_new_object(), *answer;

	lb_put_value(request, "results", json_object_get(results));
	answer = ask(link, "report", request);
	return answer && json_object_put(answer);
}
