/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stock's choice of nodes, with no topology. It takes the lightest nodes first.
 * Among those it looks at stretches of consecutive nodes with room: the
 * smallest that is enough, or else the largest.
 */

#include "core/policy/node.h"
#include "sim/state.h"

typedef struct sim_stretch {
	uint32_t first, end; /* in the options */
	uint64_t cpus;
} stretch_t;

/* What a task still lacks. */
typedef struct {
	uint32_t cpus, nodes;
} lack_t;

static int by_weight(const void *left, const void *right)
{
	const sim_option_t *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight < b->weight ? -1 : 1;
	return (a->node > b->node) - (a->node < b->node);
}

static int fastest_first(const void *left, const void *right, void *nodes)
{
	const lb_fleet_node_t *all = nodes;
	double a = all[((const sim_option_t *) left)->node].speed;
	double b = all[((const sim_option_t *) right)->node].speed;

	return (a < b) - (a > b);
}

void sim_fit_open(sim_t *sim)
{
	const lb_fleet_t *fleet = sim->fleet;
	sim_option_t *order = sim->order =
		sim_alloc(sim, fleet->count, sizeof(*order));

	sim->options = sim_alloc(sim, fleet->count, sizeof(*sim->options));
	sim->stretches = sim_alloc(sim, fleet->count, sizeof(stretch_t));
	sim->chosen = sim_alloc(sim, fleet->count, sizeof(*sim->chosen));
	sim->barred = sim_alloc(sim, fleet->count, sizeof(*sim->barred));
	if (sim->failed)
		return;
	for (uint32_t i = 0; i < fleet->count; i++)
		order[i] = (sim_option_t){i, 0, fleet->nodes[i].weight};
	if (sim->policy->method == LB_SIM_WEIGHTS) {
		qsort_r(order, fleet->count, sizeof(*order), fastest_first,
			fleet->nodes);
		for (uint32_t i = 1; i < fleet->count; i++)
			order[i].weight =
				order[i - 1].weight +
				fastest_first(&order[i], &order[i - 1],
					      fleet->nodes);
	}
	qsort(order, fleet->count, sizeof(*order), by_weight);
}

void sim_fit_close(sim_t *sim)
{
	free(sim->order);
	free(sim->options);
	free(sim->stretches);
	free(sim->chosen);
	free(sim->barred);
}

sim_shape_t sim_shape(const lb_workload_job_t *job)
{
	uint32_t nodes =
		job->cpus == 1 && !job->node_count ? 1 : job->node_count;
	uint32_t cpus = job->cpus > nodes ? job->cpus : nodes;

	/* Memory for each CPU makes a node that is short of it a tighter fit.
	 */
	if (!job->node_count)
		return (sim_shape_t){cpus, nodes, 1, 0,
				     ceil(job->memory_mb / cpus)};
	return (sim_shape_t){cpus, nodes, (cpus - 1) / nodes + 1,
			     ceil(job->memory_mb / nodes), 0};
}

static inline uint32_t add_option(sim_t *sim, const sim_shape_t *shape,
				  sim_free_t free, const lb_query_t *query,
				  sim_option_t option, uint32_t count)
{
	if (free.cpus < shape->cpus_each ||
	    (sim->barred[option.node] & sim->bars))
		return count;
	if (query) {
		uint32_t cpus = sim->fleet->nodes[option.node].cpus;
		uint32_t kept =
			cpus -
			lb_node_allowed(lb_table_node(sim->table, option.node),
					query);

		free.cpus -= kept < free.cpus ? kept : free.cpus;
	}
	option.cpus = sim_usable(shape, free);
	sim->options[count] = option;
	return count + (option.cpus > 0);
}

uint32_t sim_add_option(sim_t *sim, const sim_shape_t *shape,
			const lb_query_t *query, sim_option_t option,
			uint32_t count)
{
	return add_option(sim, shape, sim->free[option.node], query, option,
			  count);
}

uint32_t sim_list_options(sim_t *sim, const sim_shape_t *shape,
			  const sim_free_t *free, const lb_query_t *query)
{
	uint32_t count = 0, node_count = sim->fleet->count;
	const sim_option_t *order = sim->order;

	for (uint32_t i = 0; i < node_count; i++)
		count = add_option(sim, shape, free[order[i].node], query,
				   order[i], count);
	return count;
}

