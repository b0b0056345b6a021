/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/publish.h"

#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "controller/pass_count.h"
#include "plugins/select/adaptive/apps.h"
#include "plugins/select/adaptive/defer.h"
#include "plugins/select/adaptive/lessons.h"
#include "plugins/select/adaptive/nodes.h"
#include "plugins/select/adaptive/watch.h"
#include "system/clock.h"

#pragma weak slurmctld_config

#define TICK_MSEC 500
/* From reading its state until slurmctld has started its threads. */
#define TAKING_OVER_SEC 2.0

static pthread_t thread;
static int wake_fd = -1; /* open while the thread runs */
static atomic_bool stopping;
static _Atomic double woken_sec;

/* Since the last pass that we asked for. The job lock protects them. */
static bool any_held;
static double first_due_sec = INFINITY;

void lb_watch_held(double until_sec)
{
	any_held = true;
	first_due_sec = fmin(first_due_sec, until_sec);
}

typedef struct {
	char *state_dir; /* as it was when the locks were last held */
	lb_follower_t follower, apps_file;
	lb_pupil_t pupil;
	lb_publisher_t publisher;
	bool pass_owed, full_pass_owed;
	/* No pass is asked for until then, or until the count has changed. */
	double quiet_until_sec;
	uint32_t quiet_count;
} watcher_t;

static void _await_first_pass(watcher_t *watcher)
{
	watcher->quiet_until_sec = lb_now_sec() + LB_FIRST_PASS_SEC;
	watcher->quiet_count = lb_pass_count();
}

/* An early pass would meet orphaned tasks, and a federation not yet joined. */
static void _ask_for_owed_pass(watcher_t *watcher)
{
	if (lb_pass_count() != watcher->quiet_count)
		watcher->quiet_until_sec = 0;
	if (!watcher->pass_owed || lb_now_sec() < watcher->quiet_until_sec)
		return;
	schedule(watcher->full_pass_owed);
	watcher->pass_owed = watcher->full_pass_owed = false;
}

static void _look(watcher_t *watcher)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK,
				  .job = READ_LOCK,
				  .node = READ_LOCK,
				  .fed = READ_LOCK};
	lb_load_file_t *measured = NULL;
	lb_app_file_t *apps = NULL;
	lb_update_t update;
	lb_spell_t spell;
	bool due, eased, new_apps = false;

	if (watcher->state_dir) {
		measured = lb_follow_agents(&watcher->follower,
					    watcher->state_dir);
		new_apps = lb_follow_apps(&watcher->apps_file,
					  watcher->state_dir, &apps);
		lb_pupil_read(&watcher->pupil, watcher->state_dir);
	}
	spell = lb_spell_begin(locks);
	xfree(watcher->state_dir);
	watcher->state_dir = xstrdup(slurm_conf.state_save_location);
	lb_nodes_lock();
	if (measured)
		lb_nodes_measure(measured);
	if (new_apps) {
		lb_apps_take(apps);
		lb_defer_doubt();
	}
	if (lb_pupil_deliver(&watcher->pupil))
		lb_nodes_learn();
	update = lb_nodes_update(&spell);
	lb_publisher_copy(&watcher->publisher, update.changed, &spell);
	lb_nodes_unlock();
	due = lb_wall_sec() >= first_due_sec;
	eased = update.eased && any_held;
	any_held &= !eased;
	if (due)
		first_due_sec = INFINITY;
	lb_spell_end(&spell);

	watcher->pass_owed |= lb_defer_review() || due || eased || new_apps;
	watcher->full_pass_owed |= due;
	_ask_for_owed_pass(watcher);
	lb_publisher_write(&watcher->publisher);
}

/*
 * The thread that saves Slurm's state exists only while this controller is in
 * charge. It skips its last save if it finds a lock held.
 */
static bool _in_charge(void)
{
	return !slurmctld_config.shutdown_time &&
	       (slurmctld_config.thread_id_save ||
		lb_now_sec() < woken_sec + TAKING_OVER_SEC);
}

static void *_run(void *arg)
{
	struct pollfd wake = {.fd = wake_fd, .events = POLLIN};
	watcher_t watcher = {0};
	eventfd_t count;

	(void) arg;
	pthread_setname_np(pthread_self(), "lbhoa-load");
	_await_first_pass(&watcher);
	while (!stopping) {
		if (!slurmctld_config.thread_id_save)
			_await_first_pass(&watcher);
		if (_in_charge())
			_look(&watcher);
		if (poll(&wake, 1, TICK_MSEC) > 0)
			eventfd_read(wake_fd, &count);
	}
	xfree(watcher.state_dir);
	lb_pupil_clear(&watcher.pupil);
	return NULL;
}

void lb_watch_wake(void)
{
	woken_sec = lb_now_sec();
	if (wake_fd >= 0) {
		eventfd_write(wake_fd, 1);
		return;
	}
	stopping = false;
	wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wake_fd >= 0 &&
	    !(errno = pthread_create(&thread, NULL, _run, NULL)))
		return;
	error("lbhoa: cannot watch the nodes' load, so placement is stock's: "
	      "%m");
	if (wake_fd >= 0)
		close(wake_fd);
	wake_fd = -1;
}

void lb_watch_stop(void)
{
	if (wake_fd < 0)
		return;
	stopping = true;
	eventfd_write(wake_fd, 1);
	pthread_join(thread, NULL);
	close(wake_fd);
	wake_fd = -1;
}
