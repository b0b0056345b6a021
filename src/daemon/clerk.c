/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/clerk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/answer.h"
#include "history/inquiry.h"
#include "system/clock.h"

#define MOST_CASES 32
#define MOST_CASES_OF_USER 4
#define SEND_SEC 10
#define NICENESS 19

typedef struct {
	lb_daemon_t *daemon; /* NULL in a free place */
	int fd;
	uid_t uid;
	lb_inquiry_text_t query;
} case_t;

/* The daemon's lock protects which places are free. */
static case_t cases[MOST_CASES];
/* One case is worked on at a time, which bounds memory and CPU time. */
static pthread_mutex_t desk = PTHREAD_MUTEX_INITIALIZER;

static json_object *_work(const case_t *it, lb_error_t *err)
{
	lb_daemon_t *daemon = it->daemon;
	bool privileged, private_nodes;
	json_object *answer;
	lb_inquiry_t inquiry;
	lb_store_t *store;
	lb_path_t path;

	if (lb_inquiry_parse(it->query.text, &inquiry, err))
		return NULL;
	pthread_mutex_lock(&daemon->lock);
	path = lb_store_path(daemon->config, daemon->site.state_dir);
	inquiry.light = daemon->config->policy.cpu.light;
	privileged = !it->uid || it->uid == daemon->site.slurm_uid;
	pthread_mutex_unlock(&daemon->lock);
	private_nodes = lb_nodes_are_private(daemon);
	if ((!privileged &&
	     lb_inquiry_confine(&inquiry, it->uid, private_nodes, err)) ||
	    !(store = lb_store_open(path.text, false, err)))
		return NULL;
	/* A forgetting holds the store's lock, so it must not be starved. */
	if (!inquiry.forget)
		setpriority(PRIO_PROCESS, (id_t) gettid(), NICENESS);
	answer = lb_inquiry_answer(&inquiry, store, lb_wall_sec(), err);
	lb_store_close(store);
	if (inquiry.forget) {
		pthread_mutex_lock(&daemon->lock);
		daemon->study_soon = true;
		pthread_cond_signal(&daemon->wake_historian);
		pthread_mutex_unlock(&daemon->lock);
	}
	return answer;
}

static void _send(int fd, const char *head, const char *text)
{
	const struct timeval limit = {.tv_sec = SEND_SEC};

	if (!fcntl(fd, F_SETFL, 0) &&
	    !setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) &&
	    send(fd, head, strlen(head), MSG_MORE) > 0)
		send(fd, text, strlen(text), 0);
}

static void *_run(void *arg)
{
	case_t *it = arg;
	lb_daemon_t *daemon = it->daemon;
	lb_error_t err = {"out of memory"};
	json_object *answer;
	const char *text;
	int fd = it->fd;

	pthread_mutex_lock(&desk);
	answer = _work(it, &err);
	pthread_mutex_unlock(&desk);
	text = answer ? json_object_to_json_string_ext(answer, 0) : NULL;
	if (text)
		lb_count(LB_COUNT_ANSWERED, 1);
	else
		lb_complain(LB_COUNT_QUERY_REFUSED,
			    "refused a query of uid %u: %s", it->uid, err.text);
	_send(fd, text ? LB_ANSWER_OK : LB_ANSWER_REFUSED,
	      text ? text : err.text);
	json_object_put(answer);
	pthread_mutex_lock(&daemon->lock);
	it->daemon = NULL;
	pthread_mutex_unlock(&daemon->lock);
	close(fd);
	return NULL;
}

int lb_clerk_start(lb_daemon_t *daemon, int fd, const lb_signed_t *message,
		   lb_error_t *err)
{
	case_t *place = NULL;
	unsigned own_count = 0;
	pthread_t thread;
	int rc = 0;

	if (message->len >= sizeof(place->query.text))
		return lb_fail(err, "the query is too long");
	pthread_mutex_lock(&daemon->lock);
	for (case_t *each = cases; each < cases + MOST_CASES; each++)
		if (each->daemon)
			own_count += each->uid == message->uid;
		else
			place = each;
	if (!place || own_count >= MOST_CASES_OF_USER) {
		rc = lb_fail(err, "too many queries are waiting: try again");
	} else {
		*place = (case_t){daemon, fd, message->uid, {""}};
		memcpy(place->query.text, message->payload, message->len);
		if ((errno = pthread_create(&thread, NULL, _run, place))) {
			rc = lb_fail(err, "cannot start a thread: %m");
			place->daemon = NULL;
		} else {
			pthread_detach(thread);
		}
	}
	pthread_mutex_unlock(&daemon->lock);
	return rc;
}
