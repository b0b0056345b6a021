/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The top of the page: each set-up against the baseline and the rival. */

#include <math.h>

#include "report/html.h"
#include "report/sections.h"

static void write_gain(FILE *out, double gain, const char *better,
		       const char *worse)
{
	fprintf(out, "%.1f%% %s", 100 * fabs(gain), gain >= 0 ? better : worse);
}

static void write_comparison(FILE *out, const lb_figures_t *figures,
			     uint32_t setup, int against)
{
	lb_spread_t gain;

	if (against < 0)
		return;
	gain = lb_figures_gain(figures, setup, against);
	fputs("<td>", out);
	if (setup == (uint32_t) against || !gain.count)
		fputs("–", out);
	else
		write_gain(out, gain.mean, "sooner", "later");
	fputs("</td>", out);
}

static void write_target(FILE *out, const lb_figures_t *figures,
			 const lb_target_t *target)
{
	static const char *const badges[] = {
		[LB_TARGET_UNMEASURED] = "<b class=badge>Not measured</b>",
		[LB_TARGET_MISSED] = "<b class=\"badge missed\">Missed</b>",
		[LB_TARGET_MET] = "<b class=\"badge met\">Met</b>"};
	const lb_scenario_t *scenario = figures->scenario;
	lb_spread_t gain =
		lb_figures_gain(figures, target->setup, target->against);

	fprintf(out, "<p class=target>%s<span>",
		badges[lb_figures_outcome(figures, target)]);
	lb_html(out, "Target: @ ",
		lb_scenario_setup(scenario, target->setup)->name);
	fprintf(out, "%.4g%% %s", 100 * fabs(target->gain),
		target->gain >= 0 ? "sooner" : "later at most");
	lb_html(out, " than @.",
		lb_scenario_setup(scenario, target->against)->name);
	if (gain.count) {
		fputs(" It was ", out);
		write_gain(out, gain.mean, "sooner", "later");
		fputc('.', out);
	}
	if (gain.count > 1) {
		fprintf(out, " <small>Worst of %u repeats: ", gain.count);
		write_gain(out, gain.least, "sooner", "later");
		fputs("; best: ", out);
		write_gain(out, gain.most, "sooner", "later");
		fputs(".</small>", out);
	}
	fputs("</span></p>\n", out);
}

static void write_card(FILE *out, const lb_figures_t *figures, size_t index)
{
	const lb_scenario_t *scenario = figures->scenario;
	const int others[] = {figures->with_role[LB_ROLE_BASELINE],
			      figures->with_role[LB_ROLE_RIVAL]};

	fprintf(out, "<div class=card><h3><a href=\"#s%zu\">", index + 1);
	lb_html(out,
		"@</a></h3>\n<div class=scroll><table><tr><th>Set-up</th>"
		"<th>@</th>",
		scenario->name, lb_html_goal(scenario->goal));
	for (int k = 0; k < 2; k++)
		if (others[k] >= 0)
			lb_html(out, "<th>Against @</th>",
				lb_scenario_setup(scenario, others[k])->name);
	fputs("</tr>\n", out);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		lb_spread_t score = figures->setups[s].of[scenario->goal];

		fputs(lb_scenario_setup(scenario, s)->role == LB_ROLE_SUBJECT
			      ? "<tr class=subject><td>"
			      : "<tr><td>",
		      out);
		lb_html_setup(out, scenario, s);
		lb_html(out, "</td><td>@</td>", lb_html_time(score.mean).text);
		for (int k = 0; k < 2; k++)
			write_comparison(out, figures, s, others[k]);
		fputs("</tr>\n", out);
	}
	fputs("</table></div>\n", out);
	for (size_t t = 0; t < scenario->targets.count; t++)
		write_target(out, figures,
			     LB_ITEMS(lb_target_t, scenario->targets) + t);
	fputs("</div>\n", out);
}

void lb_write_summary(FILE *out, const lb_report_t *report)
{
	size_t count = report->results->scenarios.count, targets = 0, met = 0;

	for (size_t i = 0; i < count; i++) {
		const lb_figures_t *figures = report->scenarios[i];
		const lb_vector_t *list = &figures->scenario->targets;

		for (size_t t = 0; t < list->count; t++, targets++)
			met += lb_figures_outcome(figures,
						  LB_ITEMS(lb_target_t, *list) +
							  t) == LB_TARGET_MET;
	}
	fputs("<h2>Summary", out);
	if (targets)
		fprintf(out, ": %zu of %zu target%s met", met, targets,
			targets == 1 ? "" : "s");
	fputs("</h2>\n<p class=note>Times are means over the repeats, and "
	      "shorter is better. Makespan lasts from the first submission to "
	      "the last end; a job's response, from its submission to its end."
	      "</p>\n<div class=cards>\n",
	      out);
	for (size_t i = 0; i < count; i++)
		write_card(out, report->scenarios[i], i);
	fputs("</div>\n", out);
}
