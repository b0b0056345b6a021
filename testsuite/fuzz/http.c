/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What lbhoad is told over HTTP, by clients and by slurmrestd. */

#include "daemon/http/headers.h"
#include "daemon/http/order.h"
#include "daemon/http/rest_fields.h"
#include "fuzz.h"

static void _check_header(const char *text)
{
	for (; *text; text++)
		assert(*text > ' ' && *text <= '~');
}

/* The same text as each header, as a body, and as slurmrestd's job. */
void fuzz_http(fuzz_input_t *input)
{
	const lb_launch_t launch = {"#!/bin/sh\n", "a", "app:a/1"};
	const char *text = input->text;
	lb_error_t err = {""};
	json_object *object;
	lb_rest_job_t job;
	lb_token_t token;

	if (!lb_token_read(text, 0, &token, &err)) {
		_check_header(token.text);
		_check_header(token.user);
	}
	lb_host_is_ours(text, input->second ? input->second : "");
	lb_origin_is_ours(text, "localhost", "a,b");

	err = (lb_error_t){""};
	if ((object = lb_order_read(text, &err)))
		json_object_put(lb_order_submission(object, &launch, "u", "/"));
	else
		fuzz_refused(&err);
	json_object_put(object);

	object = json_tokener_parse(text);
	assert(lb_rest_error_number(object));
	assert(!lb_rest_job_read(object, &job));
	json_object_put(lb_rest_job_json(&job, true));
	lb_rest_job_clear(&job);
	json_object_put(object);
}
