/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The Gantt chart for terminals. A row is a lane while those fit on a screen,
 * then a node, then a run of nodes.
 */

#include <math.h>
#include <string.h>

#include "formats/plan_view.h"
#include "formats/plan_writers.h"

#define MAX_ROWS 48
#define MIN_CELLS 20
#define MAX_CELLS 200
#define NAME_COLUMNS 16
#define ALL_LANES UINT32_MAX

typedef struct {
	uint32_t first_node, last_node, lane;
} row_t;

typedef struct {
	FILE *out;
	const lb_instance_t *instance;
	const lb_plan_t *plan;
	row_t rows[MAX_ROWS];
	int row_count, label_columns, cells;
} chart_t;

/* What lies on a row. */
typedef struct {
	uint32_t task_count;
	double end_sec;
	double busy_lanes[MAX_CELLS];
	/* The tasks that start in each cell, and the last of them. */
	uint32_t starts[MAX_CELLS], starter[MAX_CELLS];
} load_t;

static void choose_rows(chart_t *chart)
{
	const lb_problem_t *problem = &chart->instance->problem;
	uint32_t nodes = problem->node_count;
	uint32_t run = (nodes + MAX_ROWS - 1) / MAX_ROWS;

	if (lb_view_lane_count(problem) <= MAX_ROWS) {
		for (uint32_t i = 0; i < nodes; i++)
			for (uint32_t s = 0; s < problem->nodes[i].slots; s++)
				chart->rows[chart->row_count++] =
					(row_t){i, i, s};
		return;
	}
	for (uint32_t i = 0; i < nodes; i += run)
		chart->rows[chart->row_count++] = (row_t){
			i, (i + run < nodes ? i + run : nodes) - 1, ALL_LANES};
}

static lb_label_t row_label(const chart_t *chart, const row_t *row)
{
	const lb_instance_t *instance = chart->instance;
	lb_label_t label =
		lb_view_node(instance, row->first_node, NAME_COLUMNS);
	uint32_t slots = instance->problem.nodes[row->first_node].slots;
	size_t len = strlen(label.text);
	char suffix[32] = "";

	if (row->last_node > row->first_node)
		snprintf(suffix, sizeof(suffix), " +%u",
			 row->last_node - row->first_node);
	else if (slots > 1 && row->lane != ALL_LANES)
		snprintf(suffix, sizeof(suffix), "/%u", row->lane);
	snprintf(label.text + len, sizeof(label.text) - len, "%s", suffix);
	label.columns += (int) strlen(suffix);
	return label;
}

static double position(const chart_t *chart, double time_sec)
{
	return lb_view_share(chart->plan, time_sec) * chart->cells;
}

static int cell_at(const chart_t *chart, double time_sec)
{
	return (int) lround(position(chart, time_sec));
}

static void add_task(const chart_t *chart, uint32_t k, load_t *load)
{
	const lb_placement_t *task = &chart->plan->tasks[k];
	double from = position(chart, task->start_sec);
	double to = position(chart, task->end_sec);
	int first = cell_at(chart, task->start_sec);

	load->task_count++;
	load->end_sec = fmax(load->end_sec, task->end_sec);
	for (int c = (int) from; c < to; c++)
		load->busy_lanes[c] += fmin(to, c + 1) - fmax(from, c);
	if (first == chart->cells)
		first--;
	if (!load->starts[first]++ ||
	    task->end_sec > chart->plan->tasks[load->starter[first]].end_sec)
		load->starter[first] = k;
}

static void measure_row(const chart_t *chart, const row_t *row, load_t *load)
{
	for (uint32_t k = 0; k < chart->plan->task_count; k++) {
		const lb_placement_t *task = &chart->plan->tasks[k];

		if (task->node >= row->first_node &&
		    task->node <= row->last_node &&
		    (row->lane == ALL_LANES || task->lane == row->lane))
			add_task(chart, k, load);
	}
}

static void repeat(FILE *out, char c, int count)
{
	while (count-- > 0)
		fputc(c, out);
}

/* A cut number would name another task, so numbers show whole or not. */
static int draw_task_label(const chart_t *chart, uint32_t k, int room)
{
	lb_label_t label = lb_view_task(chart->instance, k, 2 * MAX_CELLS);

	if (label.columns > room) {
		if (room < LB_VIEW_MIN_CUT_COLUMNS ||
		    !lb_instance_task_name(chart->instance, k))
			return 0;
		label = lb_view_task(chart->instance, k, room);
	}
	fputs(label.text, chart->out);
	return label.columns;
}

