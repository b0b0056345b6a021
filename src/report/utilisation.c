/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How busy each node was under each set-up. */

#include <math.h>
#include <stdbool.h>

#include "report/html.h"
#include "report/sections.h"

/* Over the nodes that have a share, weighted by their CPUs. */
static double mean_share(const lb_scenario_t *scenario, const double *shares,
			 uint32_t first, uint32_t end)
{
	double busy_cpus = 0, cpus = 0;

	for (uint32_t i = first; i < end; i++) {
		if (isnan(shares[i]))
			continue;
		busy_cpus += shares[i] * lb_scenario_node(scenario, i)->cpus;
		cpus += lb_scenario_node(scenario, i)->cpus;
	}
	return cpus > 0 ? busy_cpus / cpus : NAN;
}

static void write_bar(FILE *out, const char *kind, double share)
{
	if (!isnan(share))
		fprintf(out,
			"<div class=\"meter %s\">%s"
			"<i style=\"--share:%.1f%%\"></i></div>",
			kind, lb_html_percent(share).text,
			100 * fmin(1, share));
}

static void write_row(FILE *out, const lb_figures_t *figures, uint32_t first,
		      uint32_t end)
{
	const lb_scenario_t *scenario = figures->scenario;

	fputs("<tr><td>", out);
	lb_html_nodes(out, scenario, first, end);
	fputs("</td>", out);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		const lb_setup_figures_t *f = figures->setups + s;

		fprintf(out, "<td class=c%d>",
			lb_html_setup_colour(scenario, s));
		write_bar(out, "held",
			  mean_share(scenario, f->held, first, end));
		write_bar(out, "used",
			  mean_share(scenario, f->used, first, end));
		fputs("</td>", out);
	}
	fputs("</tr>\n", out);
}

void lb_write_utilisation(FILE *out, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	const lb_run_t *runs = scenario->runs.items;
	uint32_t nodes = scenario->nodes.count;
	uint32_t per_row = lb_html_nodes_per_row(scenario);
	bool measured = false;

	for (size_t r = 0; r < scenario->runs.count; r++)
		measured |= runs[r].cpu_used != NULL;
	fprintf(out,
		"<h3>Utilisation of each node</h3>\n<p class=note>The share of "
		"its CPUs that jobs held during a run.%s</p>\n"
		"<div class=scroll><table class=meters><tr><th>Node</th>",
		measured ? " The thin bar is the CPU use that was measured, by "
			   "jobs and all else."
			 : "");
	for (uint32_t s = 0; s < scenario->setups.count; s++)
		lb_html(out, "<th>@</th>",
			lb_scenario_setup(scenario, s)->name);
	fputs("</tr>\n", out);
	for (uint32_t first = 0; first < nodes; first += per_row)
		write_row(out, figures, first,
			  first + per_row < nodes ? first + per_row : nodes);
	fputs("<tr><td>Least to most held</td>", out);
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		lb_spread_t held = figures->setups[s].held_by_node;

		lb_html(out, held.count ? "<td>@ to @</td>" : "<td>–</td>",
			lb_html_percent(held.least).text,
			lb_html_percent(held.most).text);
	}
	fputs("</tr></table></div>\n", out);
}
