/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What lbhoad's threads share. The main thread takes reports. All that can be
 * slow has its own thread: slurmctld and lbhoa.conf (follower.c), name servers
 * (resolver.c), running steps (poller.c), StateSaveLocation (publisher.c),
 * slurmdbd and the history (historian.c), the catalogue (curator.c), and
 * clients (queries.c, clerk.c, http/).
 */

#ifndef LBHOA_DAEMON_DAEMON_H
#define LBHOA_DAEMON_DAEMON_H

#include <pthread.h>

#include "daemon/roster.h"
#include "daemon/site.h"

typedef struct {
	/* These never change once a thread runs. */
	const char *slurm_conf;
	int wake_main_fd; /* an eventfd: site or config is new */

	/* Protects the rest. It is never held over I/O. */
	pthread_mutex_t lock;
	pthread_cond_t wake_follower, wake_resolver, wake_publisher;
	pthread_cond_t wake_historian, wake_curator;
	lb_site_t site;
	lb_config_t *config; /* NULL until site and roster are known too */
	uid_t agent_uid;     /* 0 without an AgentUser */
	lb_roster_t roster;
	bool reload;	     /* SIGHUP has come */
	bool roster_doubted; /* a signed report does not match it */
	bool unpublished, urgent;
	bool study_afresh; /* lbhoa.conf has been read anew */
	bool study_soon;   /* a client has changed the history */
	bool probed;	   /* a prober has reported */
	bool stopping;
} lb_daemon_t;

/* With the lock held: until woken, or at most until that steady time. */
static inline void lb_daemon_wait(lb_daemon_t *daemon, pthread_cond_t *wake,
				  double until_sec)
{
	struct timespec until = {.tv_sec = (time_t) until_sec};

	until.tv_nsec = (long) ((until_sec - (double) until.tv_sec) * 1e9);
	pthread_cond_clockwait(wake, &daemon->lock, CLOCK_MONOTONIC, &until);
}

/* Threads, each given the lb_daemon_t. Only the last ends, when stopping. */
void *lb_follower_main(void *arg);
void *lb_resolver_main(void *arg);
void *lb_poller_main(void *arg);
void *lb_historian_main(void *arg);
void *lb_curator_main(void *arg);
void *lb_porter_main(void *arg); /* once config is known */
void *lb_publisher_main(void *arg);

#endif
