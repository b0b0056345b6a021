/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "catalogue/parameter.h"

#include <float.h>
#include <stdio.h>

#include "core/number.h"

#define NAME_BYTES 32
#define WORD_BYTES 64
#define DESCRIPTION_BYTES 256
/* A double holds each whole number of this length. */
#define MOST_DIGITS 15

bool lb_parameter_is(json_object *parameter, const char *type)
{
	return !strcmp(lb_field_text(parameter, "type"), type);
}

json_object *lb_parameter_find(json_object *parameters, const char *name,
			       size_t len)
{
	json_object *each;

	LB_EACH (each, parameters) {
		const char *own = lb_field_text(each, "name");

		if (strlen(own) == len && !strncasecmp(own, name, len))
			return each;
	}
	return NULL;
}

static int _read_number(json_object *parameter, const char *what,
			const char *text, double *value, lb_error_t *err)
{
	const char *digits = text + (*text == '-' || *text == '+');
	size_t len = strlen(digits);
	bool whole = lb_parameter_is(parameter, "integer");

	if (!lb_read_decimal(digits, len, DBL_MAX, value) ||
	    (whole && (digits[strspn(digits, LB_DIGITS)] || len > MOST_DIGITS)))
		return lb_fail(err, "\"%s\" must be %s, not \"%.64s\"", what,
			       whole ? "a whole number of up to 15 digits"
				     : "a number such as 2, 0.5 or 1e-5",
			       text);
	if (*text == '-')
		*value = -*value;
	return 0;
}

static int _check_number(json_object *parameter, const char *name,
			 const char *text, lb_error_t *err)
{
	json_object *min = lb_field(parameter, "min");
	json_object *max = lb_field(parameter, "max");
	double value = 0;

	if (_read_number(parameter, name, text, &value, err))
		return -1;
	if (min && value < json_object_get_double(min))
		return lb_fail(err, "\"%s\" must be at least %s, not %s", name,
			       json_object_get_string(min), text);
	if (max && value > json_object_get_double(max))
		return lb_fail(err, "\"%s\" must be at most %s, not %s", name,
			       json_object_get_string(max), text);
	return 0;
}

static bool _is_numeric(json_object *parameter)
{
	return lb_parameter_is(parameter, "integer") ||
	       lb_parameter_is(parameter, "number");
}

int lb_parameter_check(json_object *parameter, const char *value,
		       lb_error_t *err)
{
	const char *name = lb_field_text(parameter, "name");
	json_object *choices = lb_field(parameter, "choices"), *choice;

	if (_is_numeric(parameter))
		return _check_number(parameter, name, value, err);
	if (lb_parameter_is(parameter, "flag") && lb_typed_truth(value) < 0)
		return lb_fail(err, "\"%s\" must be yes or no, not \"%.64s\"",
			       name, value);
	if (!lb_parameter_is(parameter, "choice"))
		return 0;
	LB_EACH (choice, choices)
		if (!strcmp(json_object_get_string(choice), value))
			return 0;
	return lb_fail(err, "\"%s\" must be one of %.300s, not \"%.64s\"", name,
		       lb_json_line(choices), value);
}

static int _read_type(json_object *parameter, lb_error_t *err)
{
	if (lb_typed_word(parameter, "type", WORD_BYTES, err))
		return -1;
	if (!lb_field(parameter, "type"))
		lb_put_text(parameter, "type", "text");
	if (!_is_numeric(parameter) && !lb_parameter_is(parameter, "text") &&
	    !lb_parameter_is(parameter, "file") &&
	    !lb_parameter_is(parameter, "choice") &&
	    !lb_parameter_is(parameter, "flag"))
		return lb_fail(err,
			       "\"type\" must be text, file, integer, number, "
			       "choice or flag, not \"%s\"",
			       lb_field_text(parameter, "type"));
	if (lb_parameter_is(parameter, "flag") &&
	    !lb_field(parameter, "option"))
		return lb_fail(err, "a flag needs an \"option\", such as -v");
	return 0;
}

