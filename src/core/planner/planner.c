/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/planner/planner.h"

#include <math.h>
#include <stdlib.h>

#include "core/planner/draft.h"
#include "core/planner/patience.h"

/* Slurm starts a due task sooner, unless something unseen holds the array. */
#define STUCK_AFTER_SEC 2.5

static void _clear(lb_draft_t *draft)
{
	free(draft->pending);
	free(draft->sites);
	free(draft->lanes);
	free(draft->work_sec);
	free(draft->pairs);
	free(draft->anchors);
	free(draft->least_work_first);
	free(draft->placed);
}

/* position[k] becomes task k's place in pending. */
static void _list_tasks(lb_draft_t *draft, uint32_t *position)
{
	const lb_array_t *array = draft->array;

	for (uint32_t i = 0; i < array->task_count; i++) {
		uint32_t k = array->most_work_first[i];
		uint32_t t = draft->pending_count;

		if (array->tasks[k].state == LB_TASK_RUNNING) {
			draft->running_count++;
			draft->running_end_sec = fmax(
				draft->running_end_sec,
				lb_time_left_sec(array, draft->estimates, k,
						 draft->request->now_sec));
		} else if (array->tasks[k].state == LB_TASK_PENDING) {
			position[k] = t;
			draft->pending[t] = k;
			draft->work_sec[t] = draft->estimates->work_sec[k];
			draft->pending_count++;
		}
	}
}

/* The reverse of pending, but equal tasks stay in index order. */
static void _list_least_work_first(lb_draft_t *draft)
{
	uint32_t *next = draft->least_work_first;

	for (uint32_t end = draft->pending_count, first; end; end = first) {
		first = end - 1;
		while (first &&
		       draft->work_sec[first - 1] == draft->work_sec[first])
			first--;
		for (uint32_t t = first; t < end; t++)
			*next++ = t;
	}
}

/* A pair with one task started draws the other to that task's node. */
static void _list_pairs(lb_draft_t *draft, const uint32_t *position)
{
	const lb_array_t *array = draft->array;

	for (size_t p = 0; p < array->pair_count; p++) {
		lb_pair_t pair = array->pairs[p];
		bool a_waits = array->tasks[pair.a].state == LB_TASK_PENDING;
		bool b_waits = array->tasks[pair.b].state == LB_TASK_PENDING;
		uint32_t node = array->tasks[a_waits ? pair.b : pair.a].node;

		if (a_waits && b_waits)
			draft->pairs[draft->pair_count++] =
				(lb_pair_t){position[pair.a], position[pair.b],
					    pair.cost_sec};
		else if ((a_waits || b_waits) && node != LB_NO_NODE)
			draft->anchors[draft->anchor_count++] = (lb_anchor_t){
				position[a_waits ? pair.a : pair.b], node,
				pair.cost_sec};
	}
}

static int _draft_tasks(lb_draft_t *draft)
{
	const lb_array_t *array = draft->array;
	size_t count = (size_t) lb_array_count(array, LB_TASK_PENDING) + 1;
	uint32_t *position =
		calloc((size_t) array->task_count + 1, sizeof(uint32_t));
	int rc = -1;

	draft->pending = calloc(count, sizeof(uint32_t));
	draft->work_sec = calloc(count, sizeof(double));
	draft->least_work_first = calloc(count, sizeof(uint32_t));
	draft->placed = calloc(count, sizeof(lb_placement_t));
	draft->pairs = calloc(array->pair_count + 1, sizeof(lb_pair_t));
	draft->anchors = calloc(array->pair_count + 1, sizeof(lb_anchor_t));
	if (position && draft->pending && draft->work_sec &&
	    draft->least_work_first && draft->placed && draft->pairs &&
	    draft->anchors) {
		_list_tasks(draft, position);
		_list_least_work_first(draft);
		_list_pairs(draft, position);
		rc = 0;
	}
	free(position);
	/* Seconds of set-up mean nothing beside work of no known size. */
	draft->setup_sec = lb_estimates_credible(array) ? LB_SETUP_SEC : 0;
	return rc;
}

static int _compare_starts(const void *left, const void *right)
{
	const lb_placement_t *a = left, *b = right;

	if (a->start_sec != b->start_sec)
		return a->start_sec > b->start_sec ? 1 : -1;
	return (a->node > b->node) - (a->node < b->node);
}

/* With no hints, the user's order may be all that says which are long. */
static void _keep_index_order(lb_draft_t *draft)
{
	if (!draft->array->has_work && !draft->array->pair_count)
		qsort(draft->placed, draft->pending_count,
		      sizeof(lb_placement_t), _compare_starts);
}

/* Later arrays are planned around this one. */
static int _hold_lanes(lb_draft_t *draft)
{
	const lb_request_t *request = draft->request;
	double *ends_sec = calloc(draft->lane_count + 1, sizeof(double));
	bool credible = lb_estimates_credible(draft->array);
	int rc = 0;

	if (!ends_sec)
		return -1;
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		const lb_placement_t *placed = &draft->placed[t];
		double *end_sec;

		if (placed->node == LB_NO_NODE)
			continue;
		end_sec = ends_sec + placed->lane +
			  (draft->sites[placed->node].lanes - draft->lanes);
		*end_sec = credible ? fmax(*end_sec, placed->end_sec)
				    : LB_FOREVER_SEC;
	}
	for (uint32_t s = 0; s < draft->site_count && !rc; s++) {
		const lb_site_t *site = &draft->sites[s];
		lb_holding_t holding = {
			.use = lb_task_use(
				lb_cluster_host(draft->cluster, site->node),
				&request->demand),
			.owner = request->id};

		for (uint32_t l = 0; l < site->lane_count && !rc; l++) {
			holding.start_sec = site->lanes[l].ready_sec;
			holding.end_sec =
				ends_sec[site->lanes - draft->lanes + l];
			rc = lb_cluster_hold(draft->cluster, site->node,
					     &holding);
		}
	}
	free(ends_sec);
	return rc;
}

