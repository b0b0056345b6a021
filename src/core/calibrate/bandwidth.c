/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/calibrate/bandwidth.h"

#include <math.h>
#include <string.h>

#define SMALL_BYTES 1024
#define LARGE_BYTES 1048576
#define MIN_SIZES 6
#define MIN_BPS 1e3
/* A change of protocol or an overflowing cache makes a dip or two. */
#define DIP 0.75
#define MAX_DIPS 3
/* Over the last doubling of the size. */
#define MAX_RISE 1.25
/* Every real network is slow for small messages. */
#define MAX_MEAN_SHARE 0.9
/* The error of a benchmark's clock. */
#define MAX_EXCESS 1.02

double lb_peak_bps(const lb_series_t *series)
{
	lb_repeats_t sample = {0};
	double peak = 0;

	while (lb_series_next(series, sample.x, &sample))
		peak = fmax(peak, sample.mean);
	return peak;
}

double lb_bps_at(const lb_series_t *series, double bytes)
{
	lb_repeats_t below = {0}, above;

	for (; lb_series_next(series, below.x, &above); below = above)
		if (above.x >= bytes)
			return below.mean + (above.mean - below.mean) *
						    (bytes - below.x) /
						    (above.x - below.x);
	return below.mean;
}

double lb_mean_bps(const lb_series_t *series)
{
	double sum = 0;

	for (int size = 0; size < LB_MESSAGE_SIZES; size++)
		sum += lb_bps_at(series, ldexp(1, size));
	return sum / LB_MESSAGE_SIZES;
}

static bool spans_sizes(const lb_series_t *series)
{
	lb_repeats_t sample = {0};
	size_t sizes = 0;

	while (lb_series_next(series, sample.x, &sample))
		sizes++;
	return sizes >= MIN_SIZES && series->points[0].x <= SMALL_BYTES &&
	       sample.x >= LARGE_BYTES;
}

static int check_shape(const lb_series_t *series, lb_error_t *doubt)
{
	double top_bytes, peak_bps = lb_peak_bps(series);
	int dips = 0;

	if (!spans_sizes(series))
		return lb_fail(doubt,
			       "%s needs %d or more message sizes, from at "
			       "most 1 KiB to at least 1 MiB",
			       series->name, MIN_SIZES);
	if (peak_bps < MIN_BPS ||
	    lb_mean_bps(series) > MAX_MEAN_SHARE * peak_bps)
		return lb_fail(doubt,
			       "%s is flat: its rate does not grow with the "
			       "size of messages",
			       series->name);
	for (int size = 1; size < LB_MESSAGE_SIZES; size++)
		dips += lb_bps_at(series, ldexp(1, size)) <
			DIP * lb_bps_at(series, ldexp(1, size - 1));
	if (dips > MAX_DIPS)
		return lb_fail(doubt,
			       "%s is too noisy: its rate falls sharply at %d "
			       "sizes; measure on a quiet network",
			       series->name, dips);
	top_bytes = series->points[series->count - 1].x;
	if (lb_bps_at(series, top_bytes) == peak_bps &&
	    peak_bps > MAX_RISE * lb_bps_at(series, top_bytes / 2))
		return lb_fail(doubt,
			       "%s still rises at %.0f bytes, so its peak is "
			       "not known",
			       series->name, top_bytes);
	return 0;
}

static bool is_of(const lb_series_t *series, const char *nodes)
{
	return !lb_series_is_cpu(series->kind) && !strcmp(series->nodes, nodes);
}

static const lb_series_t *fastest(const lb_survey_t *survey, const char *nodes,
				  lb_series_kind_t kind)
{
	const lb_series_t *best = NULL;

	for (size_t s = 0; s < survey->count; s++) {
		const lb_series_t *series = survey->series[s];

		if (series->kind == kind && is_of(series, nodes) &&
		    (!best || lb_peak_bps(series) > lb_peak_bps(best)))
			best = series;
	}
	return best;
}

/* Each primitive counts once. A stream is one only if it stands in. */
static double mean_of_primitives(const lb_survey_t *survey,
				 const lb_bandwidth_t *link)
{
	double sum = 0, count = 0;

	for (size_t s = 0; s < survey->count; s++) {
		const lb_series_t *series = survey->series[s];

		if (is_of(series, link->nodes) && spans_sizes(series) &&
		    (series->kind != LB_SERIES_STREAM ||
		     series == link->lead)) {
			sum += lb_mean_bps(series);
			count++;
		}
	}
	return sum / count;
}

/*
 * Load is light while what it leaves serves the fastest messages, and heavy
 * once that no longer serves the mean.
 */
void lb_bandwidth_derive(const lb_survey_t *survey, const char *nodes,
			 double link_bps, lb_bandwidth_t *link)
{
	const lb_series_t *stream = fastest(survey, nodes, LB_SERIES_STREAM);
	const lb_series_t *lead = fastest(survey, nodes, LB_SERIES_PING_PONG);
	double most_bps;

	*link = (lb_bandwidth_t){
		nodes, lead ? lead : stream, NAN, NAN, NAN, NAN, NAN, {""}};
	if (!link->lead) {
		lb_fail(&link->doubt, "there is no ping-pong or stream curve");
		return;
	}
	if (check_shape(link->lead, &link->doubt))
		return;
	link->peak_bps = lb_peak_bps(link->lead);
	link->mean_bps = mean_of_primitives(survey, link);
	most_bps = fmax(link->peak_bps, stream ? lb_peak_bps(stream) : 0);
	if (link_bps > 0 && most_bps > MAX_EXCESS * link_bps) {
		lb_fail(&link->doubt,
			"%.4g Gbit/s were measured, more than the link's "
			"%.4g; did both ends run on one node?",
			most_bps / 1e9, link_bps / 1e9);
		return;
	}
	link->bandwidth_bps = link_bps > 0 ? link_bps : most_bps;
	link->heavy = 100 * fmax(1 - link->mean_bps / link->bandwidth_bps, 0);
	if (link_bps > 0 || (lead && most_bps > link->peak_bps))
		link->light =
			100 * fmax(1 - link->peak_bps / link->bandwidth_bps, 0);
	else
		lb_fail(&link->doubt, "nothing shows how much more than its "
				      "messages the link carries; give --link");
}
