/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the text and the picture of a plan share. */

#ifndef LBHOA_FORMATS_PLAN_VIEW_H
#define LBHOA_FORMATS_PLAN_VIEW_H

#include "core/solver/solver.h"
#include "formats/instance/instance.h"
#include "formats/label.h"
#include "formats/text.h"

/* A name cut shorter than this says too little to be worth showing. */
#define LB_VIEW_MIN_CUT_COLUMNS 12

/* Its name, or else a node's position and a task's index. */
lb_label_t lb_view_node(const lb_instance_t *instance, uint32_t node,
			int max_columns);
lb_label_t lb_view_task(const lb_instance_t *instance, uint32_t task,
			int max_columns);

/* One line on the plan's size and quality. */
lb_label_t lb_view_summary(const lb_instance_t *instance,
			   const lb_plan_t *plan);

/* Rounded for people, with the same decimals throughout a plan. */
lb_number_text_t lb_view_time(const lb_plan_t *plan, double time_sec);

/* Where a time lies on the axis, from 0 to 1. */
double lb_view_share(const lb_plan_t *plan, double time_sec);

/* A round step that puts at most max_steps on the axis. */
double lb_view_tick_sec(double span_sec, int max_steps);

size_t lb_view_lane_count(const lb_problem_t *problem);

#endif
