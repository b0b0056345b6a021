/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/mover.h"

#include <math.h>

#include "controller/moved.h"
#include "plugins/sched/lbhoa/move.h"
#include "system/clock.h"

#define WATCH_EVERY_SEC 0.9
/* Searches take at most a hundredth of the time. */
#define SEARCH_SPACING 100
#define MAX_TRIES 4
#define MAX_READING_SEC 0.05

static const slurmctld_lock_t read_locks = {.conf = READ_LOCK,
					    .job = READ_LOCK,
					    .node = READ_LOCK,
					    .part = READ_LOCK};

/* Returns whether a pass is due: Slurm makes none when a begin time comes. */
static bool _follow_move(lb_mover_t *mover)
{
	job_record_t *job = find_job_record(mover->moving_id);
	lb_move_note_t note;

	if (job && lb_move_under_way(job, &note)) {
		time_t begin = job->details->begin_time;

		if (IS_JOB_COMPLETING(job) || begin > time(NULL) ||
		    begin == mover->asked_for)
			return false;
		mover->asked_for = begin;
		return true;
	}
	if (job && IS_JOB_PENDING(job))
		info("lbhoa: moved %pJ has not started, and now waits as any "
		     "other job",
		     job);
	else if (job && job->nodes)
		info("lbhoa: moved %pJ is %s on %s", job,
		     job_state_string(job->job_state), job->nodes);
	mover->moving_id = 0;
	return false;
}

/* Returns whether a node has been heavy for long enough, and has jobs. */
static bool _watch_nodes(lb_mover_t *mover, lb_move_scene_t *scene)
{
	const lb_snapshot_t *snapshot = scene->snapshot;
	bool any_source = false;

	if (!mover->nodes || mover->generation != snapshot->news.generation) {
		lb_last_move_t last = lb_last_move();

		xfree(mover->nodes);
		mover->moved_sec = fmax(mover->moved_sec, last.at_sec);
		mover->moving_id = last.moving_id;
	}
	xrecalloc(mover->nodes, snapshot->node_count + 1,
		  sizeof(*mover->nodes));
	mover->generation = snapshot->news.generation;
	scene->nodes = mover->nodes;
	if (!scene->board->read_nodes(mover->nodes, snapshot->node_count,
				      mover->generation))
		return false;
	for (uint32_t i = 0; i < snapshot->node_count; i++) {
		lb_move_node_t *node = &mover->nodes[i];

		lb_move_watch(scene->rules, node, scene->now_sec);
		any_source |=
			node->held_cpus &&
			lb_move_is_source(scene->rules, node, scene->now_sec);
	}
	return any_source;
}

static void _size_up(lb_mover_t *mover, const lb_move_scene_t *scene)
{
	double until_sec = lb_now_sec() + MAX_READING_SEC;

	for (size_t j = 0; j < mover->stranded.count; j++) {
		lb_stranded_t *job = &mover->stranded.jobs[j];

		if (!job->known.read && lb_now_sec() < until_sec)
			lb_stranded_read_hints(job, scene->snapshot->state_dir);
		if (job->known.willing && lb_now_sec() < until_sec &&
		    (scene->snapshot->settings->config->learn & LB_LEARN_WORK))
			lb_stranded_recall(
				job, &scene->nodes[job->node], &mover->tutor,
				scene->snapshot->state_dir, scene->now_sec);
		if (job->known.willing)
			lb_stranded_size_up(job, &scene->nodes[job->node],
					    scene->tracker, scene->now_sec);
	}
}

/* All take turns. Of those tried as long ago, the one with most work left. */
static lb_stranded_t *_next_to_try(const lb_mover_t *mover,
				   const lb_move_scene_t *scene)
{
	lb_stranded_t *best = NULL;

	for (size_t j = 0; j < mover->stranded.count; j++) {
		lb_stranded_t *job = &mover->stranded.jobs[j];

		if (!job->known.willing ||
		    job->known.tried_sec == scene->now_sec ||
		    job->known.rest_until_sec > scene->now_sec ||
		    (scene->dry_run && job->known.announced))
			continue;
		if (!best || job->known.tried_sec < best->known.tried_sec ||
		    (job->known.tried_sec == best->known.tried_sec &&
		     job->move.left_sec > best->move.left_sec))
			best = job;
	}
	return best;
}

static void _search(lb_mover_t *mover, const lb_move_scene_t *scene)
{
	lb_stranded_t *job;

	_size_up(mover, scene);
	for (int t = 0; t < MAX_TRIES && (job = _next_to_try(mover, scene));
	     t++) {
		job->known.tried_sec = scene->now_sec;
		if (!lb_try_move(scene, job))
			continue;
		job->known.announced = true;
		mover->moved_sec = scene->now_sec;
		mover->moving_id = scene->dry_run ? 0 : job->job_id;
		return;
	}
}

static void _look(lb_mover_t *mover, lb_move_scene_t *scene)
{
	double cost_sec = -lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
	lb_spell_t spell = lb_spell_begin(read_locks);
	bool search, pass;

	scene->now_sec = lb_wall_sec();
	search = _watch_nodes(mover, scene);
	pass = mover->moving_id && _follow_move(mover);
	search &= !mover->moving_id && lb_now_sec() >= mover->search_due_sec &&
		  scene->now_sec >=
			  mover->moved_sec + scene->rules->cool_down_sec;
	if (search)
		lb_stranded_list(&mover->stranded, scene->rules, scene->nodes,
				 scene->now_sec, &spell);
	lb_spell_end(&spell);

	if (pass)
		schedule(true);
	if (!search)
		return;
	_search(mover, scene);
	cost_sec += lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
	mover->search_due_sec = lb_now_sec() + cost_sec * SEARCH_SPACING;
}

void lb_mover_run(lb_mover_t *mover, const lb_board_t *board,
		  const lb_tracker_t *tracker, const lb_snapshot_t *snapshot)
{
	const lb_config_t *config = snapshot->settings->config;

	if (!board || config->moves.mode == LB_MOVES_NO) {
		lb_mover_clear(mover);
	} else if (snapshot->now_sec >= mover->watch_due_sec) {
		mover->watch_due_sec = snapshot->now_sec + WATCH_EVERY_SEC;
		_look(mover, &(lb_move_scene_t){
				     .board = board,
				     .snapshot = snapshot,
				     .tracker = tracker,
				     .rules = &config->moves,
				     .dry_run = !lb_config_moves_jobs(config)});
	}
}

void lb_mover_clear(lb_mover_t *mover)
{
	xfree(mover->nodes);
	lb_stranded_clear(&mover->stranded);
	lb_tutor_clear(&mover->tutor);
	*mover = (lb_mover_t){0};
}
