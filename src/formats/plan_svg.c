/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Gantt chart as SVG: a row for each lane, a box for each task. */

#include <math.h>
#include <stdlib.h>

#include "formats/markup.h"
#include "formats/plan_view.h"
#include "formats/plan_writers.h"

#define LEFT_PX 200.0
#define TOP_PX 78.0
#define PLOT_PX 960.0
#define MARGIN_PX 24.0
#define LINE_PX 13.0
#define LETTER_PX 6.7
#define TOOLTIP_COLUMNS 200

typedef struct {
	FILE *out;
	const lb_instance_t *instance;
	const lb_plan_t *plan;
	size_t *first_lane; /* of each node */
	double row_px, bottom_px, max_work_sec;
} picture_t;

static double x_at(const picture_t *p, double time_sec)
{
	return LEFT_PX + PLOT_PX * lb_view_share(p->plan, time_sec);
}

static double y_at(const picture_t *p, uint32_t node, uint32_t lane)
{
	return TOP_PX + p->row_px * (double) (p->first_lane[node] + lane);
}

/* Leaves the element open, for a fill. */
static void open_box(const picture_t *p, double y_px, double from_sec,
		     double to_sec)
{
	double width_px = x_at(p, to_sec) - x_at(p, from_sec);

	fprintf(p->out,
		"<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.3f\"",
		x_at(p, from_sec), y_px + p->row_px * 0.08,
		fmax(0.3, width_px - fmin(1, width_px / 6)), p->row_px * 0.84);
}

static void draw_heading(const picture_t *p)
{
	fprintf(p->out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$.0f\" "
		"height=\"%2$.0f\" viewBox=\"0 0 %1$.0f %2$.0f\" "
		"font-family=\"monospace\" font-size=\"11\" fill=\"#222\">\n"
		"<title>%3$s</title>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		"<text x=\"16\" y=\"26\" font-size=\"15\" "
		"font-weight=\"bold\">%3$s</text>\n"
		"<text x=\"16\" y=\"44\" fill=\"#555\">A row is a lane. Darker "
		"tasks have more work. Grey: not ready yet. Dashes: the lower "
		"bound.</text>\n",
		LEFT_PX + PLOT_PX + 2 * MARGIN_PX, p->bottom_px + MARGIN_PX,
		lb_view_summary(p->instance, p->plan).text);
}

static void draw_axis(const picture_t *p)
{
	double tick_sec = lb_view_tick_sec(p->plan->makespan_sec, 10);

	for (int i = 0; i * tick_sec <= p->plan->makespan_sec; i++)
		fprintf(p->out,
			"<path d=\"M%1$.2f %2$.0fV%3$.2f\" stroke=\"#ccc\"/>"
			"<text x=\"%1$.2f\" y=\"%2$.0f\" dy=\"-4\" "
			"text-anchor=\"middle\">%4$g s</text>\n",
			x_at(p, i * tick_sec), TOP_PX - 5, p->bottom_px,
			i * tick_sec);
}

static void draw_nodes(const picture_t *p)
{
	const lb_problem_t *problem = &p->instance->problem;
	double labelled_px = 0;

	for (uint32_t i = 0; i < problem->node_count; i++) {
		const lb_node_t *node = &problem->nodes[i];
		double height_px = p->row_px * node->slots;
		double middle_px = y_at(p, i, 0) + height_px / 2;

		if (i % 2 == 0 && height_px >= LINE_PX)
			fprintf(p->out,
				"<rect x=\"8\" y=\"%.2f\" width=\"%.0f\" "
				"height=\"%.2f\" fill=\"#f3f4f6\"/>\n",
				y_at(p, i, 0), LEFT_PX + PLOT_PX - 8,
				height_px);
		for (uint32_t s = 0; node->ready_sec && s < node->slots; s++) {
			if (node->ready_sec[s] <= 0)
				continue;
			open_box(p, y_at(p, i, s), 0, node->ready_sec[s]);
			fputs(" fill=\"#c4c4c4\"/>\n", p->out);
		}
		if (middle_px - labelled_px < LINE_PX - 1)
			continue;
		labelled_px = middle_px;
		fprintf(p->out, "<text x=\"16\" y=\"%.2f\">", middle_px + 4);
		lb_markup_write(p->out, lb_view_node(p->instance, i, 17));
		fprintf(p->out,
			"</text><text x=\"%.0f\" y=\"%.2f\" fill=\"#555\" "
			"text-anchor=\"end\">&#215;%.4g</text>\n",
			LEFT_PX - 8, middle_px + 4, node->speed);
	}
}

