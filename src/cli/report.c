/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/report.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "formats/label.h"
#include "formats/text.h"

lb_short_text_t lb_time_text(double sec)
{
	lb_short_text_t out = {"?"};
	time_t when = (time_t) sec;
	struct tm local;

	if (localtime_r(&when, &local))
		strftime(out.text, sizeof(out.text), "%FT%T", &local);
	return out;
}

lb_short_text_t lb_span_text(double sec)
{
	static const struct {
		const char *name;
		double sec;
	} units[] = {{"d", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}};
	lb_short_text_t out;
	size_t u = 0;

	while (units[u].sec > 1 && sec < 2 * units[u].sec)
		u++;
	snprintf(out.text, sizeof(out.text), "%.0f %s",
		 fmax(sec, 0) / units[u].sec, units[u].name);
	return out;
}

lb_short_text_t lb_rate_text(double bps)
{
	lb_short_text_t out;

	snprintf(out.text, sizeof(out.text), "%.4g %cbit/s",
		 bps / (bps < 1e9 ? 1e6 : 1e9), bps < 1e9 ? 'M' : 'G');
	return out;
}

void lb_json_text(json_object *object, const char *key, const char *text)
{
	json_object *value = NULL;

	/* json-c would pass on bytes that are not UTF-8. */
	if (text && *text)
		value = json_object_new_string(lb_label(text, INT_MAX).text);
	json_object_object_add(object, key, value);
}

void lb_json_number(json_object *object, const char *key, double value)
{
	json_object *number = NULL;

	if (isfinite(value))
		number = json_object_new_double_s(value,
						  lb_number_text(value).text);
	json_object_object_add(object, key, number);
}

void lb_json_flag(json_object *object, const char *key, bool value)
{
	json_object_object_add(object, key, json_object_new_boolean(value));
}

void lb_json_source(json_object *object, lb_load_source_t source,
		    double age_sec)
{
	lb_json_text(object, "source",
		     source == LB_FROM_NOWHERE ? NULL : lb_source_name(source));
	lb_json_number(object, "age", round(age_sec));
}

json_object *lb_json_group(json_object *object, const char *key, bool present)
{
	json_object *group = present ? json_object_new_object() : NULL;

	json_object_object_add(object, key, group);
	return group;
}

json_object *lb_json_list(json_object *object, const char *key)
{
	json_object *list = json_object_new_array();

	json_object_object_add(object, key, list);
	return list;
}

json_object *lb_json_item(json_object *list)
{
	json_object *item = json_object_new_object();

	json_object_array_add(list, item);
	return item;
}

void lb_json_print(json_object *object)
{
	puts(json_object_to_json_string_ext(
		object,
		JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(object);
}
