/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "report/html.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>

#include "formats/markup.h"
#include "formats/plan_view.h"

#define MAX_NODE_ROWS 32
#define MAX_TICKS 10

static const struct {
	const char *name;
	double sec;
} units[] = {{"d", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}};

static size_t unit_for(double sec)
{
	size_t u = 0;

	while (units[u].sec > 1 && !(sec >= 10 * units[u].sec))
		u++;
	return u;
}

void lb_html(FILE *out, const char *markup, ...)
{
	va_list texts;

	va_start(texts, markup);
	for (; *markup; markup++) {
		if (*markup == '@')
			lb_markup_write(
				out,
				lb_label(va_arg(texts, const char *), INT_MAX));
		else
			fputc(*markup, out);
	}
	va_end(texts);
}

lb_number_text_t lb_html_time(double sec)
{
	lb_number_text_t out = {"–"};
	size_t u = unit_for(sec);
	double count = sec / units[u].sec;

	if (isfinite(sec))
		snprintf(out.text, sizeof(out.text), "%.*f\u00a0%s",
			 (count < 10) + (count < 1000), count, units[u].name);
	return out;
}

lb_number_text_t lb_html_percent(double share)
{
	lb_number_text_t out = {"–"};

	if (isfinite(share))
		snprintf(out.text, sizeof(out.text), "%.0f%%", 100 * share);
	return out;
}

const char *lb_html_goal(lb_goal_t goal)
{
	return goal == LB_MAKESPAN ? "Makespan" : "Mean response";
}

int lb_html_setup_colour(const lb_scenario_t *scenario, uint32_t setup)
{
	static const int of_role[] = {[LB_ROLE_BASELINE] = LB_COLOURS - 1,
				      [LB_ROLE_RIVAL] = 1,
				      [LB_ROLE_SUBJECT] = 0};
	lb_role_t role = lb_scenario_setup(scenario, setup)->role;
	int others = 0;

	if (role)
		return of_role[role];
	for (uint32_t s = 0; s < setup; s++)
		others += !lb_scenario_setup(scenario, s)->role;
	return 2 + others % (LB_COLOURS - 3);
}

int lb_html_type_colour(uint32_t type)
{
	/* The first two are those of the subject and the rival. */
	return (int) ((type + 2) % LB_COLOURS);
}

void lb_html_setup(FILE *out, const lb_scenario_t *scenario, uint32_t setup)
{
	fprintf(out, "<span class=\"key c%d\">",
		lb_html_setup_colour(scenario, setup));
	lb_html(out, "@</span>", lb_scenario_setup(scenario, setup)->name);
}

void lb_html_nodes(FILE *out, const lb_scenario_t *scenario, uint32_t first,
		   uint32_t end)
{
	const lb_result_node_t *node = lb_scenario_node(scenario, first);

	if (end - first > 1)
		lb_html(out, "@ – @", node->name,
			lb_scenario_node(scenario, end - 1)->name);
	else
		lb_html(out, "@ <small>@</small>", node->name,
			node->description);
}

uint32_t lb_html_nodes_per_row(const lb_scenario_t *scenario)
{
	return (scenario->nodes.count + MAX_NODE_ROWS - 1) / MAX_NODE_ROWS;
}

lb_axis_t lb_axis(double most_sec)
{
	size_t u = unit_for(most_sec);
	lb_axis_t axis = {.unit = units[u].name, .unit_sec = units[u].sec};

	most_sec = fmax(most_sec, 1e-3);
	axis.tick_sec = axis.unit_sec *
			lb_view_tick_sec(most_sec / axis.unit_sec, MAX_TICKS);
	axis.span_sec = axis.tick_sec * ceil(most_sec / axis.tick_sec);
	return axis;
}

void lb_html_open_chart(FILE *out, const lb_axis_t *axis)
{
	fprintf(out, "<div class=chart style=\"--tick:%.4f%%\">\n",
		100 * axis->tick_sec / axis->span_sec);
}

void lb_html_close_chart(FILE *out, const lb_axis_t *axis)
{
	long ticks = lround(axis->span_sec / axis->tick_sec);

	fputs("<b></b><div class=axis>", out);
	for (long i = 0; i <= ticks; i++)
		fprintf(out, "<span style=\"left:%.2f%%\">%g&nbsp;%s</span>",
			100.0 * (double) i / (double) ticks,
			(double) i * axis->tick_sec / axis->unit_sec,
			axis->unit);
	fputs("</div></div>\n", out);
}
