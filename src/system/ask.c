/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "system/ask.h"

#include <errno.h>
#include <inttypes.h>
#include <munge.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/time.h>
#include <unistd.h>

#include "formats/daemon_query.h"

#define CONNECT_SEC 3

static munge_ctx_t new_context(const char *munge_socket, lb_error_t *err)
{
	munge_ctx_t context = munge_ctx_create();

	if (context &&
	    (!*munge_socket ||
	     !munge_ctx_set(context, MUNGE_OPT_SOCKET, munge_socket)))
		return context;
	munge_ctx_destroy(context);
	lb_fail(err, "out of memory");
	return NULL;
}

char *lb_seal(const char *munge_socket, uid_t reader, const char *text,
	      lb_error_t *err)
{
	munge_ctx_t context = new_context(munge_socket, err);
	char *credential = NULL;

	if (context &&
	    (munge_ctx_set(context, MUNGE_OPT_UID_RESTRICTION, reader) ||
	     munge_encode(&credential, context, text, (int) strlen(text))))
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

static int dial(const lb_callee_t *callee, lb_error_t *err)
{
	struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
	int fd = -1, rc;

	if (callee->source_len)
		hints.ai_family = callee->source->sa_family;
	if ((rc = getaddrinfo(callee->host, callee->port, &hints, &found)))
		return lb_fail(err, "%s", gai_strerror(rc));
	for (const struct addrinfo *each = found; each; each = each->ai_next) {
		fd = socket(each->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
		if (fd >= 0 && !set_timeout(fd, SO_SNDTIMEO, CONNECT_SEC) &&
		    !set_timeout(fd, SO_RCVTIMEO, callee->silence_sec) &&
		    (!callee->source_len ||
		     !bind(fd, callee->source, callee->source_len)) &&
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

int lb_ask(const lb_callee_t *callee, const char *query, lb_text_t *text,
	   lb_error_t *err)
{
	/* Only SlurmUser can open it, whoever may be listening on the port. */
	char *credential =
		lb_seal(callee->munge_socket, callee->slurm_uid, query, err);
	int fd = credential ? dial(callee, err) : -1, rc = -1;
	lb_text_t answer = {0};

	if (fd >= 0 && !exchange(fd, credential, &answer, err) && answer.data)
		rc = unwrap(&answer, err);
	if (rc)
		free(answer.data);
	else
		*text = answer;
	free(credential);
	if (fd >= 0)
		close(fd);
	return rc;
}

/* Puts the payload in the credential's place. */
static int unseal(const lb_callee_t *callee, lb_text_t *text, lb_error_t *err)
{
	munge_ctx_t context = new_context(callee->munge_socket, err);
	void *payload = NULL;
	uid_t uid = 0;
	int len, rc = 0;

	if (!context)
		return -1;
	if (munge_decode(text->data, context, &payload, &len, &uid, NULL))
		rc = lb_fail(err, "munge does not vouch for its answer: %s",
			     munge_ctx_strerror(context));
	else if (uid != callee->slurm_uid)
		rc = lb_fail(err, "its answer is from uid %u, not SlurmUser",
			     uid);
	munge_ctx_destroy(context);
	free(text->data);
	text->data = payload;
	return rc;
}

static int add_nonce(json_object *request, lb_error_t *err)
{
	uint64_t bits[2];
	char text[40];

	if (getrandom(bits, sizeof(bits), 0) != sizeof(bits))
		return lb_fail(err, "getrandom: %m");
	snprintf(text, sizeof(text), "%016" PRIx64 "%016" PRIx64, bits[0],
		 bits[1]);
	lb_put_text(request, "nonce", text);
	return 0;
}

int lb_ask_catalogue(const lb_callee_t *callee, json_object *request,
		     json_object **answer, lb_error_t *err)
{
	bool sealed = lb_field(request, "nonce");
	json_object *got = NULL;
	lb_text_t text = {0};
	char *query;
	int rc;

	if (sealed && add_nonce(request, err))
		return -1;
	if (asprintf(&query, LB_QUERY_CATALOGUE "%s", lb_json_line(request)) <
	    0)
		return lb_fail(err, "out of memory");
	rc = lb_ask(callee, query, &text, err);
	if (!rc && sealed)
		rc = unseal(callee, &text, err);
	if (!rc && !(text.data && (got = json_tokener_parse(text.data))))
		rc = lb_fail(err, "its answer was cut short");
	if (!rc && strcmp(lb_field_text(got, "nonce"),
			  lb_field_text(request, "nonce")) != 0)
		rc = lb_fail(err, "its answer is to another question");
	if (rc)
		json_object_put(got);
	else
		*answer = got;
	free(text.data);
	free(query);
	return rc;
}
