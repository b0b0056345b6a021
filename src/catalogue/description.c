/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/description.h"

#include <stdlib.h>

#include "catalogue/template.h"
#include "core/hints/words.h"

#define MOST_PARAMETERS 64
#define LINE_BYTES 1024
#define COMMAND_BYTES 4096
#define SHA256 "sha256:"
#define SHA256_DIGITS 64

static int _read_word(span_t text, const char *what, char *word, size_t size,
		      lb_error_t *err)
{
	if (!lb_word_is_app(text) || text.len >= size ||
	    memchr(text.at, '/', text.len))
		return lb_fail(
			err,
			"the %s must be a letter or digit, then letters, "
			"digits and _.+-, up to %zu in all; not \"%.*s\"",
			what, size - 1,
			(int) (text.len < size ? text.len : size), text.at);
	for (size_t i = 0; i < text.len; i++)
		word[i] = (char) lower(text.at[i]);
	word[text.len] = '\0';
	return 0;
}

int lb_app_key_read(const char *text, lb_app_key_t *key, lb_error_t *err)
{
	size_t len = strcspn(text, "/");

	*key = (lb_app_key_t){0};
	if (_read_word((span_t){text, len}, "name", key->name,
		       sizeof(key->name), err))
		return -1;
	return text[len] ? _read_word(span_of(text + len + 1), "version",
				      key->version, sizeof(key->version), err)
			 : 0;
}

static int _read_texts(json_object *app, lb_error_t *err)
{
	static const char *const needed[] = {"name", "version", "description",
					     "command", NULL};
	const char *page;
	lb_app_key_t key;

	if (lb_typed_word(app, "name", LINE_BYTES, err) ||
	    lb_typed_word(app, "version", LINE_BYTES, err) ||
	    lb_typed_text(app, "description", LINE_BYTES, err) ||
	    lb_typed_text(app, "homepage", LINE_BYTES, err) ||
	    lb_typed_word(app, "checksum", LINE_BYTES, err) ||
	    lb_typed_word(app, "type", LINE_BYTES, err) ||
	    lb_typed_text(app, "command", COMMAND_BYTES, err))
		return -1;
	for (size_t n = 0; needed[n]; n++)
		if (!lb_field(app, needed[n]))
			return lb_fail(err, "\"%s\" is missing", needed[n]);
	page = lb_field_text(app, "homepage");
	if (*page && ((!span_starts(span_of(page), "https://") &&
		       !span_starts(span_of(page), "http://")) ||
		      strchr(page, ' ')))
		return lb_fail(err, "\"homepage\" must start with https:// or "
				    "http://, and have no space");
	if (_read_word(span_of(lb_field_text(app, "name")), "name", key.name,
		       sizeof(key.name), err))
		return -1;
	return _read_word(span_of(lb_field_text(app, "version")), "version",
			  key.version, sizeof(key.version), err);
}

static int _read_checksum(json_object *app, lb_error_t *err)
{
	const char *digits = lb_field_text(app, "checksum");
	char text[sizeof(SHA256) + SHA256_DIGITS];

	if (!*digits)
		return 0;
	if (!strncmp(digits, SHA256, strlen(SHA256)))
		digits += strlen(SHA256);
	if (strspn(digits, LB_DIGITS "abcdef") != SHA256_DIGITS ||
	    digits[SHA256_DIGITS])
		return lb_fail(err, "\"checksum\" must be the 64 digits that "
				    "sha256sum prints");
	snprintf(text, sizeof(text), SHA256 "%.64s", digits);
	lb_put_text(app, "checksum", text);
	return 0;
}

static int _read_type(json_object *app, lb_error_t *err)
{
	static const char *const names[] = {[LB_TYPE_CPU] = "cpu",
					    [LB_TYPE_PARALLEL] = "parallel",
					    [LB_TYPE_MEM] = "mem",
					    [LB_TYPE_NET] = "net"};
	const char *word = lb_field_text(app, "type");
	lb_job_type_t type = lb_word_type(span_of(word));

	if (*word && type == LB_TYPE_NONE)
		return lb_fail(
			err,
			"\"type\" must be cpu, parallel, mem or net, not "
			"\"%.64s\"",
			word);
	lb_put_text(app, "type", names[type]);
	return 0;
}

static int _add_parameter(json_object *parameters, json_object *typed,
			  lb_error_t *err)
{
	json_object *parameter = lb_parameter_read(typed, err);
	const char *name = lb_field_text(parameter, "name");

	if (!parameter)
		return -1;
	lb_append(parameters, parameter);
	if (lb_parameter_find(parameters, name, strlen(name)) != parameter)
		return lb_fail(err, "another is named \"%s\"", name);
	return 0;
}

static int _read_parameters(json_object *app, json_object *typed,
			    lb_error_t *err)
{
	json_object *parameters =
		lb_put_value(app, "parameters", json_object_new_array());
	lb_error_t cause;

	if (!typed)
		return 0;
	if (!json_object_is_type(typed, json_type_array) ||
	    json_object_array_length(typed) > MOST_PARAMETERS)
		return lb_fail(err,
			       "\"parameters\" must be a list in [ ], of up to "
			       "%d",
			       MOST_PARAMETERS);
	for (size_t p = 0; p < json_object_array_length(typed); p++)
		if (_add_parameter(parameters, lb_item(typed, p), &cause))
			return lb_fail(err, "parameter %zu: %s", p + 1,
				       cause.text);
	return 0;
}

static int _read(json_object *app, lb_error_t *err)
{
	json_object *typed = json_object_get(lb_field(app, "parameters"));
	int rc = _read_texts(app, err) || _read_checksum(app, err) ||
		 _read_type(app, err) || _read_parameters(app, typed, err);
	lb_error_t cause;
	char *line;

	json_object_put(typed);
	if (rc)
		return -1;
	if (!(line = lb_template_expand(lb_field_text(app, "command"),
					lb_field(app, "parameters"), NULL,
					&cause)))
		return lb_fail(err, "\"command\": %s", cause.text);
	free(line);
	if (strlen(lb_json_line(app)) > LB_MAX_DESCRIPTION_BYTES)
		return lb_fail(err, "the description has more than %d bytes",
			       LB_MAX_DESCRIPTION_BYTES);
	return 0;
}

json_object *lb_description_read(json_object *typed, lb_error_t *err)
{
	static const char *const keys[] = {
		"name", "version", "description", "homepage", "checksum",
		"type", "command", "parameters",  NULL};
	json_object *app = lb_typed_keys(typed, keys, err);

	if (app && !_read(app, err))
		return app;
	json_object_put(app);
	return NULL;
}
