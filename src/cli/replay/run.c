/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Submits the jobs on time, and follows them through the queue. */

#include <math.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/interrupt.h"
#include "cli/replay/replay.h"
#include "cli/slurm/queue.h"
#include "system/clock.h"

/* Looking takes at most a twentieth of the time, and so of slurmctld's. */
#define LOOK_EVERY_SEC 1
#define LOOK_EVERY_MOST_SEC 30
#define REST_PER_LOOK 20
#define GIVE_UP_SEC 600
/* So many are reported; and if they come first, the options must be at fault.
 */
#define MANY_REFUSALS 10

typedef struct {
	lb_replay_t *replay;
	const char *cluster;
	double origin_sec, origin_wall_sec;
	uint32_t next_job, accepted, refusals;
	uint32_t *queued, queued_count; /* jobs, ascending */
	uint32_t *ids;			/* room for all, to cancel */
	void *by_id;			/* a tree of the queued ones */
	double look_sec;		/* of the next look at the queue */
	double silent_sec;		/* since when it has failed, or NAN */
	bool on_terminal;
	lb_error_t *err;
} run_t;

static double now_sec(const run_t *r)
{
	return lb_now_sec() - r->origin_sec;
}

static void clear_progress(const run_t *r)
{
	if (r->on_terminal)
		fputs("\r\033[K", stderr);
}

static int by_id(const void *left, const void *right)
{
	const lb_replay_job_t *a = left, *b = right;

	return (a->slurm_id > b->slurm_id) - (a->slurm_id < b->slurm_id);
}

static bool is_orphan(const lb_replay_t *replay, uint32_t j)
{
	const lb_workload_job_t *job = lb_workload_job(&replay->workload, j);
	const uint32_t *afters = replay->workload.afters.items;

	for (uint32_t a = 0; a < job->after_count; a++)
		if (replay->jobs[afters[job->first_after + a]].stage >=
		    LB_REPLAY_REFUSED)
			return true;
	return false;
}

static void report_refusal(run_t *r, uint32_t j, const char *cause)
{
	clear_progress(r);
	if (++r->refusals <= MANY_REFUSALS)
		lb_cli_warn("%s: %s", lb_replay_name(r->replay, j).text, cause);
	else if (r->refusals == MANY_REFUSALS + 1)
		lb_cli_warn("further jobs that cannot run are only counted");
}

static int submit(run_t *r, uint32_t j)
{
	lb_replay_t *replay = r->replay;
	lb_replay_job_t *job = &replay->jobs[j];
	bool fatal;

	if (is_orphan(replay, j)) {
		job->stage = LB_REPLAY_ORPHAN;
		return 0;
	}
	job->submit_sec = now_sec(r);
	replay->most_late_sec =
		fmax(replay->most_late_sec,
		     job->submit_sec -
			     lb_workload_job(&replay->workload, j)->submit_sec);
	job->slurm_id = lb_replay_submit(replay, j, r->cluster, &fatal, r->err);
	if (fatal)
		return -1;
	if (!job->slurm_id) {
		job->stage = LB_REPLAY_REFUSED;
		report_refusal(r, j, r->err->text);
		if (r->accepted || r->refusals < MANY_REFUSALS)
			return 0;
		return lb_fail(
			r->err,
			"Slurm refused the first %d jobs; --shrink makes "
			"them smaller, and --dry-run shows them",
			MANY_REFUSALS);
	}
	job->stage = LB_REPLAY_QUEUED;
	r->queued[r->queued_count++] = j;
	r->accepted++;
	return tsearch(job, &r->by_id, by_id)
		       ? 0
		       : lb_fail(r->err, "out of memory");
}

/* Slurm keeps whole seconds, so the middle of one is the best guess. */
static double replay_sec(const run_t *r, time_t when)
{
	return (double) when + 0.5 - r->origin_wall_sec;
}

