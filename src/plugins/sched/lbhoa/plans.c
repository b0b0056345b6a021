/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/plans.h"

#include <math.h>

#include "core/planner/planner.h"
#include "plugins/sched/lbhoa/enrol.h"
#include "plugins/sched/lbhoa/pace.h"

/* The solver's least time for one array, and its most for all in a round. */
#define LEAST_PLAN_SEC 0.0002
#define ROUND_SOLVE_SEC 0.050
/* Of what is left of that, so that later arrays' plans improve too. */
#define REPLAN_SHARE 0.3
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
			lb_max_speed(round->snapshot, seen->nodes, &differ);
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

	if (!lb_favours_nodes(round->tracker, tracked))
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
	lb_journal_t *journal = &round->tracker->journal;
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
		.uses_net = lb_uses_net(tracked, snapshot),
		.max_wait_sec = round->config->max_plan_wait_sec,
		.refused_sec = seen->refused_sec,
		.now_sec = snapshot->now_sec,
		.placements =
			lb_journal_blank(journal, tracked->id, tracked->array),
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
	if (dispatch)
		lb_journal_plan(journal, snapshot, seen, tracked->array,
				&request, dispatch);
	else
		debug("lbhoa: JobId=%u is not planned: %s", tracked->id,
		      err.text);
	xfree(request.placements);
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
	    !lb_worth_planning(round->tracker, tracked, round->snapshot)) {
		tracked->tried_sec = 0;
		return NULL;
	}
	if (spent_sec > LB_STAGE_SEC ||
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
	round->tracker->journal.totals.plan_count++;
	round->tracker->journal.totals.plan_cpu_sec += tracked->cost_sec;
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

static bool _has_equal_nodes(const lb_snapshot_t *snapshot,
			     const lb_seen_array_t *seen)
{
	return seen->nodes &&
	       !lb_speeds_differ(snapshot,
				 seen->unready ? seen->unready : seen->nodes);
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
			if (_has_equal_nodes(snapshot, seen))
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

	posting->generation = snapshot->news.generation;
	posting->enforce = snapshot->enforced;
	posting->notices =
		xcalloc(snapshot->array_count + 1, sizeof(lb_notice_t));
	posting->speeds_differ = lb_speeds_differ(snapshot, NULL);

	round.plans.unfinished = lb_enrol(tracker, snapshot);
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
