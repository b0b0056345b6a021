/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the lanes that an array can count on. */

#include <math.h>
#include <stdlib.h>

#include "core/planner/draft.h"
#include "core/planner/patience.h"

static int _compare_sites(const void *left, const void *right)
{
	const lb_site_t *a = left, *b = right;

	if (a->speed != b->speed)
		return a->speed < b->speed ? 1 : -1;
	if (a->weight != b->weight)
		return a->weight > b->weight ? 1 : -1;
	return (a->node > b->node) - (a->node < b->node);
}

static bool _is_heavy(const lb_draft_t *draft, const lb_site_t *site)
{
	return lb_cluster_host(draft->cluster, site->node)->net_heavy;
}

/* Planned as half as fast as the slowest other, they are the last resort. */
static void _put_heavy_nodes_last(lb_draft_t *draft)
{
	lb_site_t *sites = draft->sites;
	double slowest = INFINITY;

	for (uint32_t s = 0; s < draft->site_count; s++)
		if (!_is_heavy(draft, &sites[s]))
			slowest = fmin(slowest, sites[s].speed);
	for (uint32_t s = 0; s < draft->site_count; s++)
		if (_is_heavy(draft, &sites[s]))
			sites[s].speed = fmin(sites[s].speed, slowest / 2);
}

static void _list_sites(lb_draft_t *draft)
{
	const lb_request_t *request = draft->request;

	for (uint32_t n = 0; n < request->node_count; n++) {
		uint32_t node = request->nodes[n];
		const lb_host_t *host = lb_cluster_host(draft->cluster, node);
		uint32_t slots = lb_slots(host, &request->demand);

		if (slots > draft->pending_count)
			slots = draft->pending_count;
		if (!slots ||
		    lb_node_balks(&draft->array->promises[node],
				  lb_cluster_occupants(draft->cluster, node),
				  request->refused_sec, request->now_sec))
			continue;
		draft->sites[draft->site_count++] =
			(lb_site_t){.node = node,
				    .speed = host->speed,
				    .weight = host->weight,
				    .lane_count = slots};
		draft->lane_count += slots;
	}
	if (request->uses_net || draft->array->pair_count)
		_put_heavy_nodes_last(draft);
	qsort(draft->sites, draft->site_count, sizeof(lb_site_t),
	      _compare_sites);
}

static void _find_lanes(lb_draft_t *draft, lb_site_t *site, double horizon_sec)
{
	uint32_t found = site->lane_count;

	lb_cluster_lanes(draft->cluster, site->node, &draft->request->demand,
			 draft->request->id, site->lanes, found);
	site->lane_count = 0;
	for (uint32_t l = 0; l < found; l++) {
		lb_lane_t lane = site->lanes[l];

		site->held_by_others |= lane.behind_others;
		if (lane.behind_others && (lane.ready_sec > horizon_sec ||
					   lane.ready_sec >= LB_FOREVER_SEC))
			continue;
		site->lanes[site->lane_count++] = lane;
	}
}

static int _compare_doubles(const void *left, const void *right)
{
	double a = *(const double *) left, b = *(const double *) right;

	return (a > b) - (a < b);
}

/* Keep the max_running lanes that would end an even share of the work first. */
static int _keep_best_lanes(lb_draft_t *draft)
{
	uint32_t keep = draft->request->max_running;
	double *ends_sec = calloc(draft->lane_count + 1, sizeof(double));
	double share_sec = 0, last_sec;
	size_t count = 0, ties = 1;

	if (!ends_sec)
		return -1;
	for (uint32_t t = 0; t < draft->pending_count; t++)
		share_sec += draft->work_sec[t] / keep;
	for (uint32_t s = 0; s < draft->site_count; s++)
		for (uint32_t l = 0; l < draft->sites[s].lane_count; l++)
			ends_sec[count++] = draft->sites[s].lanes[l].ready_sec +
					    share_sec / draft->sites[s].speed;
	if (count <= keep) {
		free(ends_sec);
		return 0;
	}
	qsort(ends_sec, count, sizeof(double), _compare_doubles);
	last_sec = ends_sec[keep - 1];
	while (ties < keep && ends_sec[keep - 1 - ties] == last_sec)
		ties++;
	free(ends_sec);

	for (uint32_t s = 0; s < draft->site_count; s++) {
		lb_site_t *site = &draft->sites[s];
		uint32_t l = 0;

		for (; l < site->lane_count; l++) {
			double end_sec = site->lanes[l].ready_sec +
					 share_sec / site->speed;

			if (end_sec > last_sec ||
			    (end_sec == last_sec && !ties))
				break;
			ties -= end_sec == last_sec;
		}
		site->lane_count = l;
	}
	draft->limited = true;
	return 0;
}

int lb_draft_sites(lb_draft_t *draft)
{
	const lb_request_t *request = draft->request;
	double horizon_sec =
		lb_others_horizon_sec(draft->array, request->max_wait_sec);
	lb_lane_t *next;

	draft->sites =
		calloc((size_t) request->node_count + 1, sizeof(lb_site_t));
	if (!draft->sites)
		return -1;
	_list_sites(draft);
	next = draft->lanes = calloc(draft->lane_count + 1, sizeof(lb_lane_t));
	if (!next)
		return -1;
	for (uint32_t s = 0; s < draft->site_count; s++) {
		draft->sites[s].lanes = next;
		next += draft->sites[s].lane_count;
		_find_lanes(draft, &draft->sites[s], horizon_sec);
	}
	if (request->max_running &&
	    request->max_running <
		    draft->pending_count + draft->running_count &&
	    _keep_best_lanes(draft))
		return -1;
	for (uint32_t s = 0; s < draft->site_count; s++) {
		lb_site_t *site = &draft->sites[s];

		while (site->free_lanes < site->lane_count &&
		       site->lanes[site->free_lanes].ready_sec == 0)
			site->free_lanes++;
	}
	return 0;
}
