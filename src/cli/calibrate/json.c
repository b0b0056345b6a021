/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `lbhoa calibrate --json`: the saved measurements, and what follows. */

#include <math.h>

#include "cli/calibrate/print.h"
#include "cli/report.h"
#include "formats/calibrate/readers.h"

static void add_slowdown(json_object *group, const lb_slowdown_t *curve)
{
	json_object *steps = lb_json_list(group, "steps");

	for (size_t s = 1; s < curve->count; s++) {
		json_object *step = lb_json_item(steps);

		lb_json_number(step, "load", curve->steps[s].load);
		lb_json_number(step, "slowdown", curve->steps[s].mean);
		lb_json_number(step, "margin", curve->steps[s].margin);
	}
	lb_json_number(group, "crossing", curve->crossing);
}

static void add_link(json_object *item, const lb_bandwidth_t *link)
{
	lb_json_text(item, "nodes", link->nodes);
	lb_json_number(item, "bandwidth_bps", link->bandwidth_bps);
	lb_json_number(item, "peak_bps", link->peak_bps);
	lb_json_number(item, "mean_bps", link->mean_bps);
	lb_json_number(item, "light", link->light);
	lb_json_number(item, "heavy", link->heavy);
	lb_json_text(item, "doubt", link->doubt.text);
}

void lb_print_calibration_json(const lb_survey_t *survey,
			       const lb_advice_t *advice, const char *settings)
{
	json_object *report = lb_survey_json(survey), *group, *doubts;

	lb_json_number(report, "tolerance", advice->premises.tolerance_percent);
	for (lb_series_kind_t kind = 0; lb_series_is_cpu(kind); kind++)
		add_slowdown(
			lb_json_group(report, lb_series_kind_name(kind), true),
			&advice->slowdowns[kind]);
	group = lb_json_list(report, "links");
	for (size_t l = 0; l < advice->link_count; l++)
		add_link(lb_json_item(group), &advice->links[l]);
	group = lb_json_group(report, "settings", true);
	doubts = lb_json_group(report, "doubts", true);
	for (size_t id = 0; id < LB_SETTING_COUNT; id++) {
		const lb_setting_t *setting = &advice->settings[id];

		lb_json_number(group, setting->key, setting->percent);
		if (isnan(setting->percent))
			lb_json_text(doubts, setting->key, setting->doubt.text);
	}
	json_object_object_add(report, "conf",
			       json_object_new_string(settings));
	lb_json_print(report);
}
