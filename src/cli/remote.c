/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/remote.h"

#include <stdlib.h>

#include "formats/config/config.h"
#include "system/ask.h"

#define CATALOGUE_SEC 60

/* The query is request, if there is one. */
static int ask_each(const lb_site_t *site, const char *query,
		    json_object *request, time_t silence_sec, lb_text_t *text,
		    json_object **answer, lb_error_t *err)
{
	lb_callee_t callee = {.munge_socket = site->munge_socket,
			      .slurm_uid = site->slurm_uid,
			      .silence_sec = silence_sec};
	lb_error_t cause = {""};
	char port[8];

	snprintf(port, sizeof(port), "%u",
		 lb_config_port_beside(getenv("SLURM_CONF")));
	callee.port = port;
	for (unsigned c = 0; c < site->address_count; c++) {
		lb_error_t *first = c ? NULL : &cause;

		callee.host = site->addresses[c];
		if (request ? !lb_ask_catalogue(&callee, request, answer, first)
			    : !lb_ask(&callee, query, text, first))
			return 0;
	}
	return lb_fail(err, "lbhoad on %s port %s: %s", site->addresses[0],
		       port, cause.text);
}

int lb_remote_ask(const lb_site_t *site, const char *query, time_t silence_sec,
		  lb_text_t *text, lb_error_t *err)
{
	return ask_each(site, query, NULL, silence_sec, text, NULL, err);
}

json_object *lb_remote_catalogue(const lb_site_t *site, json_object *request,
				 lb_error_t *err)
{
	json_object *answer = NULL;

	if (ask_each(site, NULL, request, CATALOGUE_SEC, NULL, &answer, err))
		return NULL;
	if (!lb_field(answer, "error"))
		return answer;
	lb_fail(err, "%s", lb_field_text(answer, "error"));
	json_object_put(answer);
	return NULL;
}
