/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps the catalogue's store, what is offered of it, and lbhoa.apps in step.
 * The store is opened for each use: a restore or a backup controller's lbhoad
 * may have written it meanwhile.
 */

#include "daemon/curator.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "catalogue/health.h"
#include "catalogue/view.h"
#include "formats/app_file.h"
#include "formats/config/file.h"
#include "system/clock.h"

#define LOOK_SEC 1.0
#define MOST_FOLLOW_SEC 10.0
/* It rests so many times as long as a turn has taken. */
#define REST_FACTOR 4
#define MOST_REST_SEC 4.0

typedef struct {
	lb_desk_t desk;
	lb_path_t app_file;
} visit_t;

/* Held from _enter() to _leave(). It protects the store and all below. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lb_catalogue_view_t shown; /* its apps have been handed over */
static lb_probe_rules_t shown_rules;
static double followed_sec, followed_silence_sec, patient_until_sec;

static void _give_up(const lb_error_t *err)
{
	lb_complain(LB_COUNT_CATALOGUE_FAILED, "%s", err->text);
	lb_catalogue_view_clear(&shown);
	lb_catalogue_offer(NULL, err);
}

static bool _names_applications(const char *app_file)
{
	size_t len;
	char *text = lb_file_read(app_file, LB_MAX_APP_FILE_BYTES, &len);
	lb_error_t err;
	lb_app_file_t *file = text ? lb_app_file_parse(text, len, &err) : NULL;
	bool any = file && file->app_count;

	free(file);
	free(text);
	return any;
}

/* A new store in place of a lost one would withdraw every application. */
static lb_store_t *_open(const char *path, const char *app_file,
			 lb_error_t *err)
{
	lb_store_t *store = lb_catalogue_open(path, false, err);

	if (store || _names_applications(app_file))
		return store;
	return lb_catalogue_open(path, true, err);
}

/* Call _leave() whatever it returns. */
static int _enter(lb_daemon_t *daemon, uid_t uid, visit_t *visit,
		  lb_error_t *err)
{
	lb_path_t path;

	pthread_mutex_lock(&lock);
	pthread_mutex_lock(&daemon->lock);
	visit->desk = (lb_desk_t){.uid = uid,
				  .slurm_uid = daemon->site.slurm_uid,
				  .rules = daemon->config->probes,
				  .now_sec = lb_wall_sec(),
				  .log = lb_log};
	snprintf(path.text, sizeof(path.text), "%s/" LB_CATALOGUE_FILE,
		 daemon->site.state_dir);
	snprintf(visit->app_file.text, sizeof(visit->app_file.text),
		 "%s/" LB_APP_FILE, daemon->site.state_dir);
	pthread_mutex_unlock(&daemon->lock);
	if ((visit->desk.store = _open(path.text, visit->app_file.text, err)))
		return 0;
	_give_up(err);
	return -1;
}

static void _leave(visit_t *visit)
{
	lb_store_close(visit->desk.store);
	pthread_mutex_unlock(&lock);
}

/* No prober can be blamed for a time in which lbhoad was not listening. */
static bool _is_patient(const lb_desk_t *desk)
{
	double silence_sec = lb_silence_sec(&desk->rules);

	if (fabs(desk->now_sec - followed_sec) > silence_sec / 2 + LOOK_SEC ||
	    silence_sec != followed_silence_sec)
		patient_until_sec =
			desk->now_sec + fmax(silence_sec, followed_silence_sec);
	followed_sec = desk->now_sec;
	followed_silence_sec = silence_sec;
	return desk->now_sec < patient_until_sec;
}

static void _follow_nodes(lb_daemon_t *daemon, const lb_desk_t *desk)
{
	lb_error_t err = {"out of memory"};
	lb_heard_t *nodes;
	size_t count;

	pthread_mutex_lock(&daemon->lock);
	count = daemon->roster.count;
	nodes = calloc(count + 1, sizeof(*nodes));
	for (size_t n = 0; nodes && n < count; n++) {
		lb_member_t *member = daemon->roster.members[n];

		/* Or no job would ever wake it. */
		if (member->asleep)
			member->prober_sec = desk->now_sec;
		snprintf(nodes[n].name.text, sizeof(nodes[n].name.text), "%s",
			 member->name);
		nodes[n].heard_sec = member->prober_sec;
	}
	pthread_mutex_unlock(&daemon->lock);
	if (!nodes ||
	    lb_health_follow(desk, nodes, count, _is_patient(desk), &err))
		lb_complain(LB_COUNT_CATALOGUE_FAILED, "%s", err.text);
	free(nodes);
}

