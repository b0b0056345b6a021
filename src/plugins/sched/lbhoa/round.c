/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/round.h"

#include <math.h>

#include "controller/clock.h"
#include "controller/resources.h"
#include "plugins/sched/lbhoa/report.h"

static const slurmctld_lock_t post_locks = {.job = WRITE_LOCK,
					    .node = READ_LOCK};

static void _withdraw(lb_planner_t *planner)
{
	if (!planner->posting)
		return;
	lock_slurmctld(post_locks);
	planner->board->post(NULL, -1);
	unlock_slurmctld(post_locks);
	planner->posting = NULL;
}

void lb_round_read_config(lb_planner_t *planner)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK};
	char *path, *keep_path;
	lb_config_t *config;
	lb_error_t err;

	lock_slurmctld(locks);
	path = get_extra_conf_path("lbhoa.conf");
	keep_path = xstrdup_printf("%s/lbhoa.conf.last",
				   slurm_conf.state_save_location);
	unlock_slurmctld(locks);

	config = lb_config_load_or_last_good(path, keep_path, &err);
	if (*err.text)
		error("lbhoa: %s", err.text);
	if (config) {
		lb_config_free(planner->config);
		planner->config = config;
	}
	if (!planner->config)
		error("lbhoa: there is no earlier good configuration: "
		      "scheduling as stock until this is mended and the "
		      "controller reconfigured");
	else
		info("lbhoa: %s: Mode=%s, %zu nodes configured",
		     *err.text ? "using the last good configuration" : path,
		     planner->config->mode == LB_MODE_ADVISE ? "advise"
							     : "enforce",
		     planner->config->node_count);
	xfree(path);
	xfree(keep_path);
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

double lb_round_run(lb_planner_t *planner)
{
	const lb_board_t *board = planner->board;
	double *completing_sec, next_sec = INFINITY;
	lb_snapshot_t snapshot;
	lb_plans_t plans;

	if (!planner->config)
		return next_sec;
	lb_snapshot_take(&snapshot, planner->config, board, planner->posting,
			 planner->tracker.count > 0);
	lb_tracker_update(&planner->tracker, &snapshot);
	completing_sec = _time_completing(planner, &snapshot);
	plans = lb_make_plans(&planner->tracker, &snapshot, planner->config,
			      completing_sec);
	plans.posting->enforce &= board != NULL;

	lock_slurmctld(post_locks);
	lb_report(&planner->tracker, &snapshot, &plans, plans.posting->enforce);
	if (board) {
		board->keep_until(lb_now_sec() + LB_PLAN_LIFE_SEC);
		board->post(plans.posting, planner->wake_fd);
		planner->posting = plans.posting;
	}
	unlock_slurmctld(post_locks);

	next_sec = lb_ask_for_pass(&planner->passes, &planner->tracker,
				   &snapshot, plans.posting);
	if (!board)
		lb_posting_free(plans.posting);
	xfree(plans.why_unplanned);
	xfree(completing_sec);
	lb_snapshot_clear(&snapshot);
	return plans.unfinished ? 0 : next_sec;
}

bool lb_round_has_news(const lb_planner_t *planner)
{
	slurmctld_lock_t locks = {.job = READ_LOCK};
	bool has_news;

	if (!planner->posting || planner->posting->planning)
		return true;
	lock_slurmctld(locks);
	has_news = planner->board->has_news();
	unlock_slurmctld(locks);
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

	lock_slurmctld(locks);
	cleared = (uint32_t) node_record_count != planner->node_count;
	for (uint32_t i = 0; i < planner->node_count && !cleared; i++)
		cleared = planner->completing_since_sec[i] != 0 &&
			  !(node_record_table_ptr[i] &&
			    lb_node_settles(node_record_table_ptr[i]));
	unlock_slurmctld(locks);
	return cleared;
}

void lb_round_finish(lb_planner_t *planner)
{
	_withdraw(planner);
	lb_tracker_clear(&planner->tracker);
	lb_config_free(planner->config);
	xfree(planner->completing_since_sec);
}
