/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How long jobs took from submission to end. */

#include <math.h>

#include "report/html.h"
#include "report/sections.h"

static void write_curves(FILE *out, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	double most_sec = 0;
	lb_axis_t axis;

	for (uint32_t s = 0; s < scenario->setups.count; s++)
		most_sec = fmax(most_sec, figures->setups[s].response_sec[100]);
	axis = lb_axis(most_sec);
	lb_html_open_chart(out, &axis);
	fputs("<b class=scale><small>100%</small><small>50%</small><small>0%"
	      "</small></b><div class=\"track curves\"><svg role=img "
	      "aria-label=\"Share of jobs by response time\" "
	      "viewBox=\"0 0 100 100\" preserveAspectRatio=none>\n",
	      out);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		const double *sec = figures->setups[s].response_sec;

		if (isnan(sec[0]))
			continue;
		fprintf(out, "<path class=c%d d=\"M0 100",
			lb_html_setup_colour(scenario, s));
		for (int percent = 1; percent <= 100; percent++)
			fprintf(out, "H%.2fV%d",
				100 * sec[percent] / axis.span_sec,
				100 - percent);
		lb_html(out, "\"><title>@</title></path>\n",
			lb_scenario_setup(scenario, s)->name);
	}
	fputs("</svg></div>\n", out);
	lb_html_close_chart(out, &axis);
}

static void write_table(FILE *out, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	uint32_t types = scenario->types.count > 1 ? scenario->types.count : 0;

	fputs("<div class=scroll><table><tr><th>Set-up</th><th>Mean</th>"
	      "<th>Median</th><th>95%</th><th>Longest</th><th>Mean wait</th>",
	      out);
	if (scenario->same_jobs)
		fputs("<th>Mean slowdown</th><th>Makespan</th>", out);
	for (uint32_t type = 0; type < types; type++) {
		const char *name = lb_scenario_type(scenario, type);

		lb_html(out, "<th>Mean, @</th>", *name ? name : "no type");
	}
	fputs("</tr>\n", out);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		const lb_setup_figures_t *f = figures->setups + s;

		fputs("<tr><td>", out);
		lb_html_setup(out, scenario, s);
		lb_html(out,
			"</td><td>@</td><td>@</td><td>@</td><td>@</td>"
			"<td>@</td>",
			lb_html_time(f->mean_response_sec).text,
			lb_html_time(f->response_sec[50]).text,
			lb_html_time(f->response_sec[95]).text,
			lb_html_time(f->response_sec[100]).text,
			lb_html_time(f->mean_wait_sec).text);
		if (scenario->same_jobs)
			fprintf(out, "<td>%.2f</td><td>%s</td>",
				f->mean_slowdown,
				lb_html_time(f->of[LB_MAKESPAN].mean).text);
		for (uint32_t type = 0; type < types; type++)
			lb_html(out, "<td>@</td>",
				lb_html_time(f->type_response_sec[type]).text);
		fputs("</tr>\n", out);
	}
	fputs("</table></div>\n", out);
}

void lb_write_responses(FILE *out, const lb_figures_t *figures)
{
	fputs("<h3>Response times</h3>\n<p class=note>The share of jobs, from "
	      "all repeats, that ended within a given time of their "
	      "submission. Further left is better.</p>\n",
	      out);
	write_curves(out, figures);
	write_table(out, figures);
}