static int _read_bound(json_object *parameter, const char *key, lb_error_t *err)
{
	char text[32];
	double value = 0;

	if (!lb_field(parameter, key))
		return 0;
	if (!_is_numeric(parameter))
		return lb_fail(err, "\"%s\" is only for an integer or a number",
			       key);
	if (_read_number(parameter, key, lb_field_text(parameter, key), &value,
			 err))
		return -1;
	if (value > 1e300 || value < -1e300)
		return lb_fail(err, "\"%s\" is beyond 1e300", key);
	snprintf(text, sizeof(text), "%.15g", value + 0.0);
	lb_put_value(parameter, key,
		     json_object_new_double_s(strtod(text, NULL), text));
	return 0;
}

static int _read_bounds(json_object *parameter, lb_error_t *err)
{
	if (_read_bound(parameter, "min", err) ||
	    _read_bound(parameter, "max", err))
		return -1;
	if (!lb_field(parameter, "min"))
		return 0;
	return _check_number(parameter, "min", lb_field_text(parameter, "min"),
			     err);
}

static int _read_choices(json_object *parameter, lb_error_t *err)
{
	json_object *typed = lb_field(parameter, "choices"), *choices;

	if (!lb_parameter_is(parameter, "choice"))
		return typed ? lb_fail(err, "\"choices\" is only for the type "
					    "choice")
			     : 0;
	if (!lb_item(typed, 0))
		return lb_fail(err,
			       "a choice needs \"choices\", a list in [ ]");
	choices = json_object_new_array();
	for (size_t c = 0; c < json_object_array_length(typed); c++) {
		json_object *choice = lb_item(typed, c);

		lb_fail(err, "\"choices\" has an empty one");
		if (!choice ||
		    lb_typed_line(choice, "choices", WORD_BYTES, err) ||
		    !*json_object_get_string(choice)) {
			json_object_put(choices);
			return -1;
		}
		lb_append(choices, json_object_new_string(
					   json_object_get_string(choice)));
	}
	lb_put_value(parameter, "choices", choices);
	return 0;
}

static int _read_default(json_object *parameter, lb_error_t *err)
{
	const char *value = lb_field_text(parameter, "default");
	bool flag = lb_parameter_is(parameter, "flag");
	int required = !*value && !flag;

	if (*value && lb_parameter_check(parameter, value, err))
		return -1;
	if (lb_field(parameter, "required"))
		required = lb_typed_truth(lb_field_text(parameter, "required"));
	if (required < 0)
		return lb_fail(err, "\"required\" must be true or false");
	if (required && (*value || flag))
		return lb_fail(err, "a flag, or one with a \"default\", cannot "
				    "be \"required\"");
	lb_put_flag(parameter, "required", required);
	if (flag)
		lb_put_text(parameter, "default",
			    lb_typed_truth(value) > 0 ? "yes" : "no");
	return 0;
}

static int _read(json_object *parameter, lb_error_t *err)
{
	const char *name;

	if (lb_typed_word(parameter, "name", NAME_BYTES, err) ||
	    lb_typed_text(parameter, "description", DESCRIPTION_BYTES, err) ||
	    lb_typed_text(parameter, "default", LB_MAX_VALUE_BYTES, err) ||
	    lb_typed_text(parameter, "option", WORD_BYTES, err))
		return -1;
	name = lb_field_text(parameter, "name");
	if (!strspn(name, LB_LOWER) ||
	    name[strspn(name, LB_LOWER LB_DIGITS "_")] || !strcmp(name, "path"))
		return lb_fail(err, "\"name\" must be a letter, then letters, "
				    "digits and _, and not \"path\"");
	if (!lb_field(parameter, "description"))
		lb_put_value(parameter, "description",
			     json_object_new_string(""));
	if (_read_type(parameter, err) || _read_bounds(parameter, err) ||
	    _read_choices(parameter, err))
		return -1;
	return _read_default(parameter, err);
}

json_object *lb_parameter_read(json_object *typed, lb_error_t *err)
{
	static const char *const keys[] = {
		"name", "description", "type",	  "required", "default",
		"min",	"max",	       "choices", "option",   NULL};
	json_object *parameter = lb_typed_keys(typed, keys, err);

	if (parameter && !_read(parameter, err))
		return parameter;
	json_object_put(parameter);
	return NULL;
}
