/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/plans.h"

#include <math.h>

#include "core/planner/planner.h"
#include "plugins/sched/lbhoa/pace.h"

/* The solver's least time for one array, and its most for all in a round. */
#define LEAST_PLAN_SEC 0.0002
#define ROUND_SOLVE_SEC 0.050
/* Of what is left of that, so that later arrays' plans improve too. */
#define REPLAN_SHARE 0.3
/* Reading hints, and planning, each stop taking new arrays after this long. */
#define ROUND_STAGE_SEC 0.25
/* Tasks plus pairs, over all arrays: about 120 MB at most. */
#define MAX_TRACKED_ITEMS 2500000
/* A node that clears up for longer is taken to need as long again. */
#define SLOW_COMPLETING_SEC 1.0

typedef struct {
	lb_tracker_t *tracker;
	const lb_snapshot_t *snapshot;
	const lb_posting_t *last;
	const lb_config_t *config;
	lb_cluster_t *cluster;
	bool review;
	double spent_sec; /* on new plans */
	lb_plans_t plans;
} round_t;

/* nodes may be NULL for all. */
static double _max_speed(const lb_snapshot_t *snapshot, bitstr_t *nodes,
			 bool *differ)
{
	double most = 0;

	*differ = false;
	for (uint32_t i = 0; i < snapshot->node_count; i++) {
		if (nodes ? !bit_test(nodes, i)
			  : !(snapshot->hosts[i].speed > 0))
			continue;
		*differ |= most > 0 && snapshot->hosts[i].speed != most;
		most = fmax(most, snapshot->hosts[i].speed);
	}
	return most;
}

static bool _speeds_differ(const lb_snapshot_t *snapshot, bitstr_t *nodes)
{
	bool differ;

	_max_speed(snapshot, nodes, &differ);
	return differ;
}

static lb_heuristic_t _heuristic(const lb_tracked_t *tracked,
				 const lb_snapshot_t *snapshot)
{
	return lb_heuristic_for(&snapshot->settings->config->policy,
				tracked->type ? tracked->type
					      : tracked->seen->default_type);
}

static bool _uses_net(const lb_tracked_t *tracked,
		      const lb_snapshot_t *snapshot)
{
	lb_heuristic_t heuristic = _heuristic(tracked, snapshot);

	return heuristic ? heuristic == LB_HEURISTIC_NET
			 : tracked->seen->learned_type == LB_TYPE_NET;
}

static bool _favours_nodes(const round_t *round, const lb_tracked_t *tracked)
{
	return lb_learned_has_app(&round->tracker->tutor.apps, tracked->app);
}

static bool _may_plan(const round_t *round, const lb_tracked_t *tracked)
{
	return tracked->seen->nodes && !tracked->seen->why_not_lanes &&
	       !tracked->problem &&
	       lb_may_plan(tracked->hinted,
			   _heuristic(tracked, round->snapshot));
}

static bool _worth_planning(const round_t *round, const lb_tracked_t *tracked)
{
	return _may_plan(round, tracked) &&
	       (tracked->hinted || tracked->lesson.uneven ||
		_favours_nodes(round, tracked) ||
		_speeds_differ(round->snapshot, tracked->seen->nodes));
}

/* One task at a time is how users ask for the order of the indices. */
static void _teach(round_t *round, lb_tracked_t *tracked)
{
	if (!_may_plan(round, tracked))
		return;
	if (tracked->has_work || tracked->seen->throttle == 1 ||
	    !(round->config->learn & LB_LEARN_WORK) ||
	    (tracked->lesson.taught && tracked->array &&
	     lb_work_is_refuted(tracked->array)))
		lb_lesson_revoke(&tracked->lesson, tracked->array);
	else
		lb_tutor_teach(&round->tracker->tutor, round->snapshot,
			       tracked->seen, &tracked->lesson, tracked->array);
}

static size_t _items(const lb_tracked_t *tracked)
{
	return tracked->array
		       ? tracked->array->task_count + tracked->array->pair_count
		       : 0;
}

static void _read_array(round_t *round, lb_tracked_t *tracked, bool has_room)
{
	if (!tracked->read)
		lb_tracked_read(round->tracker, tracked, round->snapshot,
				false);
	if (tracked->lesson.due_sec == 0)
		_teach(round, tracked);
	if (tracked->array || !has_room || !_worth_planning(round, tracked))
		return;
	lb_tracked_read(round->tracker, tracked, round->snapshot, true);
	_teach(round, tracked);
}

