/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/posed.h"

#include <stdlib.h>
#include <string.h>

/* So slow that a stand-in adds next to nothing to the solver's bounds. */
#define STAND_IN_SPEED_SHARE 1e-3

static uint32_t *_unnumbered(size_t count)
{
	uint32_t *numbers = malloc((count + 1) * sizeof(*numbers));

	return numbers ? memset(numbers, 0xff, count * sizeof(*numbers)) : NULL;
}

static uint32_t _group_of(const lb_draft_t *draft, uint32_t node)
{
	const lb_links_t *links = &draft->request->links;

	return links->group_count ? links->group[node] : 0;
}

static int _most_work_first(const void *left, const void *right, void *context)
{
	const lb_site_t *sites = context;
	uint32_t a = *(const uint32_t *) left, b = *(const uint32_t *) right;

	if (sites[a].max_work_sec != sites[b].max_work_sec)
		return sites[a].max_work_sec < sites[b].max_work_sec ? 1 : -1;
	return (a > b) - (a < b);
}

/* A site that is planned as slower than it is stands out of order. */
static void _list_usable(const lb_draft_t *draft, lb_posed_t *posed)
{
	bool sorted = true;

	for (uint32_t s = 0; s < draft->site_count; s++) {
		if (draft->sites[s].lane_count)
			posed->site_of[posed->usable_count++] = s;
		sorted &= !s || draft->sites[s].max_work_sec <=
					draft->sites[s - 1].max_work_sec;
	}
	if (!sorted)
		qsort_r(posed->site_of, posed->usable_count, sizeof(uint32_t),
			_most_work_first, draft->sites);
}

/* number_of is by cluster node. */
static int _pose_nodes(const lb_draft_t *draft, lb_posed_t *posed,
		       uint32_t *number_of)
{
	size_t room = (size_t) draft->site_count +
		      draft->request->links.group_count + 1;
	double *ready_sec;

	posed->nodes = calloc(room, sizeof(lb_node_t));
	posed->site_of = calloc(room, sizeof(uint32_t));
	posed->group = calloc(room, sizeof(uint32_t));
	posed->ready_sec = calloc(draft->lane_count + 1, sizeof(double));
	if (!posed->nodes || !posed->site_of || !posed->group ||
	    !posed->ready_sec)
		return -1;
	_list_usable(draft, posed);

	ready_sec = posed->ready_sec;
	for (uint32_t i = 0; i < posed->usable_count; i++) {
		const lb_site_t *site = &draft->sites[posed->site_of[i]];

		posed->nodes[i] =
			(lb_node_t){site->speed, site->lane_count, ready_sec};
		for (uint32_t l = 0; l < site->lane_count; l++)
			*ready_sec++ = site->lanes[l].ready_sec;
		posed->group[i] = _group_of(draft, site->node);
		number_of[site->node] = i;
	}
	posed->problem.nodes = posed->nodes;
	posed->problem.node_count = posed->usable_count;
	return 0;
}

static int _pose_warm_start(const lb_draft_t *draft, lb_posed_t *posed,
			    const uint32_t *number_of)
{
	if (!(posed->warm = calloc(draft->pending_count, sizeof(uint32_t))))
		return -1;
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		uint32_t node =
			draft->array->tasks[draft->pending[t]].planned_node;

		posed->warm[t] = node == LB_NO_NODE ? node : number_of[node];
	}
	return 0;
}

/* No waiting task can join them, so one stands in for all of a group. */
static uint32_t _stand_in(lb_posed_t *posed, uint32_t group,
			  uint32_t *stand_in_of)
{
	uint32_t *number = &stand_in_of[group];
	double speed = posed->nodes[posed->usable_count - 1].speed;

	if (*number == LB_NO_NODE) {
		*number = posed->problem.node_count++;
		posed->nodes[*number] =
			(lb_node_t){speed * STAND_IN_SPEED_SHARE, 1, NULL};
		posed->group[*number] = group;
	}
	return *number;
}

