/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/results/json.h"

#include <limits.h>
#include <math.h>

#include "cli/report.h"
#include "formats/label.h"

static void add_spread(json_object *object, const char *key, lb_spread_t spread)
{
	json_object *group = lb_json_group(object, key, spread.count);

	if (!group)
		return;
	lb_json_number(group, "mean", spread.mean);
	lb_json_number(group, "min", spread.least);
	lb_json_number(group, "max", spread.most);
}

static void add_gain(json_object *object, const char *key,
		     const lb_figures_t *figures, uint32_t setup, int against)
{
	if (against < 0)
		lb_json_group(object, key, false);
	else
		add_spread(object, key,
			   lb_figures_gain(figures, setup, against));
}

static void add_responses(json_object *object, const lb_scenario_t *scenario,
			  const lb_setup_figures_t *f)
{
	json_object *group = lb_json_group(object, "response", true), *types;

	lb_json_number(group, "mean", f->mean_response_sec);
	lb_json_number(group, "median", f->response_sec[50]);
	lb_json_number(group, "p95", f->response_sec[95]);
	lb_json_number(group, "max", f->response_sec[100]);
	lb_json_number(group, "mean_wait", f->mean_wait_sec);
	types = lb_json_group(group, "mean_by_type", true);
	for (uint32_t t = 0; t < scenario->types.count; t++)
		lb_json_number(
			types,
			lb_label(lb_scenario_type(scenario, t), INT_MAX).text,
			f->type_response_sec[t]);
}

static void fill_setup(json_object *object, const lb_figures_t *figures,
		       uint32_t s)
{
	const lb_scenario_t *scenario = figures->scenario;
	const lb_setup_t *setup = lb_scenario_setup(scenario, s);
	const lb_setup_figures_t *f = figures->setups + s;
	json_object *list, *item;

	lb_json_text(object, "name", setup->name);
	lb_json_text(object, "role", lb_role_names[setup->role]);
	for (int goal = 0; goal < LB_GOAL_COUNT; goal++)
		add_spread(object, lb_goal_names[goal], f->of[goal]);
	add_gain(object, "gain_over_baseline", figures, s,
		 figures->with_role[LB_ROLE_BASELINE]);
	add_gain(object, "gain_over_rival", figures, s,
		 figures->with_role[LB_ROLE_RIVAL]);
	add_responses(object, scenario, f);
	list = lb_json_list(object, "repeats");
	for (uint32_t repeat = 1; repeat <= LB_MAX_REPEATS; repeat++) {
		if (isnan(f->score_sec[repeat]))
			continue;
		item = lb_json_item(list);
		lb_json_number(item, "repeat", repeat);
		lb_json_number(item, "value", f->score_sec[repeat]);
	}
	list = lb_json_list(object, "nodes");
	for (uint32_t i = 0; i < scenario->nodes.count; i++) {
		item = lb_json_item(list);
		lb_json_text(item, "name", lb_scenario_node(scenario, i)->name);
		lb_json_number(item, "held", f->held[i]);
		lb_json_number(item, "used", f->used[i]);
	}
}

static void fill_target(json_object *object, const lb_figures_t *figures,
			const lb_target_t *target)
{
	static const char *const outcomes[] = {"unmeasured", "missed", "met"};
	const lb_scenario_t *scenario = figures->scenario;

	lb_json_text(object, "setup",
		     lb_scenario_setup(scenario, target->setup)->name);
	lb_json_text(object, "against",
		     lb_scenario_setup(scenario, target->against)->name);
	lb_json_number(object, "target", target->gain);
	add_gain(object, "gain", figures, target->setup, target->against);
	lb_json_text(object, "outcome",
		     outcomes[lb_figures_outcome(figures, target)]);
}

static void fill_scenario(json_object *object, const lb_figures_t *figures)
{
	const lb_scenario_t *scenario = figures->scenario;
	json_object *list;

	lb_json_text(object, "name", scenario->name);
	lb_json_text(object, "measure", lb_goal_names[scenario->goal]);
	lb_json_number(object, "ideal",
		       scenario->ideal_sec > 0 ? scenario->ideal_sec : NAN);
	list = lb_json_list(object, "targets");
	for (size_t t = 0; t < scenario->targets.count; t++)
		fill_target(lb_json_item(list), figures,
			    LB_ITEMS(lb_target_t, scenario->targets) + t);
	list = lb_json_list(object, "setups");
	for (uint32_t s = 0; s < scenario->setups.count; s++)
		fill_setup(lb_json_item(list), figures, s);
}

void lb_report_print_json(const lb_report_t *report)
{
	json_object *object = json_object_new_object(), *list;

	lb_json_number(object, "version", 1);
	list = lb_json_list(object, "scenarios");
	for (size_t i = 0; i < report->results->scenarios.count; i++)
		fill_scenario(lb_json_item(list), report->scenarios[i]);
	lb_json_print(object);
}