static void _read_hints(round_t *round)
{
	const lb_snapshot_t *snapshot = round->snapshot;
	double deadline_sec = lb_now_sec() + ROUND_STAGE_SEC;
	size_t items = 0;

	for (size_t a = 0; a < snapshot->array_count; a++) {
		lb_tracked_t *tracked = lb_tracker_find(
			round->tracker,
			lb_snapshot_turn(snapshot, a)->standing.id);

		if (items >= MAX_TRACKED_ITEMS)
			lb_tracked_drop(tracked);
		if (lb_now_sec() > deadline_sec) {
			round->plans.unfinished |= !tracked->read;
		} else {
			_read_array(round, tracked, items < MAX_TRACKED_ITEMS);
		}
		items += _items(tracked);
	}
}

static int _compare_users(const void *left, const void *right)
{
	uint32_t a = (*(lb_tracked_t *const *) left)->uid;
	uint32_t b = (*(lb_tracked_t *const *) right)->uid;

	return (a > b) - (a < b);
}

/* User by user, as the tutor holds one user's file at a time. */
static void _renew_lessons(round_t *round)
{
	double deadline_sec = lb_now_sec() + ROUND_STAGE_SEC;
	lb_tracked_t *pupils[LB_MAX_PLANNED_ARRAYS];
	size_t count = 0;

	for (size_t a = 0; a < round->tracker->count; a++) {
		lb_tracked_t *tracked = &round->tracker->arrays[a];

		if (tracked->read && tracked->seen && tracked->seen->nodes)
			pupils[count++] = tracked;
	}
	qsort(pupils, count, sizeof(lb_tracked_t *), _compare_users);
	for (size_t p = 0; p < count && lb_now_sec() < deadline_sec; p++)
		_teach(round, pupils[p]);
}

static void _estimate(round_t *round, lb_tracked_t *tracked)
{
	const lb_seen_array_t *seen = tracked->seen;
	double max_work_sec = INFINITY, since_sec;
	bool differ;

	if (tracked->in_debt && tracked->tried_sec > 0)
		return;
	since_sec = lb_cpu_sec();
	if (seen && seen->nodes && isfinite(seen->time_limit_sec))
		max_work_sec =
			seen->time_limit_sec *
			_max_speed(round->snapshot, seen->nodes, &differ);
	lb_estimates_clear(&tracked->estimates);
	if (lb_estimate(tracked->array, &round->snapshot->links,
			round->snapshot->now_sec,
			max_work_sec > 0 ? max_work_sec : INFINITY,
			&tracked->estimates))
		lb_tracked_drop(tracked);
	lb_pace_charge(round->tracker, tracked, since_sec);
}

/* Where an array's estimate is better than its time limit, that is used. */
static int _hold_job(round_t *round, const lb_seen_holding_t *seen)
{
	lb_holding_t holding = seen->holding;
	const lb_tracked_t *tracked =
		lb_tracker_find(round->tracker, holding.owner);
	const lb_array_t *array = tracked ? tracked->array : NULL;
	const lb_task_t *task =
		array ? lb_array_task(array, seen->index) : NULL;

	if (task && task->state == LB_TASK_RUNNING)
		holding.end_sec =
			fmin(holding.end_sec,
			     lb_time_left_sec(array, &tracked->estimates,
					      task - array->tasks,
					      round->snapshot->now_sec));
	return lb_cluster_hold(round->cluster, seen->node, &holding);
}

static int _fill_cluster(round_t *round, const double *completing_sec)
{
	const lb_snapshot_t *snapshot = round->snapshot;
	int rc = 0;

	for (size_t h = 0; h < snapshot->holding_count && !rc; h++)
		rc = _hold_job(round, &snapshot->holdings[h]);
	for (uint32_t i = 0; i < snapshot->node_count && !rc; i++) {
		lb_holding_t holding = {.use = snapshot->hosts[i].capacity,
					.end_sec = completing_sec[i]};

		if (completing_sec[i] > SLOW_COMPLETING_SEC)
			rc = lb_cluster_hold(round->cluster, i, &holding);
	}
	return rc;
}

/*
 * Limits depend on too much to forecast. One is taken to bind at the number of
 * tasks that ran when it held the array, until more than that run.
 */
