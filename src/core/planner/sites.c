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

/* Until a task has completed, work is in no unit to compare with the limit. */
static double _max_run_sec(const lb_draft_t *draft)
{
	double limit_sec = draft->request->time_limit_sec;

	return draft->array->scale.measured && limit_sec > LB_SETUP_SEC
		       ? limit_sec - LB_SETUP_SEC
		       : INFINITY;
}

static void _list_sites(lb_draft_t *draft)
{
	const lb_request_t *request = draft->request;
	double max_run_sec = _max_run_sec(draft);
	bool new_balk = false;

	for (uint32_t n = 0; n < request->node_count; n++) {
		uint32_t node = request->nodes[n];
		const lb_host_t *host = lb_cluster_host(draft->cluster, node);
		lb_promise_t *promise = &draft->array->promises[node];
		uint32_t slots = lb_slots(host, &request->demand);
		double speed = host->speed *
			       (request->factors ? request->factors[node] : 1);

		if (slots > draft->pending_count)
			slots = draft->pending_count;
		if (!slots)
			continue;
		if (lb_node_balks(promise,
				  lb_cluster_occupants(draft->cluster, node),
				  request->refused_sec, request->now_sec)) {
			new_balk |= promise->balked_sec == request->now_sec;
			continue;
		}
		draft->sites[draft->site_count++] =
			(lb_site_t){.node = node,
				    .speed = speed,
				    .max_work_sec = max_run_sec * speed,
				    .weight = host->weight,
				    .lane_count = slots};
		draft->lane_count += slots;
	}
	if (new_balk)
		lb_patience_balk(&draft->array->patience, draft->pending_count,
				 request->now_sec);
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
	if (site->lane_count)
		draft->max_work_sec =
			fmax(draft->max_work_sec, site->max_work_sec);
}

static int _compare_doubles(const void *left, const void *right)
{
	double a = *(const double *) left, b = *(const double *) right;

	return (a > b) - (a < b);
}

/* Lanes are ranked by when they would end an even share of the work. */
typedef struct {
	double share_sec;
	const lb_site_t *needed; /* its first lane comes before all others */
} ranking_t;

static double _rank_sec(const ranking_t *ranking, const lb_site_t *site,
			uint32_t lane)
{
	if (site == ranking->needed && !lane)
		return -INFINITY;
	return site->lanes[lane].ready_sec + ranking->share_sec / site->speed;
}

/* The best site for the longest task that can end in time must stay. */
static ranking_t _rank_lanes(const lb_draft_t *draft)
{
	ranking_t ranking = {0};
	const lb_site_t *best = NULL;
	uint32_t longest = 0;

	for (uint32_t t = 0; t < draft->pending_count; t++)
		ranking.share_sec +=
			draft->work_sec[t] / draft->request->max_running;
	while (longest + 1 < draft->pending_count &&
	       draft->work_sec[longest] > draft->max_work_sec)
		longest++;
	for (uint32_t s = 0; s < draft->site_count; s++) {
		const lb_site_t *site = &draft->sites[s];

		if (site->lane_count && !lb_barred(draft, longest, site) &&
		    (!best || _rank_sec(&ranking, site, 0) <
				      _rank_sec(&ranking, best, 0)))
			best = site;
	}
	ranking.needed = best;
	return ranking;
}

/* Keep the max_running best lanes, not counting sites that are too slow. */
static int _keep_best_lanes(lb_draft_t *draft)
{
	uint32_t keep = draft->request->max_running;
	double *ends_sec = calloc(draft->lane_count + 1, sizeof(double));
	ranking_t ranking = _rank_lanes(draft);
	size_t count = 0, ties = 1;
	double last_sec;

	if (!ends_sec)
		return -1;
	for (uint32_t s = 0; s < draft->site_count; s++) {
		const lb_site_t *site = &draft->sites[s];

		if (lb_too_slow(draft, site))
			continue;
		for (uint32_t l = 0; l < site->lane_count; l++)
			ends_sec[count++] = _rank_sec(&ranking, site, l);
	}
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

		if (lb_too_slow(draft, site))
			continue;
		for (; l < site->lane_count; l++) {
			double end_sec = _rank_sec(&ranking, site, l);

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
