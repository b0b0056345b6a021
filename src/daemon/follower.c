/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the site, the nodes and lbhoa.conf current. */

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include "core/number.h"
#include "daemon/daemon.h"
#include "daemon/log.h"
#include "formats/config/file.h"
#include "system/clock.h"

/* Listing the nodes takes slurmctld's node lock, so it is done seldom. */
#define ROUTINE_SEC 60.0
#define DOUBTED_SEC 5.0
#define DOUBTED_NODES_PER_SEC 200.0
#define LOOK_SEC 1.0

typedef struct {
	lb_daemon_t *daemon;
	char path[PATH_MAX];  /* of lbhoa.conf */
	struct stat seen;     /* all zero if it was absent */
	lb_error_t complaint; /* the last, so as not to repeat it */
	double config_sec, site_sec;
} follower_t;

static int _find_user(const char *name, uid_t *uid, lb_error_t *err)
{
	struct passwd entry, *found = NULL;
	char buffer[16384];

	*uid = 0;
	if (!*name || lb_read_uint32(name, strlen(name), uid))
		return 0;
	if (getpwnam_r(name, &entry, buffer, sizeof(buffer), &found) || !found)
		return lb_fail(
			err,
			"AgentUser=%s: this host has no such user: "
			"create it with the nodes' uid, or give that uid",
			name);
	*uid = found->pw_uid;
	return 0;
}

/* What slurmctld falls back on, or else the defaults. */
static lb_config_t *_load_last_good(const lb_site_t *site)
{
	char path[PATH_MAX + sizeof("/lbhoa.conf.last")];
	lb_config_t *config;

	snprintf(path, sizeof(path), "%s/lbhoa.conf.last", site->state_dir);
	config = lb_config_load(path, NULL);
	return config ? config : lb_config_load("", NULL);
}

static bool _config_changed(follower_t *follower)
{
	struct stat now, was = follower->seen;

	if (stat(follower->path, &now))
		now = (struct stat){0};
	follower->seen = now;
	return now.st_ino != was.st_ino || now.st_size != was.st_size ||
	       now.st_ctim.tv_sec != was.st_ctim.tv_sec ||
	       now.st_ctim.tv_nsec != was.st_ctim.tv_nsec;
}

/* Only this thread writes site, config and agent_uid, so it reads them freely.
 */
static void _read_config(follower_t *follower, bool announce)
{
	lb_daemon_t *daemon = follower->daemon;
	lb_error_t err = {""};
	lb_config_t *config = lb_config_load(follower->path, &err);
	lb_config_t *old = daemon->config;
	uid_t uid = 0;

	follower->config_sec = lb_now_sec();
	if (!config && !old)
		config = _load_last_good(&daemon->site);
	/* A directory server that is away must not shut the agents out. */
	if (config && _find_user(config->agent_user, &uid, &err) && old &&
	    !strcmp(old->agent_user, config->agent_user))
		uid = daemon->agent_uid;
	if (config) {
		pthread_mutex_lock(&daemon->lock);
		daemon->config = config;
		daemon->agent_uid = uid;
		daemon->study_afresh |=
			announce || !old || old->learn != config->learn;
		pthread_cond_signal(&daemon->wake_historian);
		pthread_cond_signal(&daemon->wake_curator);
		pthread_mutex_unlock(&daemon->lock);
		lb_config_free(old);
		eventfd_write(daemon->wake_main_fd, 1);
	}
	if (!*err.text && announce)
		lb_log("config", "read %s", follower->path);
	if (*err.text &&
	    (announce || strcmp(err.text, follower->complaint.text) != 0))
		lb_log("bad_config", "%s", err.text);
	follower->complaint = err;
}

static void _resume(const lb_site_t *site, lb_roster_t *roster)
{
	char path[PATH_MAX + sizeof(LB_LOAD_FILE)], *text;
	lb_load_file_t *file;
	lb_error_t err;
	size_t len;

	snprintf(path, sizeof(path), "%s/" LB_LOAD_FILE, site->state_dir);
	if (!(text = lb_file_read(path, LB_MAX_LOAD_FILE_BYTES, &len))) {
		if (errno != ENOENT)
			lb_log("bad_load_file", "%s: %m; starting afresh",
			       path);
		return;
	}
	if ((file = lb_load_file_parse(text, len, &err)))
		lb_roster_resume(roster, file);
	else
		lb_log("bad_load_file", "%s: %s; starting afresh", path,
		       err.text);
	free(file);
	free(text);
}

static int _read_site(follower_t *follower)
{
	lb_daemon_t *daemon = follower->daemon;
	bool first = !daemon->config;
	lb_roster_t roster = {0};
	lb_error_t err;
	lb_site_t site;
	int rc = lb_site_read(&site, &err) || lb_site_read_nodes(&roster, &err);

	follower->site_sec = lb_now_sec();
	if (rc) {
		lb_complain(LB_COUNT_NO_SLURMCTLD, "%s; %s", err.text,
			    first ? "waiting for slurmctld and munged"
				  : "going on with the nodes last known");
		return -1;
	}
	if (first)
		_resume(&site, &roster);
	if (first || roster.count != daemon->roster.count)
		lb_log("nodes", "the cluster has %zu", roster.count);
	pthread_mutex_lock(&daemon->lock);
	daemon->site = site;
	lb_roster_renew(&daemon->roster, &roster);
	pthread_cond_signal(&daemon->wake_resolver);
	pthread_mutex_unlock(&daemon->lock);
	lb_roster_clear(&roster);
	return 0;
}

/* Returns whether SIGHUP has come. */
static bool _pause(follower_t *follower, bool *site_due)
{
	lb_daemon_t *daemon = follower->daemon;
	double age_sec;
	bool reload;

	pthread_mutex_lock(&daemon->lock);
	if (!daemon->reload)
		lb_daemon_wait(daemon, &daemon->wake_follower,
			       lb_now_sec() + LOOK_SEC);
	reload = daemon->reload;
	age_sec = lb_now_sec() - follower->site_sec;
	*site_due = reload || age_sec > ROUTINE_SEC ||
		    (daemon->roster_doubted &&
		     age_sec > DOUBTED_SEC + (double) daemon->roster.count /
						     DOUBTED_NODES_PER_SEC);
	daemon->reload = false;
	daemon->roster_doubted &= !*site_due;
	pthread_mutex_unlock(&daemon->lock);
	return reload;
}

void *lb_follower_main(void *arg)
{
	follower_t follower = {.daemon = arg};
	const char *conf = follower.daemon->slurm_conf;
	const char *slash = strrchr(conf, '/');
	bool site_due, reload = true;

	snprintf(follower.path, sizeof(follower.path), "%.*slbhoa.conf",
		 slash ? (int) (slash + 1 - conf) : 0, conf);
	while (_read_site(&follower))
		_pause(&follower, &site_due);
	for (;;) {
		bool changed = _config_changed(&follower) || reload;

		/* The routine reading is for Includes and for users. */
		if (changed || lb_now_sec() - follower.config_sec > ROUTINE_SEC)
			_read_config(&follower, changed);
		reload = _pause(&follower, &site_due);
		if (site_due)
			_read_site(&follower);
	}
	return NULL;
}