static int _pose_anchors(const lb_draft_t *draft, lb_posed_t *posed,
			 const uint32_t *number_of)
{
	uint32_t *stand_in_of =
		_unnumbered((size_t) draft->request->links.group_count + 1);

	posed->anchors = calloc(draft->anchor_count + 1, sizeof(lb_anchor_t));
	if (!stand_in_of || !posed->anchors) {
		free(stand_in_of);
		return -1;
	}
	for (size_t a = 0; a < draft->anchor_count; a++) {
		uint32_t node = draft->anchors[a].node;

		posed->anchors[a] = draft->anchors[a];
		posed->anchors[a].node =
			number_of[node] != LB_NO_NODE
				? number_of[node]
				: _stand_in(posed, _group_of(draft, node),
					    stand_in_of);
	}
	posed->problem.anchors = posed->anchors;
	posed->problem.anchor_count = draft->anchor_count;
	free(stand_in_of);
	return 0;
}

/* Tasks come by falling work, so each may use what the one before it may. */
static int _pose_bars(const lb_draft_t *draft, lb_posed_t *posed)
{
	uint32_t last = 0, last_usable = posed->usable_count - 1;
	bool bars = posed->problem.node_count > posed->usable_count;

	posed->spans = calloc(posed->usable_count, sizeof(lb_node_span_t));
	posed->allowed = calloc(draft->pending_count, sizeof(lb_allowed_t));
	if (!posed->spans || !posed->allowed)
		return -1;
	for (uint32_t i = 0; i < posed->usable_count; i++)
		posed->spans[i].last = i;
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		bool in_time = draft->work_sec[t] <= draft->max_work_sec;

		while (in_time && last < last_usable &&
		       !lb_barred(draft, t,
				  &draft->sites[posed->site_of[last + 1]]))
			last++;
		posed->allowed[t] = (lb_allowed_t){
			&posed->spans[in_time ? last : last_usable], 1};
		bars |= in_time && last < last_usable;
	}
	if (bars)
		posed->problem.allowed = posed->allowed;
	return 0;
}

/* Copies the scales between the groups listed. Returns whether any is not 1. */
static bool _copy_scales(const lb_links_t *links, const uint32_t *groups,
			 size_t count, double *scale)
{
	bool scaled = false;

	for (size_t g = 0; g < count; g++) {
		const double *row =
			links->scale + (size_t) groups[g] * links->group_count;

		for (size_t h = 0; h < count; h++)
			scaled |= (*scale++ = row[groups[h]]) != 1;
	}
	return scaled;
}

/* The solver's time grows with the groups, so it gets only those in use. */
static int _pose_links(const lb_draft_t *draft, lb_posed_t *posed)
{
	const lb_links_t *links = &draft->request->links;
	uint32_t number_of[LB_MAX_GROUPS], used[LB_MAX_GROUPS], count = 0;

	if (!links->group_count || !(draft->pair_count + draft->anchor_count))
		return 0;
	memset(number_of, 0xff, links->group_count * sizeof(uint32_t));
	for (uint32_t i = 0; i < posed->problem.node_count; i++) {
		uint32_t group = posed->group[i];

		if (number_of[group] == LB_NO_NODE) {
			number_of[group] = count;
			used[count++] = group;
		}
		posed->group[i] = number_of[group];
	}
	posed->scale = malloc(((size_t) count * count + 1) * sizeof(double));
	if (!posed->scale)
		return -1;
	if (_copy_scales(links, used, count, posed->scale))
		posed->problem.links =
			(lb_links_t){count, posed->group, posed->scale};
	return 0;
}

int lb_pose(const lb_draft_t *draft, lb_posed_t *posed)
{
	uint32_t *number_of = _unnumbered(lb_cluster_size(draft->cluster));
	bool failed;

	posed->problem = (lb_problem_t){.work_sec = draft->work_sec,
					.task_count = draft->pending_count,
					.pairs = draft->pairs,
					.pair_count = draft->pair_count,
					.setup_sec = draft->setup_sec};
	failed = !number_of || _pose_nodes(draft, posed, number_of);
	if (!failed && posed->usable_count)
		failed = _pose_warm_start(draft, posed, number_of) ||
			 _pose_anchors(draft, posed, number_of) ||
			 _pose_bars(draft, posed) || _pose_links(draft, posed);
	free(number_of);
	return failed ? -1 : 0;
}

void lb_posed_clear(lb_posed_t *posed)
{
	free(posed->site_of);
	free(posed->warm);
	free(posed->nodes);
	free(posed->ready_sec);
	free(posed->anchors);
	free(posed->spans);
	free(posed->allowed);
	free(posed->group);
	free(posed->scale);
}
