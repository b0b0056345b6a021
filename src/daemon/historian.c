/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fills the history, and publishes what it teaches: doc/history.md. Each part
 * of a turn goes on when another fails.
 */

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/ledger.h"
#include "daemon/log.h"
#include "daemon/witness.h"
#include "history/harvest.h"
#include "history/teacher.h"
#include "system/clock.h"

#define POLL_SEC 15.0
/* It rests so many times as long as it has computed. */
#define REST_FACTOR 9.0
/* For each of the two directions of reading. */
#define READING_SEC 1.0

typedef struct {
	lb_daemon_t *daemon;
	/* Copies, for this turn. */
	lb_site_t site;
	lb_path_t path;
	unsigned learn;
	uint32_t most_runs;
	double light;

	lb_store_t *store; /* NULL while it cannot be opened */
	struct stat file;  /* its own */
	lb_teacher_t *teacher;
	lb_harvest_t harvest;
	int64_t week_mark;
	double until_sec; /* of the shared files */
	bool weeks_due;
	bool source_failed; /* in the last reading */
} historian_t;

/* Returns whether rc says that more is left. */
static bool _check(int rc, const lb_error_t *err)
{
	if (rc < 0)
		lb_complain(LB_COUNT_HISTORY_FAILED, "history: %s", err->text);
	return rc > 0;
}

static int _read(void *arg, lb_cursor_span_t span, lb_vector_t *entries,
		 lb_error_t *err)
{
	historian_t *historian = arg;

	historian->source_failed =
		lb_ledger_read(historian->site.cluster, span, entries, err);
	if (historian->source_failed)
		return -1;
	lb_witness_runs(historian->daemon, entries->items, entries->count);
	return 0;
}

static bool _is_complete(void *arg)
{
	(void) arg;
	return lb_ledger_is_complete();
}

/* Opens it anew if HistoryFile has changed, or the file has been replaced. */
static int _open(historian_t *historian, lb_error_t *err)
{
	const char *path = historian->path.text;
	struct stat file;

	if (historian->store && !stat(path, &file) &&
	    file.st_ino == historian->file.st_ino &&
	    file.st_dev == historian->file.st_dev)
		return 0;
	lb_store_close(historian->store);
	lb_teacher_free(historian->teacher);
	historian->store = NULL;
	if (!(historian->teacher = lb_teacher_new()))
		return lb_fail(err, "out of memory");
	if (!(historian->store = lb_store_open(path, true, err)))
		return -1;
	stat(path, &historian->file);
	historian->harvest =
		(lb_harvest_t){.source = {_read, _is_complete, historian}};
	historian->week_mark = -1;
	historian->until_sec = 0;
	lb_log("history", "kept in %s%s", path,
	       historian->site.accounting
		       ? ""
		       : "; without slurmdbd it has only imported jobs");
	return 0;
}

/* Returns whether more is left. */
static bool _gather(historian_t *historian,
		    int (*step)(lb_harvest_t *, lb_store_t *, int64_t,
				lb_error_t *))
{
	double until_sec = lb_now_sec() + READING_SEC;
	lb_harvest_t *harvest = &historian->harvest;
	lb_error_t err;
	int rc;

	if (!historian->site.accounting || !historian->learn)
		return false;
	historian->source_failed = false;
	do
		rc = step(harvest, historian->store, time(NULL), &err);
	while (rc > 0 && lb_now_sec() < until_sec);
	lb_count(LB_COUNT_RECORDED, harvest->sum.added);
	harvest->sum = (lb_additions_t){0};
	if (!historian->source_failed)
		return _check(rc, &err);
	lb_complain(LB_COUNT_NO_SLURMDBD, "%s; the history will catch up",
		    err.text);
	return false;
}

static void _tell_flag(const char *node, const lb_pace_t *pace)
{
	if (pace->slow)
		lb_log("slow_node",
		       "%s has become slow: speed %.3g instead of %.3g, in %u "
		       "runs",
		       node, pace->speed, pace->usual_speed, pace->run_count);
	else
		lb_log("slow_node_cleared", "%s no longer counts as slow",
		       node);
}

