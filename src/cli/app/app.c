/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa app`: puts the request to lbhoad. */

#include <stdlib.h>

#include "catalogue/description.h"
#include "cli/app/actions.h"
#include "cli/cli.h"
#include "cli/remote.h"
#include "formats/json_walk.h"

/* Room for much white space around the largest description. */
#define MOST_FILE_BYTES (1 << 20)

typedef struct {
	lb_json_walk_t walk;
	json_object *typed;
} reader_t;

static int take_member(void *context, const char *key)
{
	reader_t *reader = context;
	json_object *value;

	if (json_object_object_get_ex(reader->typed, key, NULL))
		return lb_fail(reader->walk.err, "\"%.64s\" is given twice",
			       key);
	if (lb_json_walk_value(&reader->walk, &value))
		return -1;
	lb_put_value(reader->typed, key, value);
	return 0;
}

json_object *lb_app_read_description(const char *text, lb_error_t *err)
{
	json_object *app = NULL;
	reader_t reader;

	if (strlen(text) > MOST_FILE_BYTES) {
		lb_fail(err, "it is larger than the limit of 1 MiB");
		return NULL;
	}
	if (mbstowcs(NULL, text, 0) == (size_t) -1) {
		lb_fail(err, "it is not in UTF-8: save it so");
		return NULL;
	}
	if (lb_json_walk_open(&reader.walk, text, err))
		return NULL;
	reader.typed = json_object_new_object();
	if (!lb_json_walk_document(&reader.walk, take_member, &reader))
		app = lb_description_read(reader.typed, err);
	lb_json_walk_close(&reader.walk);
	json_object_put(reader.typed);
	return app;
}

static int add_description(json_object *request, const char *path,
			   lb_error_t *err)
{
	lb_text_t text = {0};
	lb_error_t cause;

	if (!lb_text_read(path, &text, &cause))
		lb_put_value(request, "app",
			     lb_app_read_description(text.data, &cause));
	free(text.data);
	return lb_field(request, "app")
		       ? 0
		       : lb_fail(err, "%s: %s", lb_cli_input_name(path),
				 cause.text);
}

static bool is(const lb_app_options_t *options, const char *verb)
{
	return !strcmp(options->verb, verb);
}

static void add_given(json_object *request, const char *key, const char *text)
{
	if (text)
		lb_put_text(request, key, text);
}

static int fill_request(const lb_app_options_t *options, json_object *request,
			lb_error_t *err)
{
	lb_put_text(request, "verb",
		    is(options, "run") ? "show" : options->verb);
	if (is(options, "publish"))
		return add_description(request, options->words[0], err);
	if (is(options, "grant") || is(options, "revoke")) {
		json_object *to =
			lb_put_value(request, "to", json_object_new_array());

		lb_put_text(request, "role", options->words[0]);
		for (int w = 1; w < options->word_count; w++)
			lb_append(to,
				  json_object_new_string(options->words[w]));
		return 0;
	}
	add_given(request, "key", options->word_count ? *options->words : NULL);
	add_given(request, "nodes", options->nodes);
	add_given(request, "path", options->path);
	add_given(request, "probe", options->probe);
	add_given(request, "as", options->as);
	if (options->own_build)
		lb_put_flag(request, "own_build", true);
	if (options->all)
		lb_put_flag(request, "all", true);
	/* The answer becomes the user's job, so it must be proven lbhoad's. */
	if (is(options, "run"))
		lb_put_flag(request, "nonce", true);
	return 0;
}

static json_object *carry_out(const lb_app_options_t *options,
			      json_object *request, lb_error_t *err)
{
	json_object *answer;
	lb_site_t site;

	if (fill_request(options, request, err))
		return NULL;
	if (is(options, "publish") && options->dry_run) {
		answer = lb_new_answer();
		lb_put_value(answer, "app",
			     json_object_get(lb_field(request, "app")));
		return answer;
	}
	if (lb_site_open(&site, err))
		return NULL;
	if (is(options, "backup"))
		return lb_app_backup(&site, options->words[0], err);
	if (is(options, "restore"))
		return lb_app_restore(&site, options->words[0], err);
	return lb_remote_catalogue(&site, request, err);
}

int lb_app_main(int argc, char **argv)
{
	json_object *request, *answer;
	lb_app_options_t options;
	lb_error_t err;
	int status;

	if ((status = lb_app_read_options(argc, argv, &options)))
		return status;
	if (options.help) {
		fputs(lb_app_help, stdout);
		return LB_EXIT_OK;
	}
	request = json_object_new_object();
	if (!(answer = carry_out(&options, request, &err)))
		status = lb_cli_fail("%s", err.text);
	else if (is(&options, "run"))
		status = lb_app_run(&options, lb_field(answer, "app"));
	else
		lb_app_print(&options, answer);
	json_object_put(answer);
	json_object_put(request);
	return status;
}
