/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/credential.h"

#include <munge.h>
#include <stdlib.h>

#define PREFIX "MUNGE:"

static lb_count_t _explain(munge_err_t code, const char *detail,
			   lb_error_t *err)
{
	lb_fail(err, "%s", detail ? detail : munge_strerror(code));
	switch (code) {
	case EMUNGE_CRED_REPLAYED:
		return LB_COUNT_REPLAYED;
	case EMUNGE_CRED_EXPIRED:
	case EMUNGE_CRED_REWOUND:
		lb_fail(err, "%s: compare the two hosts' clocks",
			munge_strerror(code));
		return LB_COUNT_EXPIRED;
	case EMUNGE_SNAFU:
	case EMUNGE_NO_MEMORY:
	case EMUNGE_SOCKET:
	case EMUNGE_TIMEOUT:
		return LB_COUNT_NO_MUNGE;
	default:
		return LB_COUNT_FORGED;
	}
}

static lb_count_t _decode(munge_ctx_t context, const char *credential,
			  lb_signed_t *message, lb_error_t *err)
{
	void *payload = NULL;
	int len = 0;
	munge_err_t code = munge_decode(credential, context, &payload, &len,
					&message->uid, NULL);

	/* Some failures return the payload too. */
	if (code) {
		free(payload);
		return _explain(code, munge_ctx_strerror(context), err);
	}
	message->len = (size_t) len;
	if (!(message->payload = payload ? payload : strdup("")))
		return _explain(EMUNGE_NO_MEMORY, NULL, err);
	return LB_COUNT_ACCEPTED;
}

lb_count_t lb_credential_open(lb_daemon_t *daemon, const char *credential,
			      lb_signed_t *message, lb_error_t *err)
{
	munge_err_t code = EMUNGE_SUCCESS;
	munge_ctx_t context;
	lb_count_t verdict;

	/* Stray traffic need not trouble munged, which slurmctld depends on. */
	if (strncmp(credential, PREFIX, strlen(PREFIX)) != 0)
		return _explain(EMUNGE_BAD_CRED, "not a munge credential", err);
	if (!(context = munge_ctx_create()))
		return _explain(EMUNGE_NO_MEMORY, NULL, err);
	pthread_mutex_lock(&daemon->lock);
	if (*daemon->site.munge_socket)
		code = munge_ctx_set(context, MUNGE_OPT_SOCKET,
				     daemon->site.munge_socket);
	pthread_mutex_unlock(&daemon->lock);
	verdict = code ? _explain(code, NULL, err)
		       : _decode(context, credential, message, err);
	munge_ctx_destroy(context);
	return verdict;
}
