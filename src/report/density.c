/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A large run as the share of CPUs held, by stretch of time and of nodes. */

#include <math.h>
#include <stdlib.h>

#include "report/html.h"
#include "report/sections.h"

#define COLUMNS 120
#define SHADES 10

typedef struct {
	double held_cpus[COLUMNS];
	double cpus;
} row_t;

/* from and to are in columns. */
static void add_job(row_t *row, double from, double to, uint32_t cpus)
{
	for (int c = (int) from; c < COLUMNS && c < to; c++)
		row->held_cpus[c] += cpus * (fmin(to, c + 1) - fmax(from, c));
}

static double shade_at(const row_t *row, int column)
{
	return fmin(1,
		    ceil(SHADES * row->held_cpus[column] / row->cpus - 1e-9) /
			    SHADES);
}

static void write_row(FILE *out, const row_t *row)
{
	fputs("</b><div class=\"track dense\">", out);
	for (int first = 0, end = 1; first < COLUMNS; first = end++) {
		double shade = shade_at(row, first);

		while (end < COLUMNS && shade_at(row, end) == shade)
			end++;
		if (shade > 0)
			fprintf(out,
				"<i style=\"left:%.3f%%;width:%.3f%%;"
				"opacity:%g\"></i>",
				100.0 * first / COLUMNS,
				100.0 * (end - first) / COLUMNS, shade);
	}
	fputs("</div>\n", out);
}

int lb_write_density(FILE *out, const lb_scenario_t *scenario,
		     const lb_run_t *run, double span_sec)
{
	uint32_t nodes = scenario->nodes.count;
	uint32_t per_row = lb_html_nodes_per_row(scenario);
	const lb_result_job_t *job = run->jobs.items;
	row_t *rows = calloc(nodes / per_row + 1, sizeof(*rows));

	if (!rows)
		return -1;
	for (uint32_t i = 0; i < nodes; i++)
		rows[i / per_row].cpus += lb_scenario_node(scenario, i)->cpus;
	for (size_t j = 0; j < run->jobs.count; j++, job++)
		for (uint32_t i = 0; i < job->node_count; i++)
			add_job(rows + lb_run_nodes(run, job)[i] / per_row,
				COLUMNS * job->start_sec / span_sec,
				COLUMNS * job->end_sec / span_sec,
				lb_run_cpus(run, job, i));
	for (uint32_t first = 0; first < nodes; first += per_row) {
		fputs("<b>", out);
		lb_html_nodes(out, scenario, first,
			      first + per_row < nodes ? first + per_row
						      : nodes);
		write_row(out, rows + first / per_row);
	}
	free(rows);
	return 0;
}
