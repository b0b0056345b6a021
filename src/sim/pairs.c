/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Pair costs. Both tasks pay once the second has started elsewhere; if the
 * first has ended by then, the second pays for both.
 */

#include "sim/state.h"

struct sim_pairs {
	/* Task t's are in of, from first[t] to the next task's. */
	uint32_t *first, *of;
	uint32_t *run_of; /* by task, while it runs */
};

void sim_pairs_open(sim_t *sim)
{
	const lb_workload_t *workload = sim->workload;
	const lb_pair_t *all = workload->pairs.items;
	struct sim_pairs *pairs;

	if (!all || !(pairs = sim->pairs = sim_alloc(sim, 0, sizeof(*pairs))))
		return;
	pairs->first = sim_alloc(sim, workload->tasks.count, sizeof(uint32_t));
	pairs->run_of = sim_alloc(sim, workload->tasks.count, sizeof(uint32_t));
	pairs->of = sim_alloc(sim, 2 * workload->pairs.count, sizeof(uint32_t));
	for (int fill = 0; fill < 2 && !sim->failed; fill++) {
		for (uint32_t j = 0; j < workload->jobs.count; j++) {
			const lb_workload_job_t *job = sim_job(sim, j);
			uint32_t *first = pairs->first + job->first_task;

			for (uint32_t p = job->first_pair;
			     p < job->first_pair + job->pair_count; p++)
				if (fill) {
					pairs->of[--first[all[p].a]] = p;
					pairs->of[--first[all[p].b]] = p;
				} else {
					first[all[p].a]++;
					first[all[p].b]++;
				}
		}
		for (size_t t = 0; !fill && t < workload->tasks.count; t++)
			pairs->first[t + 1] += pairs->first[t];
	}
}

void sim_pairs_close(sim_t *sim)
{
	if (!sim->pairs)
		return;
	free(sim->pairs->first);
	free(sim->pairs->of);
	free(sim->pairs->run_of);
	free(sim->pairs);
}

void sim_pairs_meet(sim_t *sim, uint32_t id)
{
	const lb_sim_part_t *parts = sim->result->parts.items;
	const lb_pair_t *all = sim->workload->pairs.items;
	const sim_run_t *run = &sim->runs[id];
	uint32_t base = sim_job(sim, run->job)->first_task;
	struct sim_pairs *pairs = sim->pairs;

	pairs->run_of[run->task] = id;
	for (uint32_t i = pairs->first[run->task];
	     i < pairs->first[run->task + 1]; i++) {
		const lb_pair_t *pair = &all[pairs->of[i]];
		uint32_t other = base + (base + pair->a == run->task ? pair->b
								     : pair->a);
		const lb_sim_task_t *partner = &sim->result->tasks[other];
		double sec;

		if (sim_waits(sim, other))
			continue;
		sec = pair->cost_sec *
		      lb_link_scale(&sim->fleet->links,
				    parts[run->first_part].node,
				    parts[partner->first_part].node);
		sim_run_add_talk(sim, id, sec);
		sim_run_add_talk(sim,
				 isnan(partner->end_sec) ? pairs->run_of[other]
							 : id,
				 sec);
	}
}
