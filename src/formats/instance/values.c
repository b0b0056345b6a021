/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Single values of the JSON, and the messages about them. */

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "formats/instance/reader.h"

/* Equal but for letter case and at most one wrong, extra or lost letter. */
static bool resembles(const char *a, const char *b)
{
	while (*a && tolower((unsigned char) *a) == *b) {
		a++;
		b++;
	}
	return (!*a && !*b) || (*a && !strcasecmp(a + 1, b)) ||
	       (*b && !strcasecmp(a, b + 1)) ||
	       (*a && *b && !strcasecmp(a + 1, b + 1));
}

/* Unknown keys are allowed, but "slot" for "slots" would change the plan. */
void lb_reader_check_key(lb_reader_t *r, const char *key,
			 const char *const *known)
{
	for (; *known && !r->instance->warning.text[0]; known++)
		if (strcmp(key, *known) != 0 && resembles(key, *known))
			lb_fail(&r->instance->warning,
				"the key \"%s\" is ignored; is it \"%s\"?", key,
				*known);
}

static const char *spell(json_object *value)
{
	return json_object_to_json_string_ext(value,
					      JSON_C_TO_STRING_NOSLASHESCAPE);
}

int lb_reader_fail(lb_reader_t *r, const char *field, json_object *value,
		   const char *wanted)
{
	return lb_fail(r->err, "%s[%zu]%s: expected %s, found %.60s", r->list,
		       r->index, field, wanted, spell(value));
}

int lb_reader_check_object(lb_reader_t *r, json_object *item,
			   const char *const *known, const char *required)
{
	if (!json_object_is_type(item, json_type_object)) {
		char wanted[64];

		snprintf(wanted, sizeof(wanted), "an object like {\"%s\": 1.5}",
			 required);
		return lb_reader_fail(r, "", item, wanted);
	}
	if (!json_object_object_get_ex(item, required, NULL))
		return lb_fail(r->err, "%s[%zu].%s: missing from %.80s",
			       r->list, r->index, required, spell(item));
	json_object_object_foreach(item, key, value)
	{
		(void) value;
		lb_reader_check_key(r, key, known);
	}
	return 0;
}

double lb_reader_number(json_object *value)
{
	double number = json_object_get_double(value);

	if (json_object_is_type(value, json_type_int))
		return json_object_get_uint64(value) < UINT64_MAX ? number
								  : NAN;
	if (json_object_is_type(value, json_type_double) && isfinite(number))
		return number;
	return NAN;
}

int lb_reader_seconds(lb_reader_t *r, const char *field, json_object *value,
		      double *seconds)
{
	*seconds = lb_reader_number(value);
	if (*seconds >= 0)
		return 0;
	return lb_reader_fail(r, field, value, "a finite number of 0 or more");
}

bool lb_reader_is_whole(double number, double least, double most)
{
	return number >= least && number <= most && number == floor(number);
}

int lb_reader_check_triple(lb_reader_t *r, json_object *item, const char *form)
{
	if (json_object_is_type(item, json_type_array) &&
	    json_object_array_length(item) == 3)
		return 0;
	return lb_reader_fail(r, "", item, form);
}

int lb_reader_divisor(lb_reader_t *r, const char *field, json_object *value,
		      double *divisor)
{
	*divisor = lb_reader_number(value);
	if (*divisor > 0 && isfinite(1 / *divisor))
		return 0;
	return lb_reader_fail(r, field, value, "a finite number above 0");
}

int lb_reader_name(lb_reader_t *r, const char *field, json_object *value,
		   const char **name)
{
	*name = json_object_get_string(value);
	if (!value || json_object_is_type(value, json_type_string) ||
	    !isnan(lb_reader_number(value)))
		return 0;
	return lb_reader_fail(r, field, value, "a string");
}
