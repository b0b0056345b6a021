/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A simulation's figures, for programs. */

#include <math.h>
#include <stdlib.h>

#include "cli/report.h"
#include "cli/simulate/simulate.h"

#define SIMULATE_VERSION 1
#define JSON_STYLE (JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE)

static void add_changes(json_object *object, const lb_figures_t *figures,
			uint32_t p)
{
	const lb_changes_t *changes = &figures->setups[p].changes;
	json_object *group = lb_json_group(object, "against_first", p), *list;

	if (!group)
		return;
	lb_json_number(group, "faster", (double) changes->faster);
	lb_json_number(group, "slower", (double) changes->slower);
	lb_json_number(group, "worst_loss", changes->worst_sec);
	list = lb_json_list(group, "slower_users");
	for (uint32_t u = 0; u < changes->user_count; u++) {
		const lb_user_change_t *user = &changes->users[u];
		json_object *item = lb_json_item(list);

		lb_json_text(item, "user",
			     lb_scenario_user(figures->scenario, user->user));
		lb_json_number(item, "jobs", (double) user->jobs);
		lb_json_number(item, "mean_response", user->response_sec);
		lb_json_number(item, "before", user->before_sec);
	}
}

static void add_figures(json_object *object, const lb_simulation_t *s,
			uint32_t p)
{
	const lb_figures_t *figures = s->report.scenarios[0];
	const lb_setup_figures_t *f = &figures->setups[p];
	json_object *part;

	lb_json_text(object, "policy", s->options.policies[p]->name);
	lb_json_number(object, "makespan", f->of[LB_MAKESPAN].mean);
	lb_json_number(object, "mean_response", f->of[LB_MEAN_RESPONSE].mean);
	lb_json_number(object, "p95_response", f->response_sec[95]);
	lb_json_number(object, "mean_wait", f->mean_wait_sec);
	lb_json_number(object, "mean_slowdown", f->mean_slowdown);
	lb_json_number(object, "utilisation", f->held_share);
	lb_json_number(object, "utilisation_spread",
		       f->held_by_node.most - f->held_by_node.least);
	lb_json_number(object, "over_limit", (double) s->over_limit[p]);
	part = lb_json_group(object, "mean_response_by_type", true);
	for (uint32_t t = 0; t < figures->scenario->types.count; t++) {
		const char *type = lb_scenario_type(figures->scenario, t);

		lb_json_number(part, *type ? type : "none",
			       f->type_response_sec[t]);
	}
	add_changes(object, figures, p);
}

static json_object *summary(const lb_simulation_t *s)
{
	const lb_figures_t *figures = s->report.scenarios[0];
	const lb_workload_t *workload = &s->workload;
	json_object *root = json_object_new_object(), *part;
	double skipped = 0;

	for (uint32_t r = 0; r < workload->skip_reason_count; r++)
		skipped += (double) workload->skipped[r].count;
	lb_json_number(root, "version", SIMULATE_VERSION);
	lb_json_text(root, "format", workload->format);
	lb_json_number(
		root, "jobs",
		(double) lb_scenario_run(figures->scenario, 0, 1)->jobs.count);
	lb_json_number(root, "skipped", skipped);
	part = lb_json_group(root, "skipped_by_reason", true);
	for (uint32_t r = 0; r < workload->skip_reason_count; r++)
		lb_json_number(part, workload->skipped[r].name,
			       (double) workload->skipped[r].count);
	add_figures(root, s, s->options.policy_count - 1);
	part = lb_json_list(root, "policies");
	for (uint32_t p = 0; p < s->options.policy_count; p++) {
		json_object *item = lb_json_item(part), *held;

		add_figures(item, s, p);
		held = lb_json_group(item, "utilisation_by_node", true);
		for (uint32_t i = 0; i < s->fleet.count; i++)
			lb_json_number(held, s->fleet.nodes[i].name,
				       figures->setups[p].held[i]);
	}
	return root;
}

static void print_run(const lb_simulation_t *s, const lb_run_t *run,
		      const lb_result_job_t *job, const char *name)
{
	json_object *item = json_object_new_object(), *nodes;

	lb_json_text(item, "policy", s->options.policies[run->setup]->name);
	lb_json_text(item, "name", name);
	lb_json_number(item, "submit", job->submit_sec);
	lb_json_number(item, "start", job->start_sec);
	lb_json_number(item, "end", job->end_sec);
	nodes = lb_json_group(item, "nodes", true);
	for (uint32_t i = 0; i < job->node_count; i++)
		lb_json_number(nodes,
			       s->fleet.nodes[lb_run_nodes(run, job)[i]].name,
			       lb_run_cpus(run, job, i));
	printf("%s\n%s", run->setup || job != run->jobs.items ? "," : "",
	       json_object_to_json_string_ext(item, JSON_STYLE));
	json_object_put(item);
}

static void print_runs(const lb_simulation_t *s, const lb_run_t *run)
{
	const lb_result_job_t *next = run->jobs.items;

	for (size_t j = 0; j < s->workload.jobs.count; j++) {
		const lb_workload_job_t *job = lb_workload_job(&s->workload, j);

		for (uint32_t t = 0; t < job->task_count && !job->skipped;
		     t++) {
			char *name =
				lb_simulation_task_name(&s->workload, job, t);

			print_run(s, run, next++, name);
			free(name);
		}
	}
}

void lb_simulation_print_json(const lb_simulation_t *s)
{
	json_object *root = summary(s);
	const char *text;
	size_t len;

	if (!s->options.runs) {
		lb_json_print(root);
		return;
	}
	/* As objects, a million runs would take gigabytes: they are streamed.
	 */
	text = json_object_to_json_string_length(root, JSON_STYLE, &len);
	printf("%.*s, \"runs\": [", (int) len - (int) sizeof(" }") + 1, text);
	for (uint32_t p = 0; p < s->options.policy_count; p++)
		print_runs(s,
			   lb_scenario_run(s->results->scenarios.items, p, 1));
	puts("] }");
	json_object_put(root);
}
