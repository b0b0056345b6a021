/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/typed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/hints/span.h"

static int _fail_key(const char *key, const char *const *keys, lb_error_t *err)
{
	char known[256];
	size_t len = 0;

	for (; *keys; keys++)
		len += snprintf(known + len, sizeof(known) - len, "%s%s",
				len ? ", " : "", *keys);
	return lb_fail(err, "unknown key \"%.64s\": expected %s", key, known);
}

static int _copy_keys(json_object *typed, const char *const *keys,
		      json_object *copy, lb_error_t *err)
{
	if (!json_object_is_type(typed, json_type_object))
		return lb_fail(err, "expected an object in { }");
	for (size_t k = 0; keys[k]; k++)
		lb_put_value(copy, keys[k], NULL);
	json_object_object_foreach(typed, key, value)
	{
		size_t k = 0;

		while (keys[k] && strcasecmp(keys[k], key) != 0)
			k++;
		if (!keys[k])
			return _fail_key(key, keys, err);
		if (lb_field(copy, keys[k]))
			return lb_fail(err, "\"%s\" is given twice", keys[k]);
		lb_put_value(copy, keys[k], json_object_get(value));
	}
	return 0;
}

json_object *lb_typed_keys(json_object *typed, const char *const *keys,
			   lb_error_t *err)
{
	json_object *copy = json_object_new_object();

	if (!_copy_keys(typed, keys, copy, err))
		return copy;
	json_object_put(copy);
	return NULL;
}

int lb_typed_line(json_object *value, const char *what, size_t most_bytes,
		  lb_error_t *err)
{
	const char *text = json_object_get_string(value);
	size_t len;

	if (!text)
		return 0;
	if (json_object_is_type(value, json_type_array) ||
	    json_object_is_type(value, json_type_object))
		return lb_fail(err, "\"%s\" must be a text", what);
	len = json_object_is_type(value, json_type_string)
		      ? (size_t) json_object_get_string_len(value)
		      : strlen(text);
	if (len > most_bytes)
		return lb_fail(err, "\"%s\" has more than %zu bytes", what,
			       most_bytes);
	for (size_t i = 0; i < len; i++)
		if ((unsigned char) text[i] < ' ' || text[i] == '\x7f')
			return lb_fail(err,
				       "\"%s\" must be one line, with no tab "
				       "or other control character",
				       what);
	return 0;
}

int lb_typed_text(json_object *object, const char *key, size_t most_bytes,
		  lb_error_t *err)
{
	if (lb_typed_line(lb_field(object, key), key, most_bytes, err))
		return -1;
	lb_put_text(object, key, lb_field_text(object, key));
	return 0;
}

int lb_typed_word(json_object *object, const char *key, size_t most_bytes,
		  lb_error_t *err)
{
	char *word;

	if (lb_typed_text(object, key, most_bytes, err))
		return -1;
	if (!(word = strdup(lb_field_text(object, key))))
		return lb_fail(err, "out of memory");
	for (char *at = word; *at; at++)
		*at = (char) lower(*at);
	lb_put_text(object, key, word);
	free(word);
	return 0;
}

int lb_typed_truth(const char *text)
{
	static const char *const words[] = {"no",  "yes", "false", "true",
					    "off", "on",  "0",	   "1"};

	for (size_t w = 0; w < sizeof(words) / sizeof(*words); w++)
		if (!strcasecmp(text, words[w]))
			return (int) (w % 2);
	return -1;
}