static void draw_lane(const chart_t *chart, const row_t *row,
		      const load_t *load)
{
	const lb_node_t *node =
		&chart->instance->problem.nodes[row->first_node];
	int ready = node->ready_sec ? cell_at(chart, node->ready_sec[row->lane])
				    : 0;

	for (int c = 0; c < chart->cells;) {
		uint32_t k = load->starter[c];
		int end, room = 0;

		if (!load->starts[c]) {
			fputc(c++ < ready ? '.' : ' ', chart->out);
			continue;
		}
		end = cell_at(chart, chart->plan->tasks[k].end_sec);
		fputc(load->starts[c] > 1 ? '#' : '[', chart->out);
		for (c++; c < end && !load->starts[c]; c++)
			room++;
		repeat(chart->out, '=', room - draw_task_label(chart, k, room));
	}
}

static void draw_density(const chart_t *chart, const row_t *row,
			 const load_t *load)
{
	double lanes = 0;

	for (uint32_t i = row->first_node; i <= row->last_node; i++)
		lanes += chart->instance->problem.nodes[i].slots;
	for (int c = 0; c < chart->cells; c++) {
		double share = load->busy_lanes[c] / lanes;

		fputc(" -+#"[(share > 0) + (share >= 0.5) + (share >= 0.9)],
		      chart -> out);
	}
}

static double mean_speed(const chart_t *chart, const row_t *row)
{
	double sum = 0;

	for (uint32_t i = row->first_node; i <= row->last_node; i++)
		sum += chart->instance->problem.nodes[i].speed;
	return sum / (row->last_node - row->first_node + 1);
}

static void draw_row(const chart_t *chart, const row_t *row)
{
	lb_label_t label = row_label(chart, row);
	load_t load = {0};

	measure_row(chart, row, &load);
	fprintf(chart->out, "%s%*s %7.4g %6u %9s |", label.text,
		chart->label_columns - label.columns, "",
		mean_speed(chart, row), load.task_count,
		load.task_count ? lb_view_time(chart->plan, load.end_sec).text
				: "-");
	if (row->lane == ALL_LANES)
		draw_density(chart, row, &load);
	else
		draw_lane(chart, row, &load);
	fputs("|\n", chart->out);
}

/* Returns the columns before the first cell. */
static int format_heading(const chart_t *chart, char *heading, size_t size)
{
	return snprintf(heading, size, "%-*s %7s %6s %9s  ",
			chart->label_columns, "NODE", "SPEED", "TASKS", "END");
}

static void draw_axis(const chart_t *chart)
{
	double tick_sec =
		lb_view_tick_sec(chart->plan->makespan_sec, chart->cells / 9);
	int at = fprintf(chart->out, "0 s");

	for (int i = 1; i * tick_sec < chart->plan->makespan_sec; i++) {
		int cell = cell_at(chart, i * tick_sec);
		char text[32];
		int len = snprintf(text, sizeof(text), "%g", i * tick_sec);

		if (cell > at && cell + len <= chart->cells + 1)
			at += fprintf(chart->out, "%*s%s", cell - at, "", text);
	}
	fputc('\n', chart->out);
}

static void draw_key(const chart_t *chart)
{
	const row_t *row = &chart->rows[0];

	if (row->lane != ALL_LANES)
		fputs("[ a task starts   # several start   . not ready yet\n",
		      chart->out);
	else
		fputs("Lanes busy:  # 90% or more   + half or more   - fewer\n",
		      chart->out);
	if (row->last_node > row->first_node)
		fprintf(chart->out,
			"A row is a node and the next %u, at their mean "
			"speed.\n",
			row->last_node - row->first_node);
}

void lb_plan_write_gantt(FILE *out, const lb_instance_t *instance,
			 const lb_plan_t *plan, int columns)
{
	chart_t chart = {.out = out,
			 .instance = instance,
			 .plan = plan,
			 .label_columns = (int) strlen("NODE")};
	char heading[128];

	choose_rows(&chart);
	for (int r = 0; r < chart.row_count; r++) {
		int width = row_label(&chart, &chart.rows[r]).columns;

		if (width > chart.label_columns)
			chart.label_columns = width;
	}
	columns -= format_heading(&chart, heading, sizeof(heading)) + 1;
	chart.cells = (int) fmax(MIN_CELLS, fmin(MAX_CELLS, columns));
	fputs(heading, out);
	draw_axis(&chart);
	for (int r = 0; r < chart.row_count; r++)
		draw_row(&chart, &chart.rows[r]);
	draw_key(&chart);
}
