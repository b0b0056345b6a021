/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The site, its catalogue, and running an application. */

#include <stdio.h>
#include <stdlib.h>

#include "cli/report.h"
#include "daemon/answer.h"
#include "daemon/catalogue.h"
#include "daemon/http/handlers.h"
#include "daemon/http/order.h"
#include "daemon/http/rest.h"
#include "system/clock.h"

void lb_get_site(lb_request_t *request)
{
	lb_account_t account = {0};
	json_object *object;

	if (request->authorization && (lb_rest_verify(request, LB_LANE_QUICK) ||
				       lb_rest_account(request, &account)))
		return;
	object = lb_reply_object();
	lb_json_text(object, "cluster", request->site.cluster);
	lb_json_number(object, "now", lb_wall_sec());
	lb_json_flag(object, "tokens", *request->config.slurmrestd);
	lb_json_flag(object, "private_nodes",
		     lb_nodes_are_private(request->daemon));
	lb_json_text(object, "user", request->token.user);
	lb_json_text(object, "home", account.home);
	lb_reply(request, MHD_HTTP_OK, object);
}

void lb_get_apps(lb_request_t *request)
{
	json_object *apps;
	lb_error_t err;

	if (lb_rest_verify(request, LB_LANE_QUICK))
		return;
	if ((apps = lb_catalogue_list(false, &err)))
		lb_reply(request, MHD_HTTP_OK, apps);
	else
		lb_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s",
			  err.text);
}

void lb_get_app(lb_request_t *request)
{
	char key[sizeof(request->args)];
	json_object *app;
	lb_error_t err;

	if (lb_rest_verify(request, LB_LANE_QUICK))
		return;
	snprintf(key, sizeof(key), "%s%s%s", request->args[0],
		 *request->args[1] ? "/" : "", request->args[1]);
	if ((app = lb_catalogue_show(key, lb_admit_to_nodes(request) != 0,
				     &err)))
		lb_reply(request, MHD_HTTP_OK, app);
	else
		lb_refuse(request, MHD_HTTP_NOT_FOUND, "%s", err.text);
}

static void _submit(lb_request_t *request, json_object *order,
		    const lb_account_t *account)
{
	lb_rest_call_t call = {.lane = LB_LANE_SUBMIT, .path = "job/submit"};
	lb_launch_t launch;
	lb_error_t err;
	json_object *reply,
		*shown = lb_catalogue_show(
			json_object_get_string(
				json_object_object_get(order, "app")),
			true, &err);

	if (!shown) {
		lb_refuse(request, MHD_HTTP_NOT_FOUND, "%s", err.text);
		return;
	}
	if (lb_launch_make(json_object_object_get(shown, "app"),
			   json_object_object_get(order, "parameters"), &launch,
			   &err)) {
		lb_refuse(request, MHD_HTTP_BAD_REQUEST, "%s", err.text);
	} else {
		call.body = lb_order_submission(
			order, &launch, request->token.user, account->home);
		free(launch.script);
	}
	json_object_put(shown);
	if (call.body && !lb_rest_call(request, &call)) {
		reply = lb_reply_object();
		lb_json_number(reply, "job_id", call.job_id);
		lb_reply(request, MHD_HTTP_CREATED, reply);
	}
	json_object_put(call.body);
}

void lb_post_job(lb_request_t *request)
{
	lb_account_t account;
	json_object *order;
	lb_error_t err;

	/* Even a refusal tells of the catalogue, so the token comes first. */
	if (lb_rest_verify(request, LB_LANE_SUBMIT) ||
	    lb_rest_account(request, &account))
		return;
	if ((order = lb_order_read(request->body, &err)))
		_submit(request, order, &account);
	else
		lb_refuse(request, MHD_HTTP_BAD_REQUEST, "%s", err.text);
	json_object_put(order);
}
