/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/round.h"

#include <dlfcn.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "plugins/sched/lbhoa/pace.h"
#include "plugins/sched/lbhoa/thread.h"

/* Forecasts age even when nothing happens. */
#define TICK_SEC 1.0
#define FIRST_POLL_SEC 0.004

static pthread_t thread;
static bool running;
static int wake_fd = -1;
static atomic_bool stopping, reconfigured;

typedef struct {
	double share;
	double even_sec; /* when the share has paid for all that was spent */
} meter_t;

/* Returns the time until which the thread must rest. */
static double _spend(meter_t *meter, double cost_sec)
{
	meter->even_sec = fmax(meter->even_sec,
			       lb_now_sec() - LB_BURST_SEC / meter->share) +
			  cost_sec / meter->share;
	return meter->even_sec;
}

/* Returns whether something woke the thread. */
static bool _sleep(double sec)
{
	struct pollfd wake = {.fd = wake_fd, .events = POLLIN};
	eventfd_t count;

	return poll(&wake, 1, (int) ceil(fmax(sec, 0) * 1000)) > 0 &&
	       !eventfd_read(wake_fd, &count);
}

/*
 * Nothing tells the plugins when a node has finished clearing up after a job,
 * and stock may then leave it idle for seconds. So those nodes are polled.
 * Returns whether there is news.
 */
static bool _await_news(lb_planner_t *planner, double until_sec)
{
	double poll_sec = FIRST_POLL_SEC;

	while (!stopping && !reconfigured && !slurmctld_config.shutdown_time &&
	       lb_now_sec() < until_sec) {
		double left_sec = until_sec - lb_now_sec();
		bool watching = lb_round_watches_nodes(planner);

		if (_sleep(watching ? fmin(poll_sec, left_sec) : left_sec)
			    ? lb_round_has_news(planner)
			    : watching && lb_round_node_cleared(planner))
			return true;
		poll_sec *= 1.25;
	}
	return false;
}

/*
 * An array that waits for its first plan ends the rest, but not before
 * least_sec. Returns whether something tried to wake the thread.
 */
static bool _rest(const lb_planner_t *planner, double least_sec,
		  double until_sec)
{
	bool woken = false;

	for (;;) {
		bool awaited = planner->posting && planner->posting->awaited;
		double left_sec =
			(awaited ? least_sec : until_sec) - lb_now_sec();

		if (stopping || left_sec <= 0)
			return woken;
		woken |= _sleep(left_sec);
	}
}

/* select/adaptive is loaded even when it is not configured. */
static void *_open_select_plugin(void)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK};
	const char *file_name = NULL;

	lb_lock(locks);
	if (!xstrcmp(slurm_conf.select_type, "select/adaptive"))
		file_name = "select_adaptive.so";
	else if (!xstrcmp(slurm_conf.select_type, "select/adaptive_cons_tres"))
		file_name = "select_adaptive_cons_tres.so";
	lb_unlock(locks);
	return file_name ? dlopen(file_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static void *_run(void *arg)
{
	void *select_plugin = _open_select_plugin();
	lb_planner_t planner = {
		.board = select_plugin ? dlsym(select_plugin, LB_BOARD_NAME)
				       : NULL,
		.wake_fd = wake_fd};
	meter_t all = {.share = LB_THREAD_SHARE};
	meter_t rounds = {.share = LB_ROUNDS_SHARE};
	double cpu_sec = 0, charged_sec = 0;
	bool news = false, save;

	(void) arg;
	pthread_setname_np(pthread_self(), "lbhoa");
	if (!planner.board)
		info("lbhoa: SelectType is not this release's select/adaptive: "
		     "plans are reported, not enforced");
	while (!stopping) {
		double cost_sec, next_sec, least_sec, until_sec;

		/* slurmctld skips its last save if it finds a lock held. */
		if (slurmctld_config.shutdown_time) {
			_sleep(TICK_SEC);
			continue;
		}
		if (atomic_exchange(&reconfigured, false))
			lb_round_read_config(&planner);
		next_sec = fmin(lb_round_run(&planner, news),
				lb_now_sec() + TICK_SEC);

		cost_sec = lb_cpu_sec() - cpu_sec;
		cpu_sec += cost_sec;
		least_sec = _spend(&all, cost_sec);
		cost_sec -= planner.tracker.charged_sec - charged_sec;
		charged_sec = planner.tracker.charged_sec;
		until_sec = fmax(_spend(&rounds, cost_sec), least_sec);
		if (planner.board)
			planner.board->keep_until(
				fmax(until_sec, lb_now_sec()) +
				LB_PLAN_LIFE_SEC);
		if (_rest(&planner, least_sec, until_sec))
			next_sec = 0;
		news = _await_news(&planner, next_sec) || next_sec == 0;
	}
	/* If a lock of ours may have cost that save, there is still time. */
	save = lb_locked_at_shutdown() ||
	       (planner.board && planner.board->locked_at_shutdown());
	lb_round_finish(&planner);
	if (save)
		save_all_state();
	if (select_plugin)
		dlclose(select_plugin);
	return NULL;
}

void lb_thread_start(void)
{
	stopping = false;
	reconfigured = true;
	wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	running = wake_fd >= 0 &&
		  !(errno = pthread_create(&thread, NULL, _run, NULL));
	if (!running)
		error("lbhoa: cannot start the planner, so scheduling is "
		      "stock's: %m");
}

void lb_thread_stop(void)
{
	if (running) {
		stopping = true;
		eventfd_write(wake_fd, 1);
		pthread_join(thread, NULL);
		running = false;
	}
	if (wake_fd >= 0)
		close(wake_fd);
	wake_fd = -1;
}

void lb_thread_reconfigure(void)
{
	reconfigured = true;
	if (running)
		eventfd_write(wake_fd, 1);
}
