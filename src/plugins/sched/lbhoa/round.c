/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/round.h"

#include <math.h>

#include "controller/resources.h"
#include "core/planner/planner.h"
#include "plugins/sched/lbhoa/pace.h"
#include "plugins/sched/lbhoa/report.h"

static const slurmctld_lock_t post_locks = {.job = WRITE_LOCK,
					    .node = READ_LOCK};

static void _withdraw(lb_planner_t *planner)
{
	if (planner->board && planner->posting) {
		lb_lock(post_locks);
		planner->board->post(NULL, -1);
		lb_unlock(post_locks);
	} else {
		lb_posting_free(planner->posting);
	}
	planner->posting = NULL;
}

void lb_round_read_config(lb_planner_t *planner)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK};
	lb_settings_paths_t paths;

	if (planner->board)
		return;
	lb_lock(locks);
	paths = lb_settings_paths();
	lb_unlock(locks);
	planner->settings = lb_settings_read(planner->settings, paths);
}

/* Returns how long each node has been clearing up; the caller frees it. */
static double *_time_completing(lb_planner_t *planner,
				const lb_snapshot_t *snapshot)
{
	double *completing_sec =
		xcalloc(snapshot->node_count + 1, sizeof(double));

	xrecalloc(planner->completing_since_sec, snapshot->node_count + 1,
		  sizeof(double));
	planner->node_count = snapshot->node_count;
	planner->completing_count = 0;
	for (uint32_t i = 0; i < snapshot->node_count; i++) {
		double *since_sec = &planner->completing_since_sec[i];

		if (!snapshot->hosts[i].completing) {
			*since_sec = 0;
			continue;
		}
		if (*since_sec == 0)
			*since_sec = snapshot->now_sec;
		completing_sec[i] = snapshot->now_sec - *since_sec;
		planner->completing_count++;
	}
	return completing_sec;
}

/* A review gives way to news, but not for ever. */
static bool _take_review(lb_planner_t *planner, bool for_news)
{
	double now_sec = lb_now_sec();

	if (now_sec <
	    planner->review_due_sec + (for_news ? LB_REVIEW_EVERY_SEC : 0))
		return false;
	planner->review_due_sec = now_sec + LB_REVIEW_EVERY_SEC;
	return true;
}

/* With no board, it is posted only for the next round to see. */
static void _post(lb_planner_t *planner, const lb_snapshot_t *snapshot,
		  const lb_plans_t *plans)
{
	lb_spell_t spell = lb_spell_begin(post_locks);

	lb_report(&planner->tracker, snapshot, plans, &spell);
	lb_pace_carry_over(&planner->tracker, planner->posting, plans->posting);
	if (planner->board) {
		planner->board->keep_until(lb_now_sec() + LB_PLAN_LIFE_SEC);
		planner->board->post(plans->posting, planner->wake_fd);
	} else {
		lb_posting_free(planner->posting);
	}
	planner->posting = plans->posting;
	lb_spell_end(&spell);
}

double lb_round_run(lb_planner_t *planner, bool for_news)
{
	const lb_board_t *board = planner->board;
	double *completing_sec, next_sec = INFINITY;
	lb_snapshot_t snapshot;
	lb_plans_t plans;

	if (!lb_snapshot_take(&snapshot, planner->settings, board,
			      planner->posting, &planner->wiring,
			      planner->tracker.count > 0))
		return next_sec;
	lb_tracker_update(&planner->tracker, &snapshot);
	completing_sec = _time_completing(planner, &snapshot);
	plans = lb_make_plans(&planner->tracker, &snapshot, planner->posting,
			      completing_sec, _take_review(planner, for_news));
	_post(planner, &snapshot, &plans);

	if (!lb_awaits_first_pass(&planner->passes, &snapshot)) {
		next_sec = lb_ask_for_pass(&planner->passes, &planner->tracker,
					   &snapshot, plans.posting);
		lb_mover_run(&planner->mover, board, &planner->tracker,
			     &snapshot);
	}
	lb_tracker_publish(&planner->tracker, &snapshot);
	if (plans.posting->planning)
		next_sec = fmin(next_sec, planner->review_due_sec);
	xfree(plans.why_unplanned);
	xfree(completing_sec);
	lb_snapshot_clear(&snapshot);
	return plans.unfinished ? 0 : next_sec;
}

bool lb_round_has_news(const lb_planner_t *planner)
{
	slurmctld_lock_t locks = {.job = READ_LOCK};
	bool has_news;

	if (!planner->board || !planner->posting || planner->posting->planning)
		return true;
	lb_lock(locks);
	has_news = planner->board->has_news();
	lb_unlock(locks);
	return has_news;
}

bool lb_round_watches_nodes(const lb_planner_t *planner)
{
	return planner->completing_count && planner->posting &&
	       planner->posting->planning && planner->posting->enforce;
}

bool lb_round_node_cleared(const lb_planner_t *planner)
{
	slurmctld_lock_t locks = {.node = READ_LOCK};
	bool cleared;

	lb_lock(locks);
	cleared = (uint32_t) node_record_count != planner->node_count;
	for (uint32_t i = 0; i < planner->node_count && !cleared; i++)
		cleared = planner->completing_since_sec[i] != 0 &&
			  !(node_record_table_ptr[i] &&
			    lb_node_settles(node_record_table_ptr[i]));
	lb_unlock(locks);
	return cleared;
}

void lb_round_finish(lb_planner_t *planner)
{
	_withdraw(planner);
	lb_tracker_clear(&planner->tracker);
	lb_mover_clear(&planner->mover);
	lb_wiring_clear(&planner->wiring);
	lb_settings_release(planner->settings);
	xfree(planner->completing_since_sec);
}
