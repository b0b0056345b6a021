/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/clerk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* For all offices together. */
#define MOST_CASES 128
#define SEND_SEC 10

typedef struct {
	lb_daemon_t *daemon; /* NULL in a free place */
	const lb_office_t *office;
	int fd;
	uid_t uid;
	char *query;
} case_t;

/* The daemon's lock protects which places are free. */
static case_t cases[MOST_CASES];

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
	char *text = it->office->answer(daemon, it->uid, it->query, &err);
	int fd = it->fd;

	if (text)
		lb_count(LB_COUNT_ANSWERED, 1);
	else
		lb_complain(LB_COUNT_QUERY_REFUSED,
			    "refused a query of uid %u: %s", it->uid, err.text);
	_send(fd, text ? LB_ANSWER_OK : LB_ANSWER_REFUSED,
	      text ? text : err.text);
	free(text);
	free(it->query);
	pthread_mutex_lock(&daemon->lock);
	it->daemon = NULL;
	pthread_mutex_unlock(&daemon->lock);
	close(fd);
	return NULL;
}

int lb_clerk_start(lb_daemon_t *daemon, const lb_office_t *office, int fd,
		   lb_signed_t *message, lb_error_t *err)
{
	case_t *place = NULL;
	unsigned count = 0, own_count = 0;
	pthread_t thread;
	int rc = 0;

	if (message->len > office->most_bytes)
		return lb_fail(err, "the query is too long");
	pthread_mutex_lock(&daemon->lock);
	for (case_t *each = cases; each < cases + MOST_CASES; each++) {
		if (!each->daemon) {
			place = each;
		} else if (each->office == office) {
			count++;
			own_count += each->uid == message->uid;
		}
	}
	if (!place || count >= office->most_cases ||
	    own_count >= office->most_cases_of_user) {
		rc = lb_fail(err, "too many queries are waiting: try again");
	} else {
		*place = (case_t){daemon, office, fd, message->uid,
				  message->payload};
		if ((errno = pthread_create(&thread, NULL, _run, place))) {
			rc = lb_fail(err, "cannot start a thread: %m");
			place->daemon = NULL;
		} else {
			message->payload = NULL;
			pthread_detach(thread);
		}
	}
	pthread_mutex_unlock(&daemon->lock);
	return rc;
}