static void note_entry(const lb_queue_entry_t *entry, void *arg)
{
	run_t *r = arg;
	lb_replay_job_t **found = tfind(
		&(lb_replay_job_t){.slurm_id = entry->id}, &r->by_id, by_id);
	const lb_workload_job_t *asked;
	lb_replay_task_t *task;
	lb_replay_job_t *job;

	if (!found || (job = *found)->stage != LB_REPLAY_QUEUED)
		return;
	if (entry->hopeless) {
		job->stage = LB_REPLAY_UNFIT;
		report_refusal(r, job - r->replay->jobs, entry->hopeless);
	}
	job->seen_in_queue |= !entry->ended;
	asked = lb_workload_job(&r->replay->workload, job - r->replay->jobs);
	if (!entry->ended || !*entry->nodes || entry->task >= asked->task_count)
		return;
	task = &r->replay->tasks[asked->first_task + entry->task];
	free(task->nodes);
	*task = (lb_replay_task_t){.ran = true,
				   .completed = entry->completed,
				   .nodes = strdup(entry->nodes)};
	task->start_sec = fmax(job->submit_sec, replay_sec(r, entry->start));
	task->end_sec = fmax(task->start_sec, replay_sec(r, entry->end));
}

/* Drops those that have left the queue, and cancels those that never would. */
static void sift_queued(run_t *r)
{
	uint32_t kept = 0, doomed = 0;

	for (uint32_t q = 0; q < r->queued_count; q++) {
		uint32_t j = r->queued[q];
		lb_replay_job_t *job = &r->replay->jobs[j];

		if (doomed && is_orphan(r->replay, j))
			job->stage = LB_REPLAY_ORPHAN;
		if (job->stage != LB_REPLAY_QUEUED)
			r->ids[doomed++] = job->slurm_id;
		else if (!job->seen_in_queue)
			job->stage = LB_REPLAY_LEFT_QUEUE;
		job->seen_in_queue = false;
		if (job->stage == LB_REPLAY_QUEUED)
			r->queued[kept++] = j;
		else
			tdelete(job, &r->by_id, by_id);
	}
	r->queued_count = kept;
	lb_replay_cancel(r->ids, doomed);
}

static int look(run_t *r)
{
	double began_sec = now_sec(r);

	if (!r->queued_count || !lb_queue_each_own(note_entry, r, r->err)) {
		sift_queued(r);
		r->silent_sec = NAN;
	} else if (isnan(r->silent_sec)) {
		clear_progress(r);
		lb_cli_warn("%s; trying for %d s more", r->err->text,
			    GIVE_UP_SEC);
		r->silent_sec = began_sec;
	} else if (began_sec - r->silent_sec > GIVE_UP_SEC) {
		return -1;
	}
	r->look_sec =
		now_sec(r) + fmin(fmax(REST_PER_LOOK * (now_sec(r) - began_sec),
				       LOOK_EVERY_SEC),
				  LOOK_EVERY_MOST_SEC);
	if (r->on_terminal)
		fprintf(stderr,
			"\r%.0f s: %u of %u jobs submitted, %u in the "
			"queue\033[K",
			now_sec(r), r->next_job, r->replay->job_count,
			r->queued_count);
	return 0;
}

static int step(run_t *r)
{
	double due_sec = INFINITY, wait_sec;

	if (lb_interrupted())
		return lb_fail(r->err, "interrupted");
	if (r->next_job < r->replay->job_count)
		due_sec = lb_workload_job(&r->replay->workload, r->next_job)
				  ->submit_sec;
	if (now_sec(r) >= r->look_sec)
		return look(r);
	if (now_sec(r) >= due_sec)
		return submit(r, r->next_job++);
	wait_sec = fmin(due_sec, r->look_sec) - now_sec(r);
	poll(NULL, 0, (int) ceil(1000 * fmax(wait_sec, 0)));
	return 0;
}

static void keep_item(void *item)
{
	(void) item;
}

int lb_replay_run(lb_replay_t *replay, const char *cluster, lb_error_t *err)
{
	run_t r = {.replay = replay,
		   .cluster = cluster,
		   .origin_sec = lb_now_sec(),
		   .origin_wall_sec = lb_wall_sec(),
		   .queued = calloc(replay->job_count, sizeof(*r.queued)),
		   .ids = calloc(replay->job_count, sizeof(*r.ids)),
		   .silent_sec = NAN,
		   .on_terminal = isatty(STDERR_FILENO),
		   .err = err};
	int rc = r.queued && r.ids ? 0 : -1;

	if (rc)
		lb_fail(err, "out of memory");
	lb_catch_interrupts();
	while (!rc && (r.next_job < replay->job_count || r.queued_count))
		rc = step(&r);
	clear_progress(&r);
	for (uint32_t q = 0; q < r.queued_count; q++)
		r.ids[q] = replay->jobs[r.queued[q]].slurm_id;
	lb_replay_cancel(r.ids, r.queued_count);
	tdestroy(r.by_id, keep_item);
	free(r.queued);
	free(r.ids);
	return rc;
}