static void take(sim_t *sim, const sim_option_t *option, lack_t *lack)
{
	uint32_t cpus = option->cpus < lack->cpus ? option->cpus : lack->cpus;

	if (lack->nodes)
		cpus = (lack->cpus - 1) / lack->nodes-- + 1;
	sim->chosen[sim->chosen_count++] = (lb_sim_part_t){option->node, cpus};
	lack->cpus -= cpus;
}

/* The tightest node that is enough by itself, or else from the first on. */
static void take_stretch(sim_t *sim, const stretch_t *stretch, lack_t *lack)
{
	const sim_option_t *tightest = NULL;

	for (uint32_t o = stretch->first; o < stretch->end && lack->nodes <= 1;
	     o++) {
		const sim_option_t *option = &sim->options[o];

		if (option->cpus >= lack->cpus &&
		    (!tightest || option->cpus < tightest->cpus))
			tightest = option;
	}
	if (tightest)
		take(sim, tightest, lack);
	for (uint32_t o = stretch->first; o < stretch->end && lack->cpus; o++)
		take(sim, &sim->options[o], lack);
}

static bool is_enough(const stretch_t *stretch, const lack_t *lack)
{
	return stretch->cpus >= lack->cpus &&
	       stretch->end - stretch->first >= lack->nodes;
}

static bool is_better(const stretch_t *a, const stretch_t *b,
		      const lack_t *lack)
{
	if (is_enough(a, lack) != is_enough(b, lack))
		return is_enough(a, lack);
	if (a->cpus == b->cpus)
		return a->first < b->first;
	return is_enough(a, lack) == (a->cpus < b->cpus);
}

static void take_best_fit(sim_t *sim, uint32_t first, uint32_t end,
			  lack_t *lack)
{
	const sim_option_t *options = sim->options;
	stretch_t *stretches = sim->stretches;
	uint32_t count = 0;

	for (uint32_t o = first; o < end; o++) {
		if (o == first || options[o].node != options[o - 1].node + 1)
			stretches[count++] = (stretch_t){o, o, 0};
		stretches[count - 1].end++;
		stretches[count - 1].cpus += options[o].cpus;
	}
	while (count && lack->cpus) {
		stretch_t *best = stretches;

		for (uint32_t s = 1; s < count; s++)
			if (is_better(&stretches[s], best, lack))
				best = &stretches[s];
		take_stretch(sim, best, lack);
		*best = stretches[--count];
	}
}

/* By the share of a node's CPUs that is free. */
static void take_least_loaded(sim_t *sim, uint32_t first, uint32_t end,
			      lack_t *lack)
{
	const lb_fleet_node_t *nodes = sim->fleet->nodes;

	for (uint32_t left = end - first; left && lack->cpus; left--) {
		uint64_t best_free = 0, best_cpus = 1;
		uint32_t best = first;

		for (uint32_t o = first; o < end && best_free < best_cpus;
		     o++) {
			uint64_t free = sim->options[o].cpus;
			uint64_t cpus = nodes[sim->options[o].node].cpus;

			if (free * best_cpus > best_free * cpus) {
				best = o;
				best_free = free;
				best_cpus = cpus;
			}
		}
		take(sim, &sim->options[best], lack);
		sim->options[best].cpus = 0;
	}
}

bool sim_choose(sim_t *sim, const sim_shape_t *shape, uint32_t count)
{
	const sim_option_t *options = sim->options;
	lack_t lack = {shape->cpus, shape->nodes};
	uint64_t units = 0;

	for (uint32_t o = 0; o < count && units < sim_units_needed(shape); o++)
		units += sim_units(shape, options[o].cpus);
	if (units < sim_units_needed(shape))
		return false;
	sim->chosen_count = 0;
	for (uint32_t first = 0, end; lack.cpus; first = end) {
		for (end = first + 1;
		     end < count &&
		     options[end].weight == options[first].weight;)
			end++;
		if (sim->policy->method == LB_SIM_LLN)
			take_least_loaded(sim, first, end, &lack);
		else
			take_best_fit(sim, first, end, &lack);
	}
	return true;
}
