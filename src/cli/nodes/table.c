/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa nodes` for people. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/nodes/print.h"
#include "cli/report.h"

enum {
	NODE,
	SPEED,
	EFFECTIVE,
	LOAD,
	CLASS,
	SOURCE,
	CPUS,
	ALLOWED,
	HELD,
	MEMORY,
	NETWORK,
	FILES,
	POWER,
	RISE,
	COLUMN_COUNT
};

typedef struct {
	char cells[COLUMN_COUNT][LB_STATUS_NAME_BYTES + 16];
} row_t;

#define SET(row, column, ...)                                                  \
	snprintf((row)->cells[column], sizeof((row)->cells[column]),           \
		 __VA_ARGS__)

static const row_t header = {{"NODE", "SPEED", "EFFECTIVE", "LOAD", "CLASS",
			      "SOURCE", "CPUS", "ALLOWED", "HELD", "MEMORY",
			      "NETWORK", "FILES", "POWER", "NEXT RISE"}};

static lb_short_text_t source_text(const lb_figure_t *figure, double now_sec)
{
	lb_short_text_t out;
	bool aged = figure->at_sec > 0;

	snprintf(out.text, sizeof(out.text), "%s%s%.20s",
		 lb_source_name(figure->source), aged ? " " : "",
		 aged ? lb_span_text(now_sec - figure->at_sec).text : "");
	return out;
}

static void fill_network(row_t *row, const lb_node_status_t *node,
			 double now_sec)
{
	const lb_figure_t *used = &node->figures[LB_NET_USED];
	const lb_figure_t *link = &node->figures[LB_BANDWIDTH_BPS];

	if (used->source != LB_FROM_NOWHERE)
		SET(row, NETWORK, "%.0f%% of %s, %s (%s)", used->value * 100,
		    lb_rate_text(link->value).text,
		    lb_class_name(node->net_class),
		    source_text(used, now_sec).text);
	else if (link->source != LB_FROM_NOWHERE)
		SET(row, NETWORK, "%s", lb_rate_text(link->value).text);
	else
		SET(row, NETWORK, "-");
}

/* What is learned is told from what is given or measured. */
static void fill_speed(row_t *row, const lb_figure_t *speed)
{
	const char *note = "";

	if (speed->source == LB_FROM_SLOWDOWN)
		note = " (slow)";
	else if (speed->source == LB_FROM_HISTORY)
		note = " (history)";
	SET(row, SPEED, "%.4g%s", speed->value, note);
}

static void fill(row_t *row, const lb_node_status_t *node, double now_sec)
{
	const lb_figure_t *busy = &node->figures[LB_BUSY];
	const lb_figure_t *memory = &node->figures[LB_AVAIL_MB];

	SET(row, NODE, "%s%s", node->name, node->asleep ? " (asleep)" : "");
	fill_speed(row, &node->figures[LB_SPEED]);
	SET(row, EFFECTIVE, "%.4g", node->effective_speed);
	if (busy->source == LB_FROM_NOWHERE)
		SET(row, LOAD, "-");
	else
		SET(row, LOAD, "%g%%", round(busy->value * 1000) / 10);
	SET(row, CLASS, "%s", lb_class_name(node->cpu_class));
	SET(row, SOURCE, "%s", source_text(busy, now_sec).text);
	SET(row, CPUS, "%u", node->cpus);
	SET(row, ALLOWED, "%u", node->allowed_cpus);
	SET(row, HELD, "%u", node->held_cpus);
	SET(row, MEMORY, "%.0f MB (%s)", fmax(memory->value, 0),
	    source_text(memory, now_sec).text);
	fill_network(row, node, now_sec);
	if (node->file_bps.at_sec > 0)
		SET(row, FILES, "%.1f MB/s", node->file_bps.value / 8e6);
	else
		SET(row, FILES, "-");
	if (node->watts.at_sec > 0)
		SET(row, POWER, "%.0f W", node->watts.value);
	else
		SET(row, POWER, "-");
	if (node->rise_sec > 0)
		SET(row, RISE, "%g%% at %s", round(node->rise_busy * 1000) / 10,
		    lb_time_text(node->rise_sec).text);
	else
		SET(row, RISE, "-");
}

static void widen(int widths[COLUMN_COUNT], const row_t *row)
{
	for (int c = 0; c < COLUMN_COUNT; c++)
		if ((int) strlen(row->cells[c]) > widths[c])
			widths[c] = (int) strlen(row->cells[c]);
}

/* A column of no width is left out. */
static void print_row(const int widths[COLUMN_COUNT], const row_t *row)
{
	for (int c = 0; c < COLUMN_COUNT - 1; c++)
		if (widths[c])
			printf("%-*s  ", widths[c], row->cells[c]);
	puts(row->cells[COLUMN_COUNT - 1]);
}

void lb_nodes_print_table(const lb_status_t *status, double now_sec)
{
	int widths[COLUMN_COUNT] = {0};
	bool any_files = false, any_power = false;
	row_t row;

	widen(widths, &header);
	for (size_t n = 0; n < status->node_count; n++) {
		fill(&row, &status->nodes[n], now_sec);
		widen(widths, &row);
		any_files |= status->nodes[n].file_bps.at_sec > 0;
		any_power |= status->nodes[n].watts.at_sec > 0;
	}
	if (!any_files)
		widths[FILES] = 0;
	if (!any_power)
		widths[POWER] = 0;
	print_row(widths, &header);
	for (size_t n = 0; n < status->node_count; n++) {
		fill(&row, &status->nodes[n], now_sec);
		print_row(widths, &row);
	}
	if (!status->enforce)
		puts("\nMode=advise: these limits are not enforced.");
}
