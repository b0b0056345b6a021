/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "report/results.h"

#include <stdlib.h>

const char *const lb_goal_names[] = {"makespan", "mean_response"};
const char *const lb_role_names[] = {"", "baseline", "rival", "subject"};

static void free_texts(lb_vector_t *texts)
{
	for (size_t i = 0; i < texts->count; i++)
		free(LB_ITEMS(char *, *texts)[i]);
	free(texts->items);
}

static void free_run(lb_run_t *run)
{
	for (size_t j = 0; j < run->jobs.count; j++)
		free(LB_ITEMS(lb_result_job_t, run->jobs)[j].name);
	free(run->jobs.items);
	free(run->job_nodes.items);
	free(run->job_cpus.items);
	free(run->outside_load.items);
	free(run->cpu_used);
}

static void free_scenario(lb_scenario_t *scenario)
{
	for (uint32_t i = 0; i < scenario->nodes.count; i++) {
		free(lb_scenario_node(scenario, i)->name);
		free(lb_scenario_node(scenario, i)->description);
	}
	for (uint32_t s = 0; s < scenario->setups.count; s++) {
		free(lb_scenario_setup(scenario, s)->name);
		free(lb_scenario_setup(scenario, s)->description);
	}
	for (size_t r = 0; r < scenario->runs.count; r++)
		free_run(LB_ITEMS(lb_run_t, scenario->runs) + r);
	free_texts(&scenario->types);
	free_texts(&scenario->users);
	free(scenario->nodes.items);
	free(scenario->setups.items);
	free(scenario->targets.items);
	free(scenario->runs.items);
	free(scenario->name);
	free(scenario->description);
}

void lb_results_free(lb_results_t *results)
{
	if (!results)
		return;
	for (size_t i = 0; i < results->scenarios.count; i++)
		free_scenario(LB_ITEMS(lb_scenario_t, results->scenarios) + i);
	free(results->scenarios.items);
	free_texts(&results->notes);
	free(results->title);
	free(results);
}

const lb_run_t *lb_scenario_run(const lb_scenario_t *scenario, uint32_t setup,
				uint32_t repeat)
{
	const lb_run_t *runs = scenario->runs.items;

	for (size_t r = 0; r < scenario->runs.count; r++)
		if (runs[r].setup == setup && runs[r].repeat == repeat)
			return runs + r;
	return NULL;
}

const lb_setup_t *lb_scenario_setup(const lb_scenario_t *scenario,
				    uint32_t setup)
{
	return LB_ITEMS(lb_setup_t, scenario->setups) + setup;
}

const lb_result_node_t *lb_scenario_node(const lb_scenario_t *scenario,
					 uint32_t node)
{
	return LB_ITEMS(lb_result_node_t, scenario->nodes) + node;
}

const char *lb_scenario_type(const lb_scenario_t *scenario, uint32_t type)
{
	return LB_ITEMS(char *, scenario->types)[type];
}

const uint32_t *lb_run_nodes(const lb_run_t *run, const lb_result_job_t *job)
{
	return LB_ITEMS(uint32_t, run->job_nodes) + job->first_node;
}

uint32_t lb_run_cpus(const lb_run_t *run, const lb_result_job_t *job,
		     uint32_t position)
{
	return run->job_cpus.count
		       ? LB_ITEMS(uint32_t,
				  run->job_cpus)[job->first_node + position]
		       : job->cpus;
}

const char *lb_scenario_user(const lb_scenario_t *scenario, uint32_t user)
{
	return LB_ITEMS(char *, scenario->users)[user];
}
