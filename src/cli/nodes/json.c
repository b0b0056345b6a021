/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa nodes --json`. */

#include <math.h>

#include "cli/nodes/print.h"
#include "cli/report.h"

static void add_reading(json_object *object, const char *key,
			const lb_sample_t *sample, double now_sec)
{
	json_object *group = lb_json_group(object, key, sample->at_sec > 0);

	if (!group)
		return;
	lb_json_number(group, "value", sample->value);
	lb_json_source(group, LB_LOAD_ACCOUNTING,
		       fmax(now_sec - sample->at_sec, 0));
}

static json_object *new_node(const lb_node_status_t *node, double now_sec)
{
	static const char *const keys[LB_QUANTITY_COUNT] = {
		[LB_BUSY] = "busy",
		[LB_AVAIL_MB] = "available_mb",
		[LB_NET_USED] = "network_used",
		[LB_SPEED] = "speed",
		[LB_BANDWIDTH_BPS] = "bandwidth_bps"};
	json_object *object = json_object_new_object(), *group;

	lb_json_text(object, "name", node->name);
	lb_json_flag(object, "asleep", node->asleep);
	lb_json_flag(object, "offline", node->offline);
	lb_json_flag(object, "slow",
		     node->figures[LB_SPEED].source == LB_FROM_SLOWDOWN);
	lb_json_number(object, "cpus", node->cpus);
	lb_json_number(object, "allowed_cpus", node->allowed_cpus);
	lb_json_number(object, "held_cpus", node->held_cpus);
	lb_json_number(object, "jobs", node->job_count);
	for (size_t q = 0; q < LB_QUANTITY_COUNT; q++) {
		const lb_figure_t *figure = &node->figures[q];

		group = lb_json_group(object, keys[q], true);
		lb_json_number(group, "value", figure->value);
		lb_json_source(group, figure->source,
			       figure->at_sec > 0
				       ? fmax(now_sec - figure->at_sec, 0)
				       : NAN);
	}
	add_reading(object, "watts", &node->watts, now_sec);
	add_reading(object, "file_bps", &node->file_bps, now_sec);
	lb_json_number(object, "effective_speed", node->effective_speed);
	lb_json_text(object, "class", lb_class_name(node->cpu_class));
	lb_json_text(object, "network_class", lb_class_name(node->net_class));
	if ((group = lb_json_group(object, "next_rise", node->rise_sec > 0))) {
		lb_json_number(group, "at", node->rise_sec);
		lb_json_number(group, "busy", node->rise_busy);
	}
	return object;
}

json_object *lb_nodes_json(const lb_status_t *status, double now_sec)
{
	json_object *report = json_object_new_object();
	json_object *list = json_object_new_array();

	lb_json_number(report, "version", 1);
	lb_json_number(report, "written", status->written_sec);
	lb_json_text(report, "mode", status->enforce ? "enforce" : "advise");
	for (size_t n = 0; n < status->node_count; n++)
		json_object_array_add(list,
				      new_node(&status->nodes[n], now_sec));
	json_object_object_add(report, "nodes", list);
	return report;
}
