/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/place.h"

#include <math.h>

#include "core/policy/room.h"
#include "plugins/select/adaptive/explain.h"
#include "plugins/select/adaptive/favour.h"
#include "plugins/select/adaptive/lessons.h"
#include "plugins/select/adaptive/nodes.h"
#include "plugins/select/adaptive/spare.h"
#include "plugins/select/adaptive/watch.h"

/* The forecast for a job that load may hold for ever. */
#define ENDLESS_FORECAST_SEC 3600

static const lb_decision_t undecided = {.view = {.kept_off = LB_NO_NODE},
					.choice = {LB_NO_NODE, LB_NO_NODE}};

/* In stock's order. On failure test->nodes is still the offer. */
static int _try_unranked(const lb_test_t *test, lb_view_t *view)
{
	lb_test_t capped = *test;
	int rc;

	capped.nodes = bit_copy(test->nodes);
	lb_cap_offer(&capped, view);
	rc = lb_cap_test(&capped, view);
	if (rc == SLURM_SUCCESS)
		bit_copybits(test->nodes, capped.nodes);
	FREE_NULL_BITMAP(capped.nodes);
	return rc;
}

/* A ranking has only nodes with free CPUs; stock may know how to share more. */
static int _try(const lb_test_t *test, lb_view_t *view, lb_choice_t *choice)
{
	if (view->query.heuristic && !lb_follows_topology(test) &&
	    lb_steer_by_heuristic(test, view, choice) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	return _try_unranked(test, view);
}

typedef bool (*try_fn)(const lb_test_t *test, lb_decision_t *decision);

static bool _try_as_typed(const lb_test_t *test, lb_decision_t *decision)
{
	return _try(test, &decision->view, &decision->choice) == SLURM_SUCCESS;
}

static bool _try_favoured_first(const lb_test_t *test, lb_decision_t *decision,
				try_fn try)
{
	bitstr_t *parts[LB_MAX_FAVOURED];
	bool ranked = decision->view.query.heuristic && !decision->topology;
	int count = lb_favoured(test, ranked, parts);
	lb_test_t favoured = *test;
	bool found = false;

	for (int p = 0; p < count; p++) {
		favoured.nodes = parts[p];
		if (!found && (found = try(&favoured, decision)))
			bit_copybits(test->nodes, parts[p]);
		FREE_NULL_BITMAP(parts[p]);
	}
	return found || try(test, decision);
}

static bool _seeks_speed(void)
{
	return lb_nodes_speeds()->any_slow ||
	       (lb_nodes_speeds()->differ &&
		lb_nodes_settings()->config->policy.prefer_faster);
}

/* Takes back stock's choice. */
static void _start_over(const lb_test_t *test, bitstr_t *offer)
{
	lb_cons_tres_discard(test);
	bit_copybits(test->nodes, offer);
}

/* Stock has placed a job with no type. Returns whether it is still placed. */
static bool _improve(const lb_test_t *test, lb_decision_t *decision,
		     bitstr_t *offer)
{
	lb_view_t *view = &decision->view;
	lb_pick_t pick;

	if (lb_chose_owners_node(test))
		return true;
	if (bit_overlap_any(test->nodes, lb_nodes_speeds()->slow)) {
		_start_over(test, offer);
		view->query.heuristic = decision->typing.heuristic =
			LB_HEURISTIC_CPU;
		decision->typing.origin = LB_ORIGIN_SLOW_NODE;
		return _try_favoured_first(test, decision, _try_as_typed);
	}
	if (!view->query.policy->prefer_faster ||
	    !lb_steer_can_improve(test, view, offer, &pick))
		return true;
	_start_over(test, offer);
	if (lb_steer_by_pick(test, view, &pick, &decision->choice) !=
	    SLURM_SUCCESS)
		return _try_unranked(test, view) == SLURM_SUCCESS;
	view->query.heuristic = decision->typing.heuristic = LB_HEURISTIC_CPU;
	decision->typing.origin = LB_ORIGIN_SPEEDS;
	return true;
}

static bool _try_past_slow_nodes(const lb_test_t *test, lb_decision_t *decision)
{
	lb_view_t *view = &decision->view;
	bitstr_t *offer = NULL;
	bool found;

	if (_seeks_speed() && !view->query.heuristic && !decision->topology)
		offer = bit_copy(test->nodes);
	found = _try_as_typed(test, decision) &&
		(!offer || _improve(test, decision, offer));
	FREE_NULL_BITMAP(offer);
	return found;
}

typedef struct {
	const lb_test_t *test;
	lb_decision_t *decision;
	bool capped; /* load kept the job from its first attempt */
} search_t;

/* An lb_attempt_fn. With caps, query is the decision's own. */
static lb_room_t _attempt(void *context, const lb_query_t *query)
{
	search_t *search = context;
	lb_view_t *view = &search->decision->view;

	if (query->cap == LB_CAP_NONE) {
		lb_view_t uncapped = *view;
		lb_choice_t choice;

		uncapped.query = *query;
		return _try(search->test, &uncapped, &choice) == SLURM_SUCCESS
			       ? LB_ROOM_FOUND
			       : LB_ROOM_NONE;
	}
	if (_try_favoured_first(search->test, search->decision,
				_try_past_slow_nodes))
		return LB_ROOM_FOUND;
	if (view->kept_off == LB_NO_NODE)
		return LB_ROOM_NONE;
	if (!search->capped)
		view->kept_off = LB_NO_NODE;
	search->capped = true;
	return LB_ROOM_CAPPED;
}

/* The job would start on test->nodes but for load. */
static void _hold(const lb_test_t *test, lb_decision_t *decision)
{
	if (!lb_find_delay(test, &decision->view, &decision->delay))
		return;
	decision->hold =
		decision->view.query.now_sec >= decision->delay.until_sec ||
				lb_has_preempted(test->job)
			? LB_HOLD_EXPIRED
			: LB_HOLD_NOW;
	if (decision->hold == LB_HOLD_NOW && !decision->advice)
		lb_spare_others(test);
}

/*
 * Whether there is room now, with no preemption. With LB_HOLD_NOW there is, but
 * the job may not have it yet.
 */
static bool _find_room(const lb_test_t *given, lb_decision_t *decision,
		       bool no_delay)
{
	job_record_t *job = given->job;
	bool was_now_only = job->bit_flags & TEST_NOW_ONLY;
	bool any_outlook = lb_nodes_settings()->config->calendar_count ||
			   lb_lessons_have_weeks();
	lb_test_t test = *given;
	search_t search = {&test, decision, false};
	lb_room_t room;
	bool found;

	test.preemptable = NULL;
	job->bit_flags |= TEST_NOW_ONLY;
	room = lb_find_room(&decision->view.query, any_outlook, no_delay,
			    _attempt, &search);
	found = room == LB_ROOM_FOUND || room == LB_ROOM_BEYOND_CAPS;
	if (room == LB_ROOM_BEYOND_CAPS)
		_hold(&test, decision);
	if (search.capped && !decision->advice &&
	    (!found || decision->hold == LB_HOLD_NOW))
		lb_watch_held(decision->hold ? decision->delay.until_sec
					     : INFINITY);
	if (!was_now_only)
		job->bit_flags &= ~TEST_NOW_ONLY;
	return found;
}

static int _run_now(const lb_test_t *test, lb_decision_t *decision,
		    bool no_delay)
{
	bool found = _find_room(test, decision, no_delay);
	int rc = found ? SLURM_SUCCESS : ESLURM_NODES_BUSY;

	if (decision->hold == LB_HOLD_NOW) {
		lb_cons_tres_discard(test);
		rc = ESLURM_NODES_BUSY;
	} else if (!found && test->preemptable) {
		rc = lb_cons_tres_test(test);
	}
	if (rc == SLURM_SUCCESS)
		lb_explain_if_started(test->job, decision);
	else
		lb_explain_wait(test->job, decision);
	return rc;
}

/*
 * With no load, only a job that can start now has a choice of nodes. Most that
 * backfill tests cannot, and then stock's answer in *rc is the whole answer.
 */
static bool _starts_later(const lb_test_t *test, lb_decision_t *decision,
			  int *rc)
{
	bitstr_t *offer;
	bool later;

	if (test->preemptable || lb_table_any_loaded(decision->view.table))
		return false;
	offer = bit_copy(test->nodes);
	*rc = lb_cons_tres_test(test);
	later = *rc != SLURM_SUCCESS || test->job->start_time > time(NULL) ||
		lb_asks_about_later(test->tail, time(NULL));
	if (later)
		lb_explain_wait(test->job, decision);
	else
		_start_over(test, offer);
	FREE_NULL_BITMAP(offer);
	return later;
}

/* The earlier of two starts: within the caps, or in spite of them. */
static int _will_run(const lb_test_t *test, lb_decision_t *decision,
		     bool no_delay)
{
	job_record_t *job = test->job;
	lb_test_t later = *test;
	double until_sec = INFINITY;
	int rc;

	if (_starts_later(test, decision, &rc))
		return rc;
	later.nodes = bit_copy(test->nodes);
	if (_find_room(test, decision, no_delay) &&
	    decision->hold != LB_HOLD_NOW) {
		FREE_NULL_BITMAP(later.nodes);
		return SLURM_SUCCESS;
	}
	lb_explain_wait(job, decision);
	if (decision->hold) {
		until_sec = decision->delay.until_sec;
		later.preemptable = NULL;
	}
	decision->view.query.cap = LB_CAP_AVOIDABLE;
	rc = lb_cap_test_masked(&later, &decision->view);
	/* There is no room now, so that answer would suspend a job. */
	if (decision->hold && job->start_time <= time(NULL))
		rc = ESLURM_NODES_BUSY;
	if (rc == SLURM_SUCCESS && (double) job->start_time <= until_sec) {
		bit_copybits(test->nodes, later.nodes);
	} else if (decision->hold) {
		job->start_time = isinf(until_sec)
					  ? time(NULL) + ENDLESS_FORECAST_SEC
					  : (time_t) ceil(until_sec);
		rc = SLURM_SUCCESS;
	} else if (lb_table_any_loaded(decision->view.table)) {
		rc = lb_cons_tres_test(test);
	}
	FREE_NULL_BITMAP(later.nodes);
	return rc;
}

static int _advise(const lb_test_t *test, lb_decision_t *decision)
{
	lb_test_t trial = *test;

	if (test->mode == SELECT_MODE_RUN_NOW) {
		trial.nodes = bit_copy(test->nodes);
		if (_find_room(&trial, decision, false))
			lb_cons_tres_discard(&trial);
		FREE_NULL_BITMAP(trial.nodes);
		lb_explain_if_started(test->job, decision);
	}
	return lb_cons_tres_test(test);
}

/*
 * A learned wish for speed would only spread jobs among equal idle nodes. And
 * it would give a job on several nodes faster ones than it can use.
 */
static bool _lesson_harms(const lb_typing_t *typing, const lb_test_t *test,
			  const lb_table_t *table)
{
	if (typing->origin != LB_ORIGIN_HISTORY ||
	    (typing->heuristic != LB_HEURISTIC_CPU &&
	     typing->heuristic != LB_HEURISTIC_PARALLEL))
		return false;
	if (!lb_nodes_speeds()->differ)
		return !lb_table_any_loaded(table);
	return lb_nodes_settings()->config->policy.prefer_faster &&
	       !lb_takes_one_node(test);
}

/* Finds the table and the type. Returns whether they give us any say. */
static bool _begin(const lb_test_t *test, lb_guidance_t guidance,
		   lb_decision_t *decision)
{
	lb_typing_t *typing = &decision->typing;
	lb_table_t *table = lb_nodes_table();

	/* A better node for one part could be the only one for the next. */
	if (!table || !test->job->part_ptr || lb_placed_in_parts(test->job))
		return false;
	decision->view.table = table;
	*typing = lb_type_of(test->job, lb_nodes_settings()->config,
			     guidance.script_type);
	if (_lesson_harms(typing, test, table))
		typing->heuristic = LB_HEURISTIC_NONE;
	return typing->heuristic || typing->misspelt ||
	       guidance.fastest_first || _seeks_speed() ||
	       lb_table_any_loaded(table);
}

bool lb_leaves_to_stock(const lb_test_t *test)
{
	lb_decision_t decision = undecided;

	return !_begin(test, (lb_guidance_t){0}, &decision) ||
	       lb_nodes_settings()->config->mode == LB_MODE_ADVISE;
}

int lb_place(const lb_test_t *test, lb_guidance_t guidance)
{
	lb_decision_t decision = undecided;
	lb_view_t *view = &decision.view;
	const lb_config_t *config;

	if (!_begin(test, guidance, &decision)) {
		if (view->table && test->job->system_comment)
			lb_explain_wait(test->job, &decision);
		return lb_cons_tres_test(test);
	}
	config = lb_nodes_settings()->config;
	view->query = lb_query_of(test, config);
	view->query.heuristic = decision.typing.heuristic;
	if (!view->query.heuristic && guidance.fastest_first)
		view->query.heuristic = LB_HEURISTIC_CPU;
	decision.topology = lb_follows_topology(test);
	decision.advice = config->mode == LB_MODE_ADVISE;
	if (decision.advice)
		return _advise(test, &decision);
	return test->mode == SELECT_MODE_RUN_NOW
		       ? _run_now(test, &decision, guidance.no_delay)
		       : _will_run(test, &decision, guidance.no_delay);
}

void lb_place_check_type(job_record_t *job)
{
	lb_decision_t decision = undecided;

	if (!job->comment || job->system_comment || !lb_nodes_settings())
		return;
	decision.typing =
		lb_type_of(job, lb_nodes_settings()->config, LB_TYPE_NONE);
	lb_explain_wait(job, &decision);
}

lb_view_t lb_planned_view(const lb_test_t *test)
{
	lb_view_t view = undecided.view;

	if (test->job->part_ptr && (view.table = lb_nodes_table()))
		view.query = lb_query_of(test, lb_nodes_settings()->config);
	view.query.cap = LB_CAP_AVOIDABLE;
	return view;
}

bool lb_fits_as_it_is(const lb_test_t *test)
{
	lb_test_t probe = *test;
	lb_view_t view = lb_planned_view(test);
	bool fits;

	view.query.cap = LB_CAP_NONE;
	probe.nodes = bit_copy(test->nodes);
	probe.preemptable = NULL;
	fits = lb_cap_test(&probe, &view) == SLURM_SUCCESS;
	lb_cons_tres_discard(test);
	FREE_NULL_BITMAP(probe.nodes);
	return fits;
}
