/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "report/page.h"

#include "report/html.h"
#include "report/sections.h"

int lb_report_open(lb_report_t *report, const lb_results_t *results,
		   lb_error_t *err)
{
	const lb_scenario_t *scenarios = results->scenarios.items;

	report->results = results;
	for (size_t i = 0; i < results->scenarios.count; i++)
		if (!(report->scenarios[i] = lb_figures_new(scenarios + i)))
			return lb_fail(err, "out of memory");
	return 0;
}

void lb_report_close(lb_report_t *report)
{
	for (size_t i = 0; i < LB_MAX_SCENARIOS; i++)
		lb_figures_free(report->scenarios[i]);
}

static void write_head(FILE *out, const lb_results_t *results)
{
	const char *title =
		*results->title ? results->title : "Set-ups compared";

	lb_html(out,
		"<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
		"<meta name=viewport content=\"width=device-width\">\n"
		"<meta http-equiv=Content-Security-Policy content=\""
		"default-src 'none'; style-src 'unsafe-inline'\">\n"
		"<title>@</title>\n",
		title);
	lb_write_style(out);
	lb_html(out, "<main>\n<h1>@</h1>\n", title);
	for (size_t i = 0; i < results->notes.count; i++)
		lb_html(out, "<p class=note>@</p>\n",
			LB_ITEMS(char *, results->notes)[i]);
}

static void write_setups(FILE *out, const lb_scenario_t *scenario)
{
	fputs("<dl>\n", out);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		const char *text = lb_scenario_setup(scenario, s)->description;

		if (!*text)
			continue;
		fputs("<dt>", out);
		lb_html_setup(out, scenario, s);
		lb_html(out, "</dt><dd>@</dd>\n", text);
	}
	fputs("</dl>\n", out);
}

static int write_scenario(FILE *out, const lb_figures_t *figures, size_t index)
{
	const lb_scenario_t *scenario = figures->scenario;

	fprintf(out, "<section id=s%zu>\n", index + 1);
	lb_html(out, "<h2>@</h2>\n<p>@</p>\n", scenario->name,
		scenario->description);
	write_setups(out, scenario);
	if (scenario->runs.count) {
		lb_write_spread(out, figures);
		if (lb_write_timelines(out, figures))
			return -1;
		lb_write_utilisation(out, figures);
		lb_write_responses(out, figures);
		lb_write_slower(out, figures);
	} else {
		fputs("<p class=note>This scenario has no runs.</p>\n", out);
	}
	fputs("</section>\n", out);
	return 0;
}

int lb_report_write(FILE *out, const lb_report_t *report, lb_error_t *err)
{
	write_head(out, report->results);
	lb_write_summary(out, report);
	for (size_t i = 0; i < report->results->scenarios.count; i++)
		if (write_scenario(out, report->scenarios[i], i))
			return lb_fail(err, "out of memory");
	fputs("</main>\n</html>\n", out);
	return 0;
}
