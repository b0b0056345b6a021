/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/order.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "controller/compat_rest.h"
#include "formats/json_walk.h"
#include "formats/label.h"

#define MAX_TEXT_BYTES 1000
#define JOB_PATH "/usr/local/bin:/usr/bin:/bin"

static const struct {
	const char *key;
	const char *rest_key; /* NULL if it does not go to slurmrestd */
	json_type type;
	int most;
} fields[] = {{"app", NULL, json_type_string, 0},
	      {"parameters", NULL, json_type_object, 0},
	      {"directory", "current_working_directory", json_type_string, 0},
	      {"partition", "partition", json_type_string, 0},
	      {"account", "account", json_type_string, 0},
	      {"cpus", "cpus_per_task", json_type_int, SHRT_MAX},
	      {"memory_mb", "memory_per_node", json_type_int, 1000000000},
	      {"minutes", "time_limit", json_type_int, 365 * 24 * 60},
	      {0}};

typedef struct {
	lb_json_walk_t walk;
	json_object *order;
} reader_t;

/* A label differs from its text by control codes and broken characters. */
static bool _is_plain(json_object *value)
{
	const char *text = json_object_get_string(value);
	size_t len = (size_t) json_object_get_string_len(value);

	return len <= MAX_TEXT_BYTES && len == strlen(text) &&
	       !strcmp(text, lb_label(text, INT_MAX).text);
}

static int _check(const char *key, json_object *value, lb_error_t *err)
{
	size_t f = 0;
	bool typed;

	while (fields[f].key && strcmp(fields[f].key, key) != 0)
		f++;
	if (!fields[f].key)
		return lb_fail(err,
			       "unknown key \"%.60s\": the keys are app, "
			       "parameters, directory, partition, account, "
			       "cpus, memory_mb and minutes",
			       key);
	if (!value)
		return 0;
	typed = json_object_is_type(value, fields[f].type);
	if (fields[f].type == json_type_object)
		return typed ? 0
			     : lb_fail(err, "%s must be an object of strings",
				       key);
	if (fields[f].type == json_type_int)
		return typed && json_object_get_int(value) >= 1 &&
				       json_object_get_int(value) <=
					       fields[f].most
			       ? 0
			       : lb_fail(err,
					 "%s must be a whole number from 1 to "
					 "%d",
					 key, fields[f].most);
	if (!typed || !_is_plain(value))
		return lb_fail(err,
			       "%s must be one line of text, of up to %d bytes",
			       key, MAX_TEXT_BYTES);
	if (!strcmp(key, "directory") && *json_object_get_string(value) != '/')
		return lb_fail(err, "directory must start with /");
	return 0;
}

static int _read_member(void *context, const char *key)
{
	reader_t *reader = context;
	json_object *value;
	int rc;

	if (lb_json_walk_value(&reader->walk, &value))
		return -1;
	if (json_object_is_type(value, json_type_string) &&
	    !json_object_get_string_len(value)) {
		json_object_put(value);
		value = NULL;
	}
	if ((rc = _check(key, value, reader->walk.err)) || !value)
		json_object_put(value);
	else
		json_object_object_add(reader->order, key, value);
	return rc;
}

json_object *lb_order_read(const char *text, lb_error_t *err)
{
	reader_t reader;
	int rc;

	if (lb_json_walk_open(&reader.walk, text, err))
		return NULL;
	reader.order = json_object_new_object();
	rc = lb_json_walk_document(&reader.walk, _read_member, &reader);
	lb_json_walk_close(&reader.walk);
	if (!rc && !json_object_object_get(reader.order, "app"))
		rc = lb_fail(err, "app is missing");
	if (!rc)
		return reader.order;
	json_object_put(reader.order);
	return NULL;
}

static void _add_text(json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, json_object_new_string(text));
}

static json_object *_environment(const char *user, const char *home)
{
	const char *const variables[][2] = {{"PATH", JOB_PATH},
					    {"HOME", home},
					    {"USER", user},
					    {"LOGNAME", user}};
	json_object *all = LB_REST_LISTS_ENVIRONMENT ? json_object_new_array()
						     : json_object_new_object();
	char line[PATH_MAX + 16];

	for (size_t v = 0; v < sizeof(variables) / sizeof(*variables); v++) {
		snprintf(line, sizeof(line), "%s=%s", variables[v][0],
			 variables[v][1]);
		if (LB_REST_LISTS_ENVIRONMENT)
			json_object_array_add(all,
					      json_object_new_string(line));
		else
			_add_text(all, variables[v][0], variables[v][1]);
	}
	return all;
}

json_object *lb_order_submission(json_object *order, const lb_launch_t *launch,
				 const char *user, const char *home)
{
	json_object *body = json_object_new_object(),
		    *job = json_object_new_object();

	_add_text(LB_REST_SCRIPT_IN_JOB ? job : body, "script", launch->script);
	_add_text(job, "name", launch->name);
	_add_text(job, "comment", launch->comment);
	_add_text(job, "current_working_directory", home);
	json_object_object_add(job, "environment", _environment(user, home));
	for (size_t f = 0; fields[f].key; f++) {
		json_object *value =
			json_object_object_get(order, fields[f].key);

		if (value && fields[f].rest_key)
			json_object_object_add(job, fields[f].rest_key,
					       json_object_get(value));
	}
	json_object_object_add(body, "job", job);
	return body;
}