static void draw_task_label(const picture_t *p, uint32_t k, bool on_dark)
{
	const lb_placement_t *task = &p->plan->tasks[k];
	double x_px = x_at(p, task->start_sec);
	int room = (int) ((x_at(p, task->end_sec) - x_px - 6) / LETTER_PX);
	lb_label_t label = lb_view_task(p->instance, k, TOOLTIP_COLUMNS);

	if (p->row_px < LINE_PX)
		return;
	if (label.columns > room) {
		if (room < LB_VIEW_MIN_CUT_COLUMNS ||
		    !lb_instance_task_name(p->instance, k))
			return;
		label = lb_view_task(p->instance, k, room);
	}
	fprintf(p->out, "<text x=\"%.2f\" y=\"%.2f\" fill=\"%s\">", x_px + 3,
		y_at(p, task->node, task->lane) + p->row_px / 2 + 4,
		on_dark ? "#fff" : "#111");
	lb_markup_write(p->out, label);
	fputs("</text>", p->out);
}

static void draw_task(const picture_t *p, uint32_t k)
{
	const lb_placement_t *task = &p->plan->tasks[k];
	double work_sec = p->instance->problem.work_sec[k];
	double dark = work_sec > 0 ? sqrt(work_sec / p->max_work_sec) : 0;

	fputs("<g class=\"task\"><title>", p->out);
	lb_markup_write(p->out, lb_view_task(p->instance, k, TOOLTIP_COLUMNS));
	fputs(" on ", p->out);
	lb_markup_write(p->out,
			lb_view_node(p->instance, task->node, TOOLTIP_COLUMNS));
	fprintf(p->out, ": work %g, %s to %s s</title>", work_sec,
		lb_view_time(p->plan, task->start_sec).text,
		lb_view_time(p->plan, task->end_sec).text);
	open_box(p, y_at(p, task->node, task->lane), task->start_sec,
		 task->end_sec);
	fprintf(p->out, " fill=\"#%02x%02x%02x\"/>", (int) (170 - 155 * dark),
		(int) (208 - 140 * dark), (int) (240 - 100 * dark));
	draw_task_label(p, k, dark > 0.55);
	fputs("</g>\n", p->out);
}

int lb_plan_write_svg(FILE *out, const lb_instance_t *instance,
		      const lb_plan_t *plan, lb_error_t *err)
{
	const lb_problem_t *problem = &instance->problem;
	double lanes = (double) lb_view_lane_count(problem);
	picture_t p = {.out = out, .instance = instance, .plan = plan};

	p.first_lane = calloc(problem->node_count, sizeof(*p.first_lane));
	if (!p.first_lane)
		return lb_fail(err, "out of memory");
	for (uint32_t i = 1; i < problem->node_count; i++)
		p.first_lane[i] =
			p.first_lane[i - 1] + problem->nodes[i - 1].slots;
	for (uint32_t k = 0; k < plan->task_count; k++)
		p.max_work_sec = fmax(p.max_work_sec, problem->work_sec[k]);
	/* Rows thin to keep to a page, then to keep to a few. */
	p.row_px = fmin(fmax(4, fmin(24, 1000 / lanes)), 4000 / lanes);
	p.bottom_px = TOP_PX + p.row_px * lanes;

	draw_heading(&p);
	draw_nodes(&p);
	draw_axis(&p);
	for (uint32_t k = 0; k < plan->task_count; k++)
		draw_task(&p, k);
	fprintf(out,
		"<path d=\"M%.2f %.0fV%.2f\" stroke=\"#d9480f\" "
		"stroke-width=\"1.5\" stroke-dasharray=\"5 3\"/>\n</svg>\n",
		x_at(&p, plan->lower_bound_sec), TOP_PX - 5, p.bottom_px + 5);
	free(p.first_lane);
	return 0;
}
