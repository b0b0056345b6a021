/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The curves as text. */

#include <limits.h>
#include <math.h>
#include <string.h>

#include "cli/calibrate/print.h"
#include "cli/report.h"
#include "formats/label.h"

#define NAME_COLUMNS 24
#define BAR_COLUMNS 40

/* mark is where a line is drawn across the bars, or NAN. */
static void print_bar(double value, double top, double mark)
{
	double length = round(BAR_COLUMNS * value / top);
	double line = round(BAR_COLUMNS * mark / top);

	for (int column = 1; column <= fmax(length, line); column++)
		printf("%s%c", column == 1 ? "  " : "",
		       column == line	  ? '|'
		       : column <= length ? '='
					  : ' ');
	putchar('\n');
}

static void print_name(const char *nodes, const char *name)
{
	char text[LB_SERIES_NODES_BYTES + LB_SERIES_NAME_BYTES];
	lb_label_t label;

	snprintf(text, sizeof(text), "%s%s%s", nodes, *nodes ? " " : "", name);
	label = lb_label(text, NAME_COLUMNS);
	printf("#   %s%*s", label.text, NAME_COLUMNS - label.columns, "");
}

static void print_row(const lb_series_t *series, const lb_slowdown_t *curve)
{
	print_name(series->nodes, series->name);
	for (size_t s = 1; s < curve->count; s++) {
		lb_repeats_t sample;

		if (lb_series_next(series, curve->steps[s - 1].load, &sample) &&
		    sample.x == curve->steps[s].load)
			printf(" %7.1f%%", sample.mean);
		else
			printf(" %8s", "-");
	}
	putchar('\n');
}

static void print_slowdown(const lb_survey_t *survey, lb_series_kind_t kind,
			   const lb_advice_t *advice)
{
	const lb_slowdown_t *curve = &advice->slowdowns[kind];
	double tolerance = advice->premises.tolerance_percent, top = tolerance;

	if (curve->count == 1)
		return;
	printf("# Slowdown of jobs on %s CPUs\n",
	       kind == LB_SERIES_ALL_CPUS ? "all" : "half of the");
	print_name("", "Load");
	for (size_t s = 1; s < curve->count; s++) {
		printf(" %7g%%", curve->steps[s].load);
		top = fmax(top, curve->steps[s].mean);
	}
	putchar('\n');
	for (size_t s = 0; s < survey->count; s++)
		if (survey->series[s]->kind == kind)
			print_row(survey->series[s], curve);
	printf("#\n#     Load     Mean\n");
	for (size_t s = 1; s < curve->count; s++) {
		const lb_load_step_t *step = &curve->steps[s];
		char margin[32] = "";

		if (step->margin > 0)
			snprintf(margin, sizeof(margin), "+-%.1f",
				 step->margin);
		printf("#   %5g%% %7.1f%% %-7s", step->load, step->mean,
		       margin);
		print_bar(step->mean, top, tolerance);
	}
	if (!isnan(curve->crossing))
		printf("#   The mean reaches %g%% at a load of %.1f%%.\n",
		       tolerance, curve->crossing);
	putchar('\n');
}

static void print_rates(const lb_series_t *series)
{
	double peak_bps = lb_peak_bps(series);

	printf("#   %10s %17s\n", "Bytes", "Rate");
	for (int size = 0;
	     ldexp(1, size) <= series->points[series->count - 1].x; size++) {
		double bytes = ldexp(1, size), bps = lb_bps_at(series, bytes);

		if (bytes < series->points[0].x)
			continue;
		printf("#   %10.0f %17s", bytes, lb_rate_text(bps).text);
		print_bar(bps, fmax(peak_bps, 1), NAN);
	}
}

static void print_link(const lb_survey_t *survey, const lb_bandwidth_t *link)
{
	if (!link->lead || !link->lead->count)
		return;
	printf("# Bandwidth%s%s (%s)\n", *link->nodes ? " of " : "",
	       link->nodes, lb_label(link->lead->name, INT_MAX).text);
	print_rates(link->lead);
	puts("#");
	for (size_t s = 0; s < survey->count; s++) {
		const lb_series_t *series = survey->series[s];

		if (lb_series_is_cpu(series->kind) ||
		    strcmp(series->nodes, link->nodes) != 0)
			continue;
		print_name("", series->name);
		printf(" peak %s\n", lb_rate_text(lb_peak_bps(series)).text);
	}
	if (!isnan(link->mean_bps))
		printf("#   The mean over all sizes is %s.\n",
		       lb_rate_text(link->mean_bps).text);
	putchar('\n');
}

void lb_print_curves(const lb_survey_t *survey, const lb_advice_t *advice)
{
	print_slowdown(survey, LB_SERIES_ALL_CPUS, advice);
	print_slowdown(survey, LB_SERIES_HALF_CPUS, advice);
	for (size_t l = 0; l < advice->link_count; l++)
		print_link(survey, &advice->links[l]);
}
