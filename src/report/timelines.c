/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A chart for each run of a scenario, all on one time scale. */

#include <math.h>
#include <stdbool.h>

#include "report/html.h"
#include "report/sections.h"

/* Beyond these a browser grows slow, and a box is thinner than a pixel. */
#define MAX_BOXES_IN_CHART 2000
#define MAX_CHARTS 60

static bool shows_each_job(const lb_scenario_t *scenario)
{
	const lb_run_t *runs = scenario->runs.items;
	size_t cpus = 0;

	for (uint32_t i = 0; i < scenario->nodes.count; i++)
		cpus += lb_scenario_node(scenario, i)->cpus;
	for (size_t r = 0; r < scenario->runs.count; r++)
		if (runs[r].job_nodes.count > MAX_BOXES_IN_CHART)
			return false;
	return cpus <= LB_GANTT_MAX_CPUS;
}

static void write_legend(FILE *out, const lb_scenario_t *scenario)
{
	const lb_run_t *runs = scenario->runs.items;
	bool has_load = false;

	if (!shows_each_job(scenario)) {
		fputs("<p class=note>There are too many jobs or CPUs to draw "
		      "each. The bluer a row, the more of its CPUs were "
		      "held.</p>\n",
		      out);
		return;
	}
	fputs("<p class=legend>", out);
	for (uint32_t type = 0; type < scenario->types.count; type++) {
		const char *name = lb_scenario_type(scenario, type);

		fprintf(out, "<span class=\"key c%d\">",
			lb_html_type_colour(type));
		lb_html(out, "@</span> ", *name ? name : "job");
	}
	for (size_t r = 0; r < scenario->runs.count; r++)
		has_load |= runs[r].outside_load.count > 0;
	if (has_load)
		fputs("<span class=\"key outside\">load from outside Slurm"
		      "</span>",
		      out);
	fputs("</p>\n", out);
}

static int write_repeat(FILE *out, const lb_figures_t *figures, uint32_t repeat,
			const lb_axis_t *axis, bool is_typical)
{
	const lb_scenario_t *scenario = figures->scenario;
	bool by_job = shows_each_job(scenario), begun = false;

	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		const lb_run_t *run = lb_scenario_run(scenario, s, repeat);

		if (!run)
			continue;
		if (!begun)
			fprintf(out,
				"<details%s><summary>Repeat %u</summary>\n",
				is_typical ? " open" : "", repeat);
		begun = true;
		fputs("<h4>", out);
		lb_html_setup(out, scenario, s);
		lb_html(out, " <small>@ @</small></h4>\n",
			lb_html_goal(scenario->goal),
			lb_html_time(figures->setups[s].score_sec[repeat])
				.text);
		lb_html_open_chart(out, axis);
		if ((by_job ? lb_write_gantt : lb_write_density)(
			    out, scenario, run, axis->span_sec))
			return -1;
		lb_html_close_chart(out, axis);
	}
	if (begun)
		fputs("</details>\n", out);
	return 0;
}

int lb_write_timelines(FILE *out, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	const lb_run_t *runs = scenario->runs.items;
	uint32_t typical = lb_figures_typical_repeat(figures);
	bool all = scenario->runs.count <= MAX_CHARTS, several = false;
	double most_sec = 0;
	lb_axis_t axis;

	for (size_t r = 0; r < scenario->runs.count; r++) {
		several |= runs[r].repeat != typical;
		if (all || runs[r].repeat == typical)
			most_sec = fmax(most_sec, lb_run_end_sec(runs + r));
	}
	axis = lb_axis(most_sec);
	fputs("<h3>Where and when the jobs ran</h3>\n", out);
	if (several && figures->with_role[LB_ROLE_SUBJECT] >= 0 &&
	    figures->with_role[LB_ROLE_BASELINE] >= 0)
		fputs("<p class=note>The open repeat is the one with the "
		      "median gain.</p>\n",
		      out);
	write_legend(out, scenario);
	for (uint32_t repeat = 1; repeat <= LB_MAX_REPEATS; repeat++)
		if ((all || repeat == typical) &&
		    write_repeat(out, figures, repeat, &axis,
				 repeat == typical))
			return -1;
	return 0;
}
