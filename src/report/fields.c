/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "report/fields.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

lb_field_t lb_field_member(const lb_field_t *object, const char *key)
{
	return (lb_field_t){json_object_object_get(object->value, key), object,
			    key, 0, object->err};
}

lb_field_t lb_field_item(const lb_field_t *list, size_t index)
{
	return (lb_field_t){json_object_array_get_idx(list->value, index), list,
			    NULL, index, list->err};
}

static lb_error_t place_of(const lb_field_t *field)
{
	lb_error_t place = {""};

	for (; field; field = field->parent) {
		lb_error_t inner = place;

		if (field->key)
			lb_fail(&place, "%s%.60s%s", field->parent ? "." : "",
				field->key, inner.text);
		else
			lb_fail(&place, "[%zu]%s", field->index, inner.text);
	}
	return place;
}

int lb_field_fail(lb_field_t field, const char *format, ...)
{
	lb_error_t cause;
	va_list args;

	va_start(args, format);
	vsnprintf(cause.text, sizeof(cause.text), format, args);
	va_end(args);
	return lb_fail(field.err, "%s: %s", place_of(&field).text, cause.text);
}

int lb_field_expected(lb_field_t field, const char *wanted)
{
	const char *found = json_object_to_json_string_ext(
		field.value, JSON_C_TO_STRING_NOSLASHESCAPE);

	return lb_field_fail(field, "expected %s, found %.60s", wanted,
			     field.value ? found : "nothing");
}

int lb_field_object(lb_field_t field)
{
	if (json_object_is_type(field.value, json_type_object))
		return 0;
	return lb_field_expected(field, "an object in { }");
}

int lb_field_list(lb_field_t field, size_t least, size_t most, size_t *count)
{
	*count = 0;
	if (json_object_is_type(field.value, json_type_array))
		*count = json_object_array_length(field.value);
	else if (field.value || least)
		return lb_field_expected(field, "a list in [ ]");
	if (*count >= least && *count <= most)
		return 0;
	return lb_field_fail(field, "expected %zu to %zu items, found %zu",
			     least, most, *count);
}

static double number_of(json_object *value)
{
	if (json_object_is_type(value, json_type_int) ||
	    json_object_is_type(value, json_type_double))
		return json_object_get_double(value);
	return NAN;
}

int lb_field_number(lb_field_t field, double least, double most, double *out)
{
	char wanted[96];

	*out = number_of(field.value);
	if (*out >= least && *out <= most)
		return 0;
	snprintf(wanted, sizeof(wanted), "a number from %.12g to %.12g", least,
		 most);
	return lb_field_expected(field, wanted);
}

int lb_field_count(lb_field_t field, uint32_t least, uint32_t most,
		   uint32_t *out)
{
	double number = number_of(field.value);
	char wanted[96];

	if (number >= least && number <= most && number == floor(number)) {
		*out = (uint32_t) number;
		return 0;
	}
	snprintf(wanted, sizeof(wanted), "a whole number from %u to %u", least,
		 most);
	return lb_field_expected(field, wanted);
}

static const char *text_of(json_object *value)
{
	if (!json_object_is_type(value, json_type_string))
		return NULL;
	return json_object_get_string(value);
}

int lb_field_text(lb_field_t field, char **out)
{
	const char *text = field.value ? text_of(field.value) : "";

	if (!text)
		return lb_field_expected(field, "text in quotes");
	*out = strdup(text);
	return *out ? 0 : lb_fail(field.err, "out of memory");
}

int lb_field_new_name(lb_field_t field, json_object *names, char **out)
{
	const char *name = text_of(field.value);
	json_object *position;

	if (!name || !*name)
		return lb_field_expected(field, "a name in quotes");
	if (json_object_object_get_ex(names, name, NULL))
		return lb_field_expected(field, "a name that is not yet taken");
	position = json_object_new_int(json_object_object_length(names));
	if (position && !json_object_object_add(names, name, position))
		return lb_field_text(field, out);
	json_object_put(position);
	return lb_fail(field.err, "out of memory");
}

int lb_field_known_name(lb_field_t field, json_object *names,
			const char *wanted, uint32_t *position)
{
	const char *name = text_of(field.value);
	json_object *found;

	if (!name || !json_object_object_get_ex(names, name, &found))
		return lb_field_expected(field, wanted);
	*position = (uint32_t) json_object_get_int(found);
	return 0;
}
