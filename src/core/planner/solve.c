/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts a draft to the solver, starting from the array's last plan. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/planner/draft.h"

/* The solver takes only sites with lanes, so it has its own node numbers. */
typedef struct {
	lb_node_t *nodes;
	uint32_t node_count;
	double *ready_sec;
	uint32_t *site_of;   /* by solver node */
	uint32_t *number_of; /* by cluster node */
	uint32_t *warm;
	lb_anchor_t *anchors;
	size_t anchor_count;
} numbering_t;

static void _clear(numbering_t *numbering)
{
	free(numbering->nodes);
	free(numbering->ready_sec);
	free(numbering->site_of);
	free(numbering->number_of);
	free(numbering->warm);
	free(numbering->anchors);
}

static int _number_nodes(const lb_draft_t *draft, numbering_t *numbering)
{
	size_t cluster_size = lb_cluster_size(draft->cluster);
	size_t sites = (size_t) draft->site_count + 1;
	double *ready_sec;

	numbering->nodes = calloc(sites, sizeof(lb_node_t));
	numbering->site_of = calloc(sites, sizeof(uint32_t));
	numbering->number_of = calloc(cluster_size + 1, sizeof(uint32_t));
	numbering->ready_sec = calloc(draft->lane_count + 1, sizeof(double));
	if (!numbering->nodes || !numbering->site_of || !numbering->number_of ||
	    !numbering->ready_sec)
		return -1;
	memset(numbering->number_of, 0xff, cluster_size * sizeof(uint32_t));

	ready_sec = numbering->ready_sec;
	for (uint32_t s = 0; s < draft->site_count; s++) {
		const lb_site_t *site = &draft->sites[s];
		uint32_t number = numbering->node_count;

		if (!site->lane_count)
			continue;
		numbering->nodes[number] =
			(lb_node_t){site->speed, site->lane_count, ready_sec};
		for (uint32_t l = 0; l < site->lane_count; l++)
			*ready_sec++ = site->lanes[l].ready_sec;
		numbering->site_of[number] = s;
		numbering->number_of[site->node] = number;
		numbering->node_count++;
	}
	return 0;
}

/* A cost that the task pays wherever it goes cannot sway the choice of node. */
static int _number_tasks(const lb_draft_t *draft, numbering_t *numbering)
{
	numbering->warm =
		calloc((size_t) draft->pending_count + 1, sizeof(uint32_t));
	numbering->anchors =
		calloc(draft->anchor_count + 1, sizeof(lb_anchor_t));
	if (!numbering->warm || !numbering->anchors)
		return -1;
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		uint32_t node =
			draft->array->tasks[draft->pending[t]].planned_node;

		numbering->warm[t] =
			node == LB_NO_NODE ? node : numbering->number_of[node];
	}
	for (size_t a = 0; a < draft->anchor_count; a++) {
		lb_anchor_t anchor = draft->anchors[a];

		anchor.node = numbering->number_of[anchor.node];
		if (anchor.node != LB_NO_NODE)
			numbering->anchors[numbering->anchor_count++] = anchor;
	}
	return 0;
}

static int _solve(lb_draft_t *draft, const numbering_t *numbering,
		  lb_error_t *err)
{
	lb_solve_options_t options = draft->request->solve;
	lb_problem_t problem = {.nodes = numbering->nodes,
				.node_count = numbering->node_count,
				.work_sec = draft->work_sec,
				.task_count = draft->pending_count,
				.pairs = draft->pairs,
				.pair_count = draft->pair_count,
				.anchors = numbering->anchors,
				.anchor_count = numbering->anchor_count,
				.setup_sec = draft->setup_sec};
	lb_plan_t *plan;

	options.warm_node = numbering->warm;
	if (!(plan = lb_solve(&problem, &options, err)))
		return -1;
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		lb_placement_t *placed = &draft->placed[t];

		*placed = plan->tasks[t];
		placed->node = numbering->site_of[placed->node];
		draft->sites[placed->node].task_count++;
	}
	draft->makespan_sec = fmax(draft->makespan_sec, plan->makespan_sec);
	lb_plan_free(plan);
	return 0;
}

int lb_draft_solve(lb_draft_t *draft, lb_error_t *err)
{
	numbering_t numbering = {0};
	int rc = 0;

	draft->makespan_sec = draft->running_end_sec;
	for (uint32_t t = 0; t < draft->pending_count; t++)
		draft->placed[t].node = LB_NO_NODE;
	if (_number_nodes(draft, &numbering) ||
	    _number_tasks(draft, &numbering))
		rc = lb_fail(err, "out of memory");
	else if (numbering.node_count)
		rc = _solve(draft, &numbering, err);
	_clear(&numbering);
	return rc;
}
