/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * cons_tres takes the lightest nodes first, so the levels become weights for
 * the length of one call. Its time grows with nodes times distinct weights:
 * it is shown the best few nodes first, then eight times as many, and so on.
 */

#include "plugins/select/adaptive/steer.h"

#pragma weak node_record_table_ptr

#define FIRST_WINDOW 16
#define WINDOW_GROWTH 8
#define MAX_WEIGHTS 64
/* Above these bits, sched_weight flags nodes that must boot first. */
#define WEIGHT_BITS 40

typedef struct {
	node_record_t *node;
	uint32_t step; /* its level, counted without gaps */
	uint32_t weight;
	uint64_t sched_weight;
} shown_t;

static int _try_window(const lb_test_t *test, shown_t *shown, uint32_t count)
{
	const bitstr_t *required = test->job->details->req_node_bitmap;
	uint64_t steps = MAX(shown[count - 1].step + 1, MAX_WEIGHTS);
	lb_test_t window = *test;
	int rc;

	window.preemptable = NULL;
	window.nodes = bit_alloc(bit_size(test->nodes));
	if (required) {
		bit_or(window.nodes, (bitstr_t *) required);
		bit_and(window.nodes, test->nodes);
	}
	for (uint32_t s = 0; s < count; s++) {
		node_record_t *node = shown[s].node;

		bit_set(window.nodes, node->index);
		node->weight =
			1 + shown[s].step * (uint64_t) MAX_WEIGHTS / steps;
		node->sched_weight =
			(shown[s].sched_weight >> WEIGHT_BITS << WEIGHT_BITS) |
			((uint64_t) node->weight << 8);
	}
	rc = lb_cons_tres_test(&window);
	for (uint32_t s = 0; s < count; s++) {
		shown[s].node->weight = shown[s].weight;
		shown[s].node->sched_weight = shown[s].sched_weight;
	}
	if (rc == SLURM_SUCCESS)
		bit_copybits(test->nodes, window.nodes);
	FREE_NULL_BITMAP(window.nodes);
	return rc;
}

int lb_steer(const lb_test_t *test, const lb_ranked_t *ranked, uint32_t count)
{
	/* A job that takes as many nodes as it can get must see them all. */
	uint64_t window =
		test->req_nodes > test->min_nodes
			? count
			: FIRST_WINDOW + 2 * (uint64_t) test->min_nodes;
	uint32_t next = 0, shown_count = 0, step = 0, level = 0;
	int rc = ESLURM_NODES_BUSY;
	shown_t *shown = NULL;

	for (; rc != SLURM_SUCCESS && next < count; window *= WINDOW_GROWTH) {
		uint32_t before = shown_count;

		xrecalloc(shown, MIN(window, count), sizeof(*shown));
		for (; next < count && shown_count < window; next++) {
			node_record_t *node;

			if (!bit_test(test->nodes, ranked[next].node))
				continue;
			node = node_record_table_ptr[ranked[next].node];
			step += shown_count && ranked[next].level != level;
			level = ranked[next].level;
			shown[shown_count++] = (shown_t){
				node, step, node->weight, node->sched_weight};
		}
		if (shown_count > before)
			rc = _try_window(test, shown, shown_count);
	}
	xfree(shown);
	return rc;
}

bool lb_follows_topology(const lb_test_t *test)
{
	const job_details_t *details = test->job->details;
	const char *plugin = slurm_conf.topology_plugin;
	bool flat = !plugin || xstrstr(plugin, "none") ||
		    xstrstr(plugin, "default");
	bool one_node = test->max_nodes == 1 ||
			(test->req_nodes <= 1 && details->num_tasks <= 1);

	return !one_node &&
	       (!flat || test->job->req_switch || details->contiguous);
}