static void _write_app_file(const char *path)
{
	size_t len;
	char *old = lb_file_read(path, LB_MAX_APP_FILE_BYTES, &len);

	if ((!old || strcmp(old, shown.app_file) != 0) &&
	    lb_file_replace(path, shown.app_file))
		lb_complain(LB_COUNT_CATALOGUE_FAILED, "cannot write %s: %m",
			    path);
	free(old);
}

/* With check_file, also mends a file that is missing or could not be written.
 */
static void _show(const visit_t *visit, bool check_file)
{
	const lb_desk_t *desk = &visit->desk;
	int64_t revision;
	lb_error_t err;

	if (lb_catalogue_revision(desk->store, &revision, &err)) {
		_give_up(&err);
		return;
	}
	if (!shown.app_file || revision != shown.revision ||
	    strcmp(shown_rules.dir, desk->rules.dir) != 0) {
		lb_catalogue_view_clear(&shown);
		shown_rules = desk->rules;
		if (lb_catalogue_view(desk->store, desk->rules.dir, &shown,
				      &err)) {
			_give_up(&err);
			return;
		}
		/* First, so that the controller knows all that a user sees. */
		_write_app_file(visit->app_file.text);
		lb_catalogue_offer(shown.apps, NULL);
		shown.apps = NULL;
	} else if (check_file) {
		_write_app_file(visit->app_file.text);
	}
}

void lb_curator_refresh(lb_daemon_t *daemon)
{
	lb_error_t err;
	visit_t visit;

	if (!_enter(daemon, 0, &visit, &err)) {
		const lb_desk_t *desk = &visit.desk;
		bool due = fabs(desk->now_sec - followed_sec) >=
			   fmin(desk->rules.period_sec, MOST_FOLLOW_SEC);

		if (due)
			_follow_nodes(daemon, desk);
		_show(&visit, due);
	}
	_leave(&visit);
}

json_object *lb_curator_serve(lb_daemon_t *daemon, uid_t uid,
			      json_object *request, lb_error_t *err)
{
	json_object *answer = NULL;
	visit_t visit;

	if (!_enter(daemon, uid, &visit, err)) {
		if (lb_request_is(request, "deploy"))
			_follow_nodes(daemon, &visit.desk);
		answer = lb_desk_serve(&visit.desk, request, err);
		if (answer && !lb_request_is_probers(request))
			_show(&visit, false);
	}
	_leave(&visit);
	if (lb_request_is(request, "report")) {
		pthread_mutex_lock(&daemon->lock);
		daemon->probed = true;
		pthread_cond_signal(&daemon->wake_curator);
		pthread_mutex_unlock(&daemon->lock);
	}
	return answer;
}

/* Returns whether there is anything to look after yet. */
static bool _pause(lb_daemon_t *daemon, double rest_until_sec)
{
	bool ready;

	pthread_mutex_lock(&daemon->lock);
	while (lb_now_sec() < rest_until_sec)
		lb_daemon_wait(daemon, &daemon->wake_curator, rest_until_sec);
	if (!daemon->probed)
		lb_daemon_wait(daemon, &daemon->wake_curator,
			       lb_now_sec() + LOOK_SEC);
	daemon->probed = false;
	/* As another user it is about to exit, and must leave no file. */
	ready = daemon->config && geteuid() == daemon->site.slurm_uid;
	pthread_mutex_unlock(&daemon->lock);
	return ready;
}

void *lb_curator_main(void *arg)
{
	double rest_until_sec = 0;

	for (;;) {
		double began_sec;

		if (!_pause(arg, rest_until_sec))
			continue;
		began_sec = lb_now_sec();
		lb_curator_refresh(arg);
		rest_until_sec = lb_now_sec();
		rest_until_sec +=
			fmin(REST_FACTOR * (rest_until_sec - began_sec),
			     MOST_REST_SEC);
	}
	return NULL;
}
