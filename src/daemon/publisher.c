/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the load file, when there have been reports. */

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/daemon.h"
#include "daemon/log.h"
#include "formats/config/file.h"
#include "system/clock.h"

#define URGENT_SEC 0.1
#define ROUTINE_SEC 2.0
/* Well within the life of a figure of load. */
#define MOST_ROUTINE_SEC 10.0
/* Each writing costs lbhoad, the file system and slurmctld by the node. */
#define URGENT_NODES_PER_SEC 5000.0
#define ROUTINE_NODES_PER_SEC 1000.0

/* Agents repeat all that a crash could lose, so it is not worth an fsync(). */
static int _replace(const char *path, mode_t mode, const char *text)
{
	char host[HOST_NAME_MAX + 1] = "";
	char suffix[sizeof(host) + sizeof("..new")];

	/* A backup controller's lbhoad writes to the same folder. */
	gethostname(host, sizeof(host));
	snprintf(suffix, sizeof(suffix), ".%s.new", host);
	return lb_file_publish(path, suffix, mode, text);
}

/* Lets go of the lock while it writes. */
static void _publish(lb_daemon_t *daemon)
{
	char path[PATH_MAX + sizeof(LB_LOAD_FILE)];
	mode_t mode = daemon->site.private_nodes ? 0600 : 0644;
	char *text = lb_roster_format(&daemon->roster, daemon->config,
				      lb_wall_sec());
	bool done;

	snprintf(path, sizeof(path), "%s/" LB_LOAD_FILE,
		 daemon->site.state_dir);
	daemon->unpublished = daemon->urgent = false;
	pthread_mutex_unlock(&daemon->lock);
	if ((done = text && !_replace(path, mode, text)))
		lb_count(LB_COUNT_PUBLISHED, 1);
	else
		lb_complain(LB_COUNT_WRITE_FAILED, "cannot write %s: %m", path);
	free(text);
	pthread_mutex_lock(&daemon->lock);
	daemon->unpublished |= !done;
}

static double _interval_sec(const lb_daemon_t *daemon)
{
	double nodes = (double) daemon->roster.count;

	if (daemon->urgent)
		return fmax(URGENT_SEC, nodes / URGENT_NODES_PER_SEC);
	return fmin(fmax(ROUTINE_SEC, nodes / ROUTINE_NODES_PER_SEC),
		    MOST_ROUTINE_SEC);
}

void *lb_publisher_main(void *arg)
{
	lb_daemon_t *daemon = arg;
	double last_sec = 0;

	pthread_mutex_lock(&daemon->lock);
	while (!daemon->stopping) {
		double due_sec = last_sec + _interval_sec(daemon);

		if (!daemon->unpublished) {
			pthread_cond_wait(&daemon->wake_publisher,
					  &daemon->lock);
		} else if (lb_now_sec() < due_sec) {
			lb_daemon_wait(daemon, &daemon->wake_publisher,
				       due_sec);
		} else {
			_publish(daemon);
			last_sec = lb_now_sec();
		}
	}
	if (daemon->unpublished)
		_publish(daemon);
	pthread_mutex_unlock(&daemon->lock);
	return NULL;
}
