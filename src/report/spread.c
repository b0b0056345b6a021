/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each set-up's score in every repeat. */

#include <math.h>

#include "report/html.h"
#include "report/sections.h"

static void write_row(FILE *out, const lb_figures_t *figures, uint32_t setup,
		      double span_sec)
{
	const lb_scenario_t *scenario = figures->scenario;
	const lb_setup_figures_t *f = figures->setups + setup;
	lb_spread_t score = f->of[scenario->goal];

	lb_html(out, "<b>@ <small>@</small></b>",
		lb_scenario_setup(scenario, setup)->name,
		lb_html_time(score.mean).text);
	fprintf(out, "<div class=\"track spread c%d\">",
		lb_html_setup_colour(scenario, setup));
	if (score.count)
		fprintf(out, "<i class=mean style=\"width:%.2f%%\"></i>",
			100 * score.mean / span_sec);
	if (scenario->ideal_sec > 0)
		fprintf(out, "<i class=ideal style=\"left:%.2f%%\"></i>",
			100 * scenario->ideal_sec / span_sec);
	for (uint32_t repeat = 1; repeat <= LB_MAX_REPEATS; repeat++)
		if (!isnan(f->score_sec[repeat]))
			fprintf(out,
				"<i class=dot style=\"left:%.2f%%\" "
				"title=\"Repeat %u: %s\"></i>",
				100 * f->score_sec[repeat] / span_sec, repeat,
				lb_html_time(f->score_sec[repeat]).text);
	fputs("</div>\n", out);
}

void lb_write_spread(FILE *out, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	double most_sec = scenario->ideal_sec;
	lb_axis_t axis;

	for (uint32_t s = 0; s < scenario->setups.count; s++)
		most_sec = fmax(most_sec,
				figures->setups[s].of[scenario->goal].most);
	axis = lb_axis(most_sec);
	lb_html(out,
		"<h3>@ over the repeats</h3>\n<p class=note>A dot is one "
		"repeat, and the bar their mean.",
		lb_html_goal(scenario->goal));
	if (scenario->ideal_sec > 0)
		lb_html(out, " The dashed line is the ideal, @.",
			lb_html_time(scenario->ideal_sec).text);
	fputs("</p>\n", out);
	lb_html_open_chart(out, &axis);
	for (uint32_t s = 0; s < scenario->setups.count; s++)
		write_row(out, figures, s, axis.span_sec);
	lb_html_close_chart(out, &axis);
}
