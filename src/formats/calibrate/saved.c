/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Saved measurements. */

#include <limits.h>
#include <string.h>

#include "formats/calibrate/readers.h"
#include "formats/json_walk.h"
#include "formats/label.h"
#include "formats/text.h"

typedef struct {
	lb_json_walk_t walk;
	lb_survey_t *survey;
	bool versioned, has_series;
} reader_t;

static json_object *new_number(double value)
{
	return json_object_new_double_s(value, lb_number_text(value).text);
}

static json_object *new_series(const lb_series_t *series)
{
	json_object *object = json_object_new_object();
	json_object *points = json_object_new_array();

	json_object_object_add(
		object, "kind",
		json_object_new_string(lb_series_kind_name(series->kind)));
	json_object_object_add(
		object, "name",
		json_object_new_string(lb_label(series->name, INT_MAX).text));
	json_object_object_add(object, "nodes",
			       json_object_new_string(series->nodes));
	if (series->taken_percent > 0)
		json_object_object_add(object, "taken",
				       new_number(series->taken_percent));
	for (size_t p = 0; p < series->count; p++) {
		json_object *pair = json_object_new_array();

		json_object_array_add(pair, new_number(series->points[p].x));
		json_object_array_add(pair, new_number(series->points[p].y));
		json_object_array_add(points, pair);
	}
	json_object_object_add(object, "points", points);
	return object;
}

json_object *lb_survey_json(const lb_survey_t *survey)
{
	json_object *object = json_object_new_object();
	json_object *list = json_object_new_array();

	for (size_t s = 0; s < survey->count; s++)
		json_object_array_add(list, new_series(survey->series[s]));
	json_object_object_add(object, "version",
			       json_object_new_int(LB_SURVEY_VERSION));
	json_object_object_add(object, "series", list);
	return object;
}

static bool is_number(const json_object *value)
{
	return json_object_is_type(value, json_type_int) ||
	       json_object_is_type(value, json_type_double);
}

static const char *text_of(json_object *object, const char *key)
{
	json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, json_type_string)
		       ? json_object_get_string(value)
		       : "";
}

static int read_point(lb_series_t *series, json_object *pair, lb_error_t *err)
{
	if (!json_object_is_type(pair, json_type_array) ||
	    json_object_array_length(pair) != 2 ||
	    !is_number(json_object_array_get_idx(pair, 0)) ||
	    !is_number(json_object_array_get_idx(pair, 1)))
		return lb_fail(err, "each point must be a list of two numbers");
	return lb_series_add(
		series,
		json_object_get_double(json_object_array_get_idx(pair, 0)),
		json_object_get_double(json_object_array_get_idx(pair, 1)),
		err);
}

static int read_series(lb_survey_t *survey, json_object *item, lb_error_t *err)
{
	lb_series_kind_t kind = lb_series_kind(text_of(item, "kind"));
	json_object *points = json_object_object_get(item, "points");
	double taken =
		json_object_get_double(json_object_object_get(item, "taken"));
	lb_series_t *series;

	if (kind == LB_SERIES_KINDS)
		return lb_fail(err, "\"kind\" must be all_cpus, half_cpus, "
				    "ping_pong, stream or primitive");
	if (!json_object_is_type(points, json_type_array) ||
	    !json_object_array_length(points))
		return lb_fail(err, "it has no \"points\"");
	if (!(taken >= 0 && taken <= 100))
		return lb_fail(err, "\"taken\" must be from 0 to 100");
	series = lb_survey_series(survey, kind, text_of(item, "name"),
				  text_of(item, "nodes"), err);
	if (!series)
		return -1;
	if (taken > series->taken_percent)
		series->taken_percent = taken;
	for (size_t p = 0; p < json_object_array_length(points); p++)
		if (read_point(series, json_object_array_get_idx(points, p),
			       err))
			return -1;
	return 0;
}

static int on_series(void *context, size_t index, json_object *item)
{
	reader_t *r = context;
	lb_error_t cause;

	r->has_series = true;
	if (read_series(r->survey, item, &cause))
		return lb_fail(r->walk.err, "series[%zu]: %s", index,
			       cause.text);
	return 0;
}

static int on_member(void *context, const char *key)
{
	reader_t *r = context;
	json_object *value;
	int rc = 0;

	if (!strcmp(key, "series"))
		return lb_json_walk_list(&r->walk, key, on_series, r);
	if (lb_json_walk_value(&r->walk, &value))
		return -1;
	if (!strcmp(key, "version")) {
		r->versioned = true;
		if (json_object_get_double(value) != LB_SURVEY_VERSION)
			rc = lb_fail(r->walk.err,
				     "version %.20s, where this lbhoa reads "
				     "version %d",
				     json_object_to_json_string(value),
				     LB_SURVEY_VERSION);
	}
	json_object_put(value);
	return rc;
}

int lb_survey_parse(const char *text, lb_survey_t *survey, lb_error_t *err)
{
	reader_t r = {.survey = survey};
	int rc;

	if (*lb_text_start(text) != '{')
		return lb_fail(err, "not the JSON that --save writes");
	if (lb_json_walk_open(&r.walk, text, err))
		return -1;
	rc = lb_json_walk_document(&r.walk, on_member, &r);
	lb_json_walk_close(&r.walk);
	if (!rc && !(r.versioned && r.has_series))
		return lb_fail(err,
			       "no \"version\" or no \"series\", as --save "
			       "writes them");
	return rc;
}
