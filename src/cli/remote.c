/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/remote.h"

#include <errno.h>
#include <munge.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "formats/config/config.h"

#define CONNECT_SEC 3

typedef struct {
	const char *text;
	time_t silence_sec;
} question_t;

/* Only SlurmUser can open it, whoever may be listening on the port. */
static char *sign(const lb_site_t *site, const char *query, lb_error_t *err)
{
	munge_ctx_t context = munge_ctx_create();
	char *credential = NULL;

	if (!context) {
		lb_fail(err, "out of memory");
		return NULL;
	}
	if ((*site->munge_socket &&
	     munge_ctx_set(context, MUNGE_OPT_SOCKET, site->munge_socket)) ||
	    munge_ctx_set(context, MUNGE_OPT_UID_RESTRICTION,
			  site->slurm_uid) ||
	    munge_encode(&credential, context, query, (int) strlen(query)))
		lb_fail(err, "munge: %s", munge_ctx_strerror(context));
	munge_ctx_destroy(context);
	return credential;
}

static int set_timeout(int fd, int option, time_t sec)
{
	struct timeval limit = {.tv_sec = sec};

	return setsockopt(fd, SOL_SOCKET, option, &limit, sizeof(limit));
}

static int fail_socket(lb_error_t *err)
{
	if (errno == EAGAIN || errno == EINPROGRESS)
		errno = ETIMEDOUT;
	return lb_fail(err, "%m");
}

static int dial(const char *host, unsigned port, time_t silence_sec,
		lb_error_t *err)
{
	struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
	char service[8];
	int fd = -1, rc;

	snprintf(service, sizeof(service), "%u", port);
	if ((rc = getaddrinfo(host, service, &hints, &found)))
		return lb_fail(err, "%s", gai_strerror(rc));
	for (const struct addrinfo *each = found; each; each = each->ai_next) {
		fd = socket(each->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
		if (fd >= 0 && !set_timeout(fd, SO_SNDTIMEO, CONNECT_SEC) &&
		    !set_timeout(fd, SO_RCVTIMEO, silence_sec) &&
		    !connect(fd, each->ai_addr, each->ai_addrlen))
			break;
		fail_socket(err);
		if (fd >= 0)
			close(fd);
		fd = -1;
	}
	freeaddrinfo(found);
	return fd;
}

/* The caller frees answer->data whatever the result. */
static int exchange(int fd, const char *credential, lb_text_t *answer,
		    lb_error_t *err)
{
	ssize_t got;

	if (send(fd, credential, strlen(credential), MSG_NOSIGNAL | MSG_MORE) <
		    0 ||
	    send(fd, "\n", 1, MSG_NOSIGNAL) < 0)
		return fail_socket(err);
	/* Only the pages that the answer fills are ever touched. */
	if (!(answer->data = calloc(LB_MAX_ANSWER_BYTES + 1, 1)))
		return lb_fail(err, "out of memory");
	while ((got = read(fd, answer->data + answer->len,
			   LB_MAX_ANSWER_BYTES - answer->len)) > 0)
		answer->len += (size_t) got;
	return got ? fail_socket(err) : 0;
}

static int unwrap(lb_text_t *answer, lb_error_t *err)
{
	const size_t ok = strlen(LB_ANSWER_OK);
	const size_t refused = strlen(LB_ANSWER_REFUSED);

	if (!strncmp(answer->data, LB_ANSWER_REFUSED, refused))
		return lb_fail(err, "refused: %s", answer->data + refused);
	if (strncmp(answer->data, LB_ANSWER_OK, ok) != 0)
		return lb_fail(err, "its answer is not that of this version");
	answer->len -= ok;
	memmove(answer->data, answer->data + ok, answer->len + 1);
	return 0;
}

static int ask(const lb_site_t *site, const char *host, unsigned port,
	       const question_t *question, lb_text_t *text, lb_error_t *err)
{
	int fd = dial(host, port, question->silence_sec, err), rc = -1;
	lb_text_t answer = {0};
	char *credential;

	if (fd < 0)
		return -1;
	if ((credential = sign(site, question->text, err)) &&
	    !exchange(fd, credential, &answer, err) && answer.data)
		rc = unwrap(&answer, err);
	if (rc)
		free(answer.data);
	else
		*text = answer;
	free(credential);
	close(fd);
	return rc;
}

int lb_remote_ask(const lb_site_t *site, const char *query, time_t silence_sec,
		  lb_text_t *text, lb_error_t *err)
{
	const question_t question = {query, silence_sec};
	unsigned port = lb_config_port_beside(getenv("SLURM_CONF"));
	lb_error_t cause = {""};

	for (unsigned c = 0; c < site->address_count; c++)
		if (!ask(site, site->addresses[c], port, &question, text,
			 c ? NULL : &cause))
			return 0;
	return lb_fail(err, "lbhoad on %s port %u: %s", site->addresses[0],
		       port, cause.text);
}
