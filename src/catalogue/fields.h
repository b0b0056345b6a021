/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The members of a JSON object, which may be NULL or no object at all. */

#ifndef LBHOA_CATALOGUE_FIELDS_H
#define LBHOA_CATALOGUE_FIELDS_H

#include <json.h>
#include <stdbool.h>
#include <stdint.h>

/* NULL if it is missing or null. */
static inline json_object *lb_field(json_object *object, const char *key)
{
	json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return value;
}

/* Empty if it is missing or null. A number is as it was spelt. */
static inline const char *lb_field_text(json_object *object, const char *key)
{
	const char *text = json_object_get_string(lb_field(object, key));

	return text ? text : "";
}

static inline int64_t lb_field_whole(json_object *object, const char *key)
{
	return json_object_get_int64(lb_field(object, key));
}

static inline bool lb_field_flag(json_object *object, const char *key)
{
	return json_object_get_boolean(lb_field(object, key));
}

/* NULL past the end, and for what is no list. */
static inline json_object *lb_item(json_object *list, size_t index)
{
	return json_object_is_type(list, json_type_array)
		       ? json_object_array_get_idx(list, index)
		       : NULL;
}

/* Over a list's items, up to the first null. */
#define LB_EACH(item, list)                                                    \
	for (size_t item##_at = 0; ((item) = lb_item(list, item##_at));        \
	     item##_at++)

/* These take over what they add, and return it. */
static inline json_object *lb_put_value(json_object *object, const char *key,
					json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

static inline json_object *lb_append(json_object *list, json_object *value)
{
	json_object_array_add(list, value);
	return value;
}

/* Null for an empty text. */
static inline void lb_put_text(json_object *object, const char *key,
			       const char *text)
{
	lb_put_value(object, key,
		     text && *text ? json_object_new_string(text) : NULL);
}

static inline void lb_put_whole(json_object *object, const char *key,
				int64_t value)
{
	lb_put_value(object, key, json_object_new_int64(value));
}

static inline void lb_put_flag(json_object *object, const char *key, bool value)
{
	lb_put_value(object, key, json_object_new_boolean(value));
}

/* An object with the version of the JSON that commands print. */
static inline json_object *lb_new_answer(void)
{
	json_object *answer = json_object_new_object();

	lb_put_whole(answer, "version", 1);
	return answer;
}

/* On one line. The object owns the text. */
static inline const char *lb_json_line(json_object *object)
{
	return json_object_to_json_string_ext(object,
					      JSON_C_TO_STRING_NOSLASHESCAPE);
}

#endif
