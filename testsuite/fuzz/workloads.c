/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs and nodes of `lbhoa simulate` and `lbhoa replay`. */

#include "formats/workload/workload.h"
#include "fuzz.h"
#include "sim/sim.h"

/* Larger or longer runs would only slow the fuzzer. */
#define MAX_SIMULATED 12
#define MAX_SIMULATED_SEC 1000

static void check_fleet(const lb_fleet_t *fleet)
{
	for (uint32_t n = 0; n < fleet->count; n++) {
		const lb_fleet_node_t *node = &fleet->nodes[n];

		assert(isfinite(node->speed) && node->speed > 0);
		assert(node->cpus && node->cpus <= LB_MAX_FLEET_NODE_CPUS);
		assert(node->memory_mb > 0);
		assert(lb_fleet_find(fleet, node->name) == n);
	}
}

/* JSON, or a slurm.conf. */
void fuzz_fleet(fuzz_input_t *input)
{
	const char *path = fuzz_file(input->text, strlen(input->text));
	lb_fleet_t fleet = {0};
	lb_error_t err = {""};

	if (lb_fleet_configure(&fleet, NULL, &err) ||
	    lb_fleet_read(&fleet, path, &err) || lb_fleet_finish(&fleet, &err))
		fuzz_refused(&err);
	else
		check_fleet(&fleet);
	lb_fleet_clear(&fleet);
}

static void check_job(const lb_workload_t *workload, size_t position)
{
	const lb_workload_job_t *job = lb_workload_job(workload, position);
	const lb_pair_t *pairs = workload->pairs.items;
	const uint32_t *afters = workload->afters.items;

	assert(job->submit_sec >= 0 && isfinite(job->submit_sec));
	assert(!position || job[-1].submit_sec <= job->submit_sec);
	assert(job->user && job->cpus && job->task_count);
	assert(job->first_task + job->task_count <= workload->tasks.count);
	for (uint32_t t = 0; t < job->task_count; t++) {
		const lb_workload_task_t *task =
			lb_workload_task(workload, job->first_task + t);

		assert(isfinite(task->work_sec) && task->work_sec >= 0);
		assert(!job->tells_work || isfinite(task->hint));
		assert(!t || task[-1].index < task->index);
	}
	for (uint32_t p = 0; p < job->pair_count; p++)
		assert(pairs[job->first_pair + p].b < job->task_count);
	for (uint32_t a = 0; a < job->after_count; a++)
		assert(afters[job->first_after + a] < position);
}

static bool is_small(const lb_workload_t *workload, const lb_fleet_t *fleet)
{
	bool small = fleet->count && fleet->count <= MAX_SIMULATED &&
		     workload->tasks.count <= MAX_SIMULATED;

	for (uint32_t n = 0; small && n < fleet->count; n++)
		small = fleet->nodes[n].cpus <= MAX_SIMULATED &&
			fleet->nodes[n].speed > 0.1;
	for (size_t t = 0; small && t < workload->tasks.count; t++)
		small = lb_workload_task(workload, t)->work_sec <
			MAX_SIMULATED_SEC;
	return small;
}

static void simulate(lb_workload_t *workload, const lb_fleet_t *fleet,
		     const lb_sim_policy_t *policy)
{
	lb_sim_result_t result = {0};
	lb_error_t err = {""};

	if (lb_sim_skip_misfits(workload, fleet, &err) ||
	    lb_simulate(workload, fleet, policy, (lb_sim_progress_t){0},
			&result, &err))
		fuzz_refused(&err);
	else
		for (size_t t = 0; t < workload->tasks.count; t++)
			assert(!result.tasks[t].part_count ||
			       (isfinite(result.tasks[t].end_sec) &&
				result.tasks[t].start_sec <=
					result.tasks[t].end_sec));
	lb_sim_result_clear(&result);
}

static void read_workload(const fuzz_input_t *input,
			  const lb_sim_policy_t *policy)
{
	const char *path = fuzz_file(input->data, input->len);
	const lb_workload_options_t options = {0};
	lb_workload_t workload = {0};
	lb_fleet_t fleet = {0};
	lb_error_t err = {""};

	if (lb_fleet_configure(&fleet, NULL, &err) ||
	    lb_workload_read(&workload, path, &options, &fleet, &err)) {
		fuzz_refused(&err);
	} else {
		check_fleet(&fleet);
		for (size_t j = 0; j < workload.jobs.count; j++)
			check_job(&workload, j);
		if (policy && is_small(&workload, &fleet))
			simulate(&workload, &fleet, policy);
	}
	lb_workload_clear(&workload);
	lb_fleet_clear(&fleet);
}

/* A job stream, a workflow or a trace. */
void fuzz_workload(fuzz_input_t *input)
{
	read_workload(input, NULL);
}

/* A stream with its nodes, to its end. Its length picks the policy. */
void fuzz_simulate(fuzz_input_t *input)
{
	read_workload(input,
		      &lb_sim_policies[input->len % LB_SIM_POLICY_COUNT]);
}