static bool _teach(historian_t *historian)
{
	lb_machines_t fleet = {0};
	lb_lesson_t lesson = {.store = historian->store,
			      .fleet = &fleet,
			      .shelf = lb_shelf_in(historian->site.state_dir),
			      .learn = historian->learn,
			      .now_sec = lb_wall_sec(),
			      .flagged = _tell_flag};
	lb_error_t err;
	int rc = lb_witness_fleet(historian->daemon, &fleet, &err);

	if (!rc) {
		_check(lb_store_set_fleet(lesson.store, &fleet, &err), &err);
		rc = lb_teacher_work(historian->teacher, &lesson, &err);
	}
	lb_machines_clear(&fleet);
	return _check(rc, &err);
}

static void _keep_weeks(historian_t *historian)
{
	lb_shelf_t shelf = lb_shelf_in(historian->site.state_dir);
	lb_vector_t diaries = {0};
	lb_error_t err;
	int rc = lb_witness_diaries(historian->daemon, &diaries, &err);

	if (!rc) {
		if (diaries.count)
			_check(lb_store_save_diaries(historian->store,
						     diaries.items,
						     diaries.count, &err),
			       &err);
		rc = lb_shelf_put_weeks(&shelf, diaries.items, diaries.count,
					historian->light, lb_wall_sec(), &err);
	}
	_check(rc, &err);
	historian->weeks_due = rc;
	free(diaries.items);
}

/* Returns whether more is left. */
static bool _turn(historian_t *historian, bool afresh)
{
	double until_sec = lb_shelf_until_sec(lb_wall_sec());
	lb_error_t err;
	bool more;

	_check(_open(historian, &err), &err);
	if (!historian->store)
		return false;
	if (afresh || until_sec != historian->until_sec) {
		historian->until_sec = until_sec;
		historian->weeks_due = true;
		lb_teacher_start_over(historian->teacher);
		_check(lb_store_find_uids(historian->store, &err), &err);
	}
	_check(lb_store_set_limit(historian->store, historian->most_runs, &err),
	       &err);
	if (lb_witness_recall(historian->daemon, historian->store,
			      &historian->week_mark, &historian->weeks_due,
			      &err))
		_check(-1, &err);
	else if (historian->weeks_due)
		_keep_weeks(historian);
	more = _gather(historian, lb_harvest_new);
	if (!more && !historian->source_failed)
		more = _gather(historian, lb_harvest_old);
	more |= _teach(historian);
	lb_count(LB_COUNT_STUDIED, 1);
	return more;
}

/* Waits, and copies the settings. Returns whether they have been read anew. */
static bool _await(historian_t *historian, double rest_sec, double due_sec)
{
	lb_daemon_t *daemon = historian->daemon;
	bool afresh;

	pthread_mutex_lock(&daemon->lock);
	while (!daemon->config)
		pthread_cond_wait(&daemon->wake_historian, &daemon->lock);
	while (!daemon->study_afresh) {
		double until_sec =
			daemon->study_soon ? rest_sec : fmax(rest_sec, due_sec);

		if (lb_now_sec() >= until_sec)
			break;
		lb_daemon_wait(daemon, &daemon->wake_historian, until_sec);
	}
	afresh = daemon->study_afresh;
	daemon->study_afresh = daemon->study_soon = false;
	historian->site = daemon->site;
	historian->path = lb_store_path(daemon->config, daemon->site.state_dir);
	historian->learn = daemon->config->learn;
	historian->most_runs = daemon->config->history_jobs;
	historian->light = daemon->config->policy.cpu.light;
	pthread_mutex_unlock(&daemon->lock);
	return afresh;
}

void *lb_historian_main(void *arg)
{
	static historian_t historian;
	double rest_sec = 0, due_sec = 0;

	historian.daemon = arg;
	for (;;) {
		bool afresh = _await(&historian, rest_sec, due_sec);
		double start_sec = lb_now_sec();
		double cpu_sec = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
		/* Another user's files would shut SlurmUser out. */
		bool more = geteuid() == historian.site.slurm_uid &&
			    _turn(&historian, afresh);

		cpu_sec = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID) - cpu_sec;
		rest_sec = lb_now_sec() + REST_FACTOR * cpu_sec;
		/* While it catches up, slurmdbd gets half of the time off. */
		due_sec = more ? 2 * lb_now_sec() - start_sec
			       : start_sec + POLL_SEC;
	}
	return NULL;
}