static bool _is_open(const lb_draft_t *draft, const lb_site_t *site)
{
	return site->free_lanes &&
	       !lb_cluster_host(draft->cluster, site->node)->completing;
}

/* A throttle is no reason to start a task where its time would run out. */
static bool _must_decline(const lb_draft_t *draft)
{
	for (uint32_t s = 0; s < draft->site_count; s++)
		if (draft->sites[s].free_lanes &&
		    lb_too_slow(draft, &draft->sites[s]))
			return true;
	return false;
}

/* Note the nodes on which a task should start now, and those passed over. */
static void _note_free_nodes(lb_draft_t *draft, lb_dispatch_t *dispatch,
			     lb_wait_t *wait)
{
	dispatch->due_sec = NAN;
	for (uint32_t s = 0; s < draft->site_count; s++) {
		const lb_site_t *site = &draft->sites[s];
		double *due_sec = &draft->array->promises[site->node].due_sec;
		bool open = _is_open(draft, site);

		if (!open || !site->task_count)
			*due_sec = NAN;
		else if (isnan(*due_sec))
			*due_sec = draft->request->now_sec;
		dispatch->due_sec = fmax(dispatch->due_sec, *due_sec);
		draft->array->stuck |=
			draft->request->now_sec > *due_sec + STUCK_AFTER_SEC;

		if (!open || site->task_count || !dispatch->strict)
			continue;
		if (wait->declined_sec == 0 && !lb_too_slow(draft, site))
			wait->declined_sec = LB_SETUP_SEC +
					     draft->work_sec[0] / site->speed +
					     lb_draft_pair_sec(draft, 0, site);
		wait->declining = dispatch->declining = true;
		dispatch->declined =
			dispatch->declined * 31 + site->node + 1 +
			lb_cluster_occupants(draft->cluster, site->node);
	}
}

static void _note_needless_nodes(const lb_draft_t *draft,
				 lb_dispatch_t *dispatch)
{
	double least_work_sec = draft->work_sec[draft->pending_count - 1];

	for (uint32_t s = 0; s < draft->site_count; s++)
		dispatch->queues[s].needless =
			!draft->sites[s].task_count &&
			draft->setup_sec +
					least_work_sec / draft->sites[s].speed >
				draft->makespan_sec;
}

static void _note_wait(lb_draft_t *draft, lb_dispatch_t *dispatch)
{
	lb_array_t *array = draft->array;
	lb_wait_t wait = {0};

	_note_free_nodes(draft, dispatch, &wait);
	for (uint32_t t = 0; t < draft->pending_count; t++) {
		const lb_placement_t *placed = &draft->placed[t];
		const lb_site_t *site = placed->node == LB_NO_NODE
						? NULL
						: &draft->sites[placed->node];

		array->tasks[draft->pending[t]].planned_node =
			site ? site->node : LB_NO_NODE;
		if (site && draft->request->placements)
			draft->request->placements[draft->pending[t]] =
				(lb_placement_t){site->node, placed->lane,
						 placed->start_sec,
						 placed->end_sec};
		wait.on_others |=
			site && site->lanes[placed->lane].behind_others;
	}
	wait.on_own_schedule = !wait.on_others && draft->running_count;
	for (uint32_t k = 0; k < array->task_count && wait.on_own_schedule; k++)
		if (array->tasks[k].state == LB_TASK_RUNNING)
			wait.on_own_schedule =
				lb_on_time(array, draft->estimates, k,
					   draft->request->now_sec);
	/* Any other wait has a limit, which only a free node makes run out. */
	if (wait.on_own_schedule)
		_note_needless_nodes(draft, dispatch);
	lb_patience_note(array, &wait);
}

static lb_dispatch_t *_plan(lb_draft_t *draft, lb_error_t *err)
{
	const lb_request_t *request = draft->request;
	const lb_patience_t *patience = &draft->array->patience;
	lb_dispatch_t *dispatch;
	bool may_decline, placed;

	lb_fail(err, "out of memory");
	if (_draft_tasks(draft))
		return NULL;
	if (!draft->pending_count) {
		lb_fail(err, "no task is pending");
		return NULL;
	}
	if (lb_draft_sites(draft) || lb_draft_solve(draft, err))
		return NULL;
	may_decline = !request->never_decline &&
		      lb_may_decline(patience, request->max_wait_sec) &&
		      !lb_is_misled(patience, request->now_sec);
	lb_draft_fill(draft, may_decline);
	_keep_index_order(draft);
	if (!(dispatch = lb_draft_dispatch(draft)))
		return NULL;

	placed = draft->placed[0].node != LB_NO_NODE;
	dispatch->strict = placed && may_decline &&
			   (!draft->limited || _must_decline(draft));
	dispatch->timed = placed && lb_estimates_credible(draft->array);
	_note_wait(draft, dispatch);
	if (!draft->array->stuck && _hold_lanes(draft)) {
		free(dispatch);
		return NULL;
	}
	return dispatch;
}

lb_dispatch_t *lb_plan_array(lb_array_t *array, const lb_estimates_t *estimates,
			     lb_cluster_t *cluster, const lb_request_t *request,
			     lb_error_t *err)
{
	lb_draft_t draft = {.array = array,
			    .estimates = estimates,
			    .cluster = cluster,
			    .request = request};
	lb_dispatch_t *dispatch;

	lb_patience_count(&array->patience, request->now_sec);
	dispatch = _plan(&draft, err);
	_clear(&draft);
	return dispatch;
}
