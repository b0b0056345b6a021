/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/round.h"

#include <dlfcn.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "plugins/sched/lbhoa/thread.h"
#include "system/clock.h"

/* Forecasts age even when nothing happens. */
#define TICK_SEC 1.0
/* Planning takes at most this share of one core, after a short burst. */
#define CORE_SHARE 0.25
#define BURST_SEC 0.25
#define FIRST_POLL_SEC 0.004

static pthread_t thread;
static bool running;
static int wake_fd = -1;
static atomic_bool stopping, reconfigured;

static double _cpu_sec(void)
{
	return lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);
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

/* select/adaptive is loaded even when it is not configured. */
static void *_open_select_plugin(void)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK};
	const char *file_name = NULL;

	lock_slurmctld(locks);
	if (!xstrcmp(slurm_conf.select_type, "select/adaptive"))
		file_name = "select_adaptive.so";
	else if (!xstrcmp(slurm_conf.select_type, "select/adaptive_cons_tres"))
		file_name = "select_adaptive_cons_tres.so";
	unlock_slurmctld(locks);
	return file_name ? dlopen(file_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static void *_run(void *arg)
{
	void *select_plugin = _open_select_plugin();
	lb_planner_t planner = {
		.board = select_plugin ? dlsym(select_plugin, LB_BOARD_NAME)
				       : NULL,
		.wake_fd = wake_fd};
	double credit_sec = BURST_SEC, credited_sec = lb_now_sec();
	bool news = false;

	(void) arg;
	pthread_setname_np(pthread_self(), "lbhoa");
	if (!planner.board)
		info("lbhoa: SelectType is not this release's select/adaptive: "
		     "plans are reported, not enforced");
	while (!stopping) {
		double cost_sec = -_cpu_sec(), next_sec, rest_sec, now_sec;

		/* slurmctld skips its last save if it finds a lock held. */
		if (slurmctld_config.shutdown_time) {
			_sleep(TICK_SEC);
			continue;
		}
		if (atomic_exchange(&reconfigured, false))
			lb_round_read_config(&planner);
		next_sec = fmin(lb_round_run(&planner, news),
				lb_now_sec() + TICK_SEC);

		cost_sec += _cpu_sec();
		now_sec = lb_now_sec();
		credit_sec =
			fmin(credit_sec + (now_sec - credited_sec) * CORE_SHARE,
			     BURST_SEC) -
			cost_sec;
		credited_sec = now_sec;
		rest_sec = fmax(-credit_sec / CORE_SHARE, 0);
		if (planner.board)
			planner.board->keep_until(now_sec + rest_sec +
						  LB_PLAN_LIFE_SEC);
		while (!stopping && lb_now_sec() < now_sec + rest_sec)
			if (_sleep(now_sec + rest_sec - lb_now_sec()))
				next_sec = 0;
		news = _await_news(&planner, next_sec) || next_sec == 0;
	}
	lb_round_finish(&planner);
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