static uint32_t _max_running(lb_tracked_t *tracked)
{
	uint32_t running = lb_array_count(tracked->array, LB_TASK_RUNNING);
	uint32_t throttle = tracked->seen->throttle;

	if (tracked->seen->at_limit)
		tracked->limit = MAX(MAX(running, tracked->limit), 1);
	else if (running > tracked->limit)
		tracked->limit = 0;
	if (throttle && tracked->limit)
		return MIN(throttle, tracked->limit);
	return throttle ? throttle : tracked->limit;
}

static double _budget_sec(const round_t *round, const lb_tracked_t *tracked,
			  double left_sec)
{
	uint32_t pending = lb_array_count(tracked->array, LB_TASK_PENDING);
	lb_occasion_t occasion = LB_PLAN_FIRST;

	if (tracked->planned) {
		occasion = round->review || tracked->kept ? LB_PLAN_REVIEW
							  : LB_PLAN_REPAIR;
		left_sec *= REPLAN_SHARE;
	}
	return fmax(fmin(lb_plan_budget_sec(pending, occasion), left_sec),
		    LEAST_PLAN_SEC);
}

/* To xfree(); NULL if its application favours no node. */
static double *_factors(const round_t *round, const lb_tracked_t *tracked)
{
	const lb_snapshot_t *snapshot = round->snapshot;
	double *factors;

	if (!_favours_nodes(round, tracked))
		return NULL;
	factors = xcalloc(snapshot->node_count + 1, sizeof(double));
	for (uint32_t i = 0; i < snapshot->node_count; i++)
		factors[i] = lb_tutor_factor(&round->tracker->tutor, snapshot,
					     tracked->app, i);
	return factors;
}

/* Sleeping nodes are left to stock, which wakes them when the rest are full. */
static lb_dispatch_t *_plan(round_t *round, lb_tracked_t *tracked,
			    double solve_left_sec)
{
	const lb_snapshot_t *snapshot = round->snapshot;
	const lb_seen_array_t *seen = tracked->seen;
	uint32_t *nodes = xcalloc(snapshot->node_count + 1, sizeof(uint32_t));
	double *factors = _factors(round, tracked);
	lb_request_t request = {
		.id = tracked->id,
		.demand = seen->demand,
		.nodes = nodes,
		.factors = factors,
		.links = snapshot->links,
		.time_limit_sec = seen->time_limit_sec,
		.max_running = _max_running(tracked),
		/* One refusal makes Slurm skip the array's other records. */
		.never_decline = tracked->split_count > 0,
		.uses_net = _uses_net(tracked, snapshot),
		.max_wait_sec = round->config->max_plan_wait_sec,
		.refused_sec = seen->refused_sec,
		.now_sec = snapshot->now_sec,
		.solve = {.now_sec = lb_now_sec,
			  .budget_sec =
				  _budget_sec(round, tracked, solve_left_sec),
			  .memory_bytes = LB_PLAN_MEMORY_BYTES,
			  .seed = (uint64_t) (snapshot->now_sec * 1e6)}};
	lb_dispatch_t *dispatch;
	lb_error_t err;

	for (uint32_t i = 0; i < snapshot->node_count; i++)
		if (bit_test(seen->nodes, i) && !bit_test(snapshot->asleep, i))
			nodes[request.node_count++] = i;
	dispatch = lb_plan_array(tracked->array, &tracked->estimates,
				 round->cluster, &request, &err);
	if (!dispatch)
		debug("lbhoa: JobId=%u is not planned: %s", tracked->id,
		      err.text);
	xfree(nodes);
	xfree(factors);
	return dispatch;
}

/* NULL if it has none. */
static lb_dispatch_t *_keep(round_t *round, const lb_tracked_t *tracked)
{
	const lb_notice_t *last = lb_posting_notice(round->last, tracked->id);
	double *factors;

	if (!last || !last->dispatch)
		return NULL;
	factors = _factors(round, tracked);
	/* Without memory, later arrays only count on too many nodes. */
	lb_keep_plan(tracked->array, &tracked->estimates, round->cluster,
		     &(lb_request_t){.id = tracked->id,
				     .demand = tracked->seen->demand,
				     .factors = factors});
	xfree(factors);
	return last->dispatch;
}

