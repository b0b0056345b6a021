/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A row for each node, a lane for each of its CPUs, and a box for each job. */

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "report/html.h"
#include "report/sections.h"

#define ROW_PX 26
#define MIN_LANE_PX 4

typedef struct {
	FILE *out;
	const lb_scenario_t *scenario;
	double span_sec;
	const lb_result_node_t *node;
	double free_sec[LB_GANTT_MAX_CPUS]; /* of each of its lanes */
} row_t;

static int by_start(const void *a, const void *b)
{
	const lb_result_job_t *x = *(const lb_result_job_t *const *) a;
	const lb_result_job_t *y = *(const lb_result_job_t *const *) b;

	if (x->start_sec != y->start_sec)
		return x->start_sec < y->start_sec ? -1 : 1;
	return (x > y) - (x < y);
}

/* Leaves the style open. */
static void place_in_time(const row_t *row, double start_sec, double end_sec)
{
	double left = fmin(1, start_sec / row->span_sec);

	fprintf(row->out, " style=\"left:%.3f%%;width:%.3f%%", 100 * left,
		100 * (fmin(1, end_sec / row->span_sec) - left));
}

static void write_box(const row_t *row, const lb_result_job_t *job,
		      uint32_t lane, uint32_t lanes)
{
	const char *type = lb_scenario_type(row->scenario, job->type);

	fprintf(row->out, "<i class=\"job c%d\"",
		lb_html_type_colour(job->type));
	place_in_time(row, job->start_sec, job->end_sec);
	fprintf(row->out, ";top:%.4g%%;height:%.4g%%\"",
		100.0 * lane / row->node->cpus,
		100.0 * lanes / row->node->cpus);
	lb_html(row->out,
		" title=\"@@@ on @: submitted at @, ran from @ to @\"></i>",
		job->name && *job->name ? job->name : "Job", *type ? ", " : "",
		type, row->node->name, lb_html_time(job->submit_sec).text,
		lb_html_time(job->start_sec).text,
		lb_html_time(job->end_sec).text);
}

/* The first free lane or, as measured times may overlap, the next to be so. */
static uint32_t choose_lane(const row_t *row, const bool *taken,
			    double start_sec)
{
	double best_sec = INFINITY;
	uint32_t best = 0;

	for (uint32_t lane = 0; lane < row->node->cpus; lane++) {
		double sec = fmax(start_sec, row->free_sec[lane]);

		if (!taken[lane] && sec < best_sec) {
			best_sec = sec;
			best = lane;
		}
	}
	return best;
}

/* A job whose lanes are not neighbours has a box for each stretch of them. */
static void write_job(row_t *row, const lb_result_job_t *job, uint32_t cpus)
{
	bool taken[LB_GANTT_MAX_CPUS + 1] = {0};
	uint32_t stretch = 0;

	for (uint32_t i = 0; i < cpus; i++) {
		uint32_t lane = choose_lane(row, taken, job->start_sec);

		taken[lane] = true;
		row->free_sec[lane] = job->end_sec;
	}
	for (uint32_t lane = 0; lane <= row->node->cpus; lane++) {
		if (!taken[lane] && stretch)
			write_box(row, job, lane - stretch, stretch);
		stretch = taken[lane] ? stretch + 1 : 0;
	}
}

static void write_outside_load(const row_t *row, const lb_run_t *run,
			       uint32_t node)
{
	const lb_outside_load_t *load = run->outside_load.items;

	for (size_t i = 0; i < run->outside_load.count; i++, load++) {
		if (load->node != node)
			continue;
		fputs("<i class=outside", row->out);
		place_in_time(row, load->start_sec, load->end_sec);
		fputs("\"></i>", row->out);
	}
}

int lb_write_gantt(FILE *out, const lb_scenario_t *scenario,
		   const lb_run_t *run, double span_sec)
{
	const lb_result_job_t **jobs = calloc(run->jobs.count, sizeof(*jobs));

	if (!jobs)
		return -1;
	for (size_t j = 0; j < run->jobs.count; j++)
		jobs[j] = LB_ITEMS(lb_result_job_t, run->jobs) + j;
	qsort(jobs, run->jobs.count, sizeof(*jobs), by_start);
	for (uint32_t node = 0; node < scenario->nodes.count; node++) {
		row_t row = {.out = out,
			     .scenario = scenario,
			     .span_sec = span_sec,
			     .node = lb_scenario_node(scenario, node)};

		fputs("<b>", out);
		lb_html_nodes(out, scenario, node, node + 1);
		fprintf(out, "</b><div class=track style=\"height:%.0fpx\">",
			fmax(ROW_PX, MIN_LANE_PX * row.node->cpus));
		for (size_t j = 0; j < run->jobs.count; j++)
			for (uint32_t i = 0; i < jobs[j]->node_count; i++)
				if (lb_run_nodes(run, jobs[j])[i] == node)
					write_job(&row, jobs[j],
						  lb_run_cpus(run, jobs[j], i));
		write_outside_load(&row, run, node);
		fputs("</div>\n", out);
	}
	free(jobs);
	return 0;
}
