/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/calibrate/series.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SLOWDOWN 1e9
#define MAX_BYTES 1e12
#define MAX_BPS 1e15

#define HOST_LIST_CHARACTERS                                                   \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-,[]"

static const char *const kind_names[LB_SERIES_KINDS] = {
	"all_cpus", "half_cpus", "ping_pong", "stream", "primitive"};

const char *lb_series_kind_name(lb_series_kind_t kind)
{
	return kind_names[kind];
}

lb_series_kind_t lb_series_kind(const char *name)
{
	lb_series_kind_t kind = 0;

	while (kind < LB_SERIES_KINDS && strcmp(name, kind_names[kind]) != 0)
		kind++;
	return kind;
}

lb_series_t *lb_survey_series(lb_survey_t *survey, lb_series_kind_t kind,
			      const char *name, const char *nodes,
			      lb_error_t *err)
{
	lb_series_t *series = NULL;

	for (size_t s = 0; s < survey->count; s++) {
		lb_series_t *known = survey->series[s];

		if (known->kind == kind && !strcmp(known->name, name) &&
		    !strcmp(known->nodes, nodes))
			return known;
	}
	if (strlen(name) >= LB_SERIES_NAME_BYTES)
		lb_fail(err, "a name is longer than the limit of %d bytes",
			LB_SERIES_NAME_BYTES - 1);
	else if (strlen(nodes) >= LB_SERIES_NODES_BYTES ||
		 nodes[strspn(nodes, HOST_LIST_CHARACTERS)])
		lb_fail(err, "\"%.60s\" is not a host list of up to %d bytes",
			nodes, LB_SERIES_NODES_BYTES - 1);
	else if (survey->count == LB_MAX_SERIES)
		lb_fail(err, "more than the limit of %d curves", LB_MAX_SERIES);
	else if (!(series = calloc(1, sizeof(*series))))
		lb_fail(err, "out of memory");
	if (!series)
		return NULL;
	series->kind = kind;
	snprintf(series->name, sizeof(series->name), "%s", name);
	snprintf(series->nodes, sizeof(series->nodes), "%s", nodes);
	return survey->series[survey->count++] = series;
}

bool lb_survey_has(const lb_survey_t *survey, lb_series_kind_t kind)
{
	for (size_t s = 0; s < survey->count; s++)
		if (survey->series[s]->kind == kind)
			return true;
	return false;
}

void lb_survey_cut(lb_survey_t *survey, size_t count)
{
	while (survey->count > count) {
		lb_series_t *series = survey->series[--survey->count];

		free(series->points);
		free(series);
	}
}

static int check_point(lb_series_kind_t kind, double x, double y,
		       lb_error_t *err)
{
	if (!lb_series_is_cpu(kind)) {
		if (x >= 1 && x <= MAX_BYTES && y >= 0 && y <= MAX_BPS)
			return 0;
		return lb_fail(err, "%g bytes at %g bit/s is out of range", x,
			       y);
	}
	if (!(x >= 0 && x <= 100))
		return lb_fail(err, "a load of %g%% is not from 0 to 100", x);
	if (!(y > -100 && y <= MAX_SLOWDOWN))
		return lb_fail(err, "a slowdown of %g%% is out of range", y);
	if (x == 0 && y != 0)
		return lb_fail(err,
			       "the slowdown under no load is %g, not 0; give "
			       "the percent by which run times grew",
			       y);
	return 0;
}

int lb_series_add(lb_series_t *series, double x, double y, lb_error_t *err)
{
	size_t at = series->count;
	lb_point_t *points;

	if (check_point(series->kind, x, y, err))
		return -1;
	if (at == LB_MAX_POINTS)
		return lb_fail(err,
			       "more than the limit of %d points in a curve",
			       LB_MAX_POINTS);
	if (!(points = realloc(series->points, (at + 1) * sizeof(*points))))
		return lb_fail(err, "out of memory");
	for (; at && points[at - 1].x > x; at--)
		points[at] = points[at - 1];
	points[at] = (lb_point_t){x, y};
	series->points = points;
	series->count++;
	return 0;
}

bool lb_series_next(const lb_series_t *series, double after,
		    lb_repeats_t *sample)
{
	const lb_point_t *points = series->points;
	size_t first = 0, end = series->count;
	double sum = 0, squares = 0, repeats;

	while (first < end) {
		size_t middle = (first + end) / 2;

		if (points[middle].x > after)
			end = middle;
		else
			first = middle + 1;
	}
	if (first == series->count)
		return false;
	for (; end < series->count && points[end].x == points[first].x; end++)
		sum += points[end].y;
	repeats = (double) (end - first);
	*sample = (lb_repeats_t){points[first].x, sum / repeats, 0};
	for (size_t p = first; p < end; p++)
		squares += (points[p].y - sample->mean) *
			   (points[p].y - sample->mean);
	if (repeats > 1)
		sample->variance = squares / (repeats - 1) / repeats;
	return true;
}