static lb_dispatch_t *_plan_or_keep(round_t *round, lb_tracked_t *tracked)
{
	double since_sec = lb_cpu_sec(), spent_sec = round->spent_sec;
	lb_dispatch_t *dispatch;

	if (!round->cluster || !tracked->array ||
	    !_worth_planning(round, tracked)) {
		tracked->tried_sec = 0;
		return NULL;
	}
	if (spent_sec > ROUND_STAGE_SEC ||
	    !lb_pace_allows(tracked, round->snapshot, spent_sec)) {
		round->plans.unfinished |=
			!tracked->in_debt || tracked->tried_sec == 0;
		tracked->kept = true;
		return tracked->tried_sec > 0 ? _keep(round, tracked) : NULL;
	}
	dispatch = _plan(round, tracked, ROUND_SOLVE_SEC - spent_sec);
	tracked->cost_sec = lb_pace_charge(round->tracker, tracked, since_sec);
	tracked->tried_sec = round->snapshot->now_sec;
	tracked->kept = false;
	round->spent_sec += tracked->cost_sec;
	return dispatch;
}

static const char *_why_unplanned(const lb_tracked_t *tracked)
{
	if (tracked->problem)
		return tracked->problem;
	if (!tracked->hinted)
		return NULL;
	if (tracked->seen->why_not_lanes)
		return tracked->seen->why_not_lanes;
	return tracked->seen->active ? "the planner is busy with earlier arrays"
				     : NULL;
}

static int _compare_notices(const void *left, const void *right)
{
	const lb_notice_t *a = left, *b = right;

	return (a->array_id > b->array_id) - (a->array_id < b->array_id);
}

/* In queue order, so that each array is planned around those before it. */
static void _plan_arrays(round_t *round)
{
	const lb_snapshot_t *snapshot = round->snapshot;
	lb_posting_t *posting = round->plans.posting;

	for (size_t a = 0; a < snapshot->array_count; a++) {
		const lb_seen_array_t *seen = &snapshot->arrays[a];
		lb_tracked_t *tracked =
			lb_tracker_find(round->tracker, seen->standing.id);
		lb_notice_t notice = {.array_id = tracked->id,
				      .verdict = LB_VERDICT_RANK,
				      .type = tracked->type,
				      .refused_sec = NAN,
				      .standing = seen->standing};

		if (!tracked->read)
			continue;
		notice.dispatch = _plan_or_keep(round, tracked);
		if (notice.dispatch) {
			notice.verdict = LB_VERDICT_PLAN;
			posting->planning = true;
		} else {
			round->plans.why_unplanned[tracked -
						   round->tracker->arrays] =
				_why_unplanned(tracked);
			if (seen->nodes &&
			    !_speeds_differ(snapshot, seen->nodes))
				notice.verdict = LB_VERDICT_STOCK;
		}
		if (seen->active)
			posting->notices[posting->notice_count++] = notice;
	}
	qsort(posting->notices, posting->notice_count, sizeof(lb_notice_t),
	      _compare_notices);
}

lb_plans_t lb_make_plans(lb_tracker_t *tracker, const lb_snapshot_t *snapshot,
			 const lb_posting_t *last, const double *completing_sec,
			 bool review)
{
	const lb_config_t *config = snapshot->settings->config;
	lb_posting_t *posting = xmalloc(sizeof(*posting));
	round_t round = {.tracker = tracker,
			 .snapshot = snapshot,
			 .last = last,
			 .config = config,
			 .review = review,
			 .cluster = lb_cluster_create(snapshot->hosts,
						      snapshot->node_count),
			 .plans = {posting,
				   xcalloc(tracker->count + 1, sizeof(char *)),
				   false}};
	double since_sec;

	posting->generation = snapshot->news.generation;
	posting->enforce = config->mode == LB_MODE_ENFORCE;
	posting->notices =
		xcalloc(snapshot->array_count + 1, sizeof(lb_notice_t));
	posting->speeds_differ = _speeds_differ(snapshot, NULL);

	since_sec = lb_cpu_sec();
	_renew_lessons(&round);
	_read_hints(&round);
	tracker->charged_sec += lb_cpu_sec() - since_sec;
	lb_pace_credit(tracker, snapshot);
	for (size_t a = 0; a < tracker->count; a++)
		if (tracker->arrays[a].array)
			_estimate(&round, &tracker->arrays[a]);
	if (round.cluster && _fill_cluster(&round, completing_sec)) {
		lb_cluster_free(round.cluster);
		round.cluster = NULL;
	}
	_plan_arrays(&round);
	lb_cluster_free(round.cluster);
	return round.plans;
}
