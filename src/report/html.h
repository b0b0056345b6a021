/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the sections share. Charts are boxes placed by percentages, so that they
 * follow the window's width while their text keeps its size.
 */

#ifndef LBHOA_REPORT_HTML_H
#define LBHOA_REPORT_HTML_H

#include <stdio.h>

#include "formats/text.h"
#include "report/figures.h"

/* Classes .c0 and up, each of which sets --c. */
#define LB_COLOURS 9

/* Writes the markup, with the next text, escaped, in place of each '@'. */
void lb_html(FILE *out, const char *markup, ...);

/* Such as "41.2 s" or "3.5 h", and "35%". NAN gives a dash. */
lb_number_text_t lb_html_time(double sec);
lb_number_text_t lb_html_percent(double share);

const char *lb_html_goal(lb_goal_t goal);

/* A role has one colour in all scenarios. */
int lb_html_setup_colour(const lb_scenario_t *scenario, uint32_t setup);
int lb_html_type_colour(uint32_t type);

/* The set-up's name behind a mark in its colour. */
void lb_html_setup(FILE *out, const lb_scenario_t *scenario, uint32_t setup);

/* Nodes from first up to, but without, end. */
void lb_html_nodes(FILE *out, const lb_scenario_t *scenario, uint32_t first,
		   uint32_t end);

/* How many nodes share a row, so that a large cluster fits on a page. */
uint32_t lb_html_nodes_per_row(const lb_scenario_t *scenario);

/* An axis from 0 that ends on a tick. */
typedef struct {
	double span_sec, tick_sec, unit_sec;
	const char *unit;
} lb_axis_t;

lb_axis_t lb_axis(double most_sec);

/* A chart holds rows: a label in <b>, then a <div class=track>. */
void lb_html_open_chart(FILE *out, const lb_axis_t *axis);
void lb_html_close_chart(FILE *out, const lb_axis_t *axis);

#endif
