/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One question to one lbhoad: formats/daemon_query.h. */

#ifndef LBHOA_SYSTEM_ASK_H
#define LBHOA_SYSTEM_ASK_H

#include <sys/socket.h>

#include "catalogue/fields.h"
#include "formats/text.h"

typedef struct {
	const char *host, *port;
	const char *munge_socket; /* empty for munge's default */
	uid_t slurm_uid;
	time_t silence_sec;
	const struct sockaddr *source;
	socklen_t source_len; /* 0 for any address */
} lb_callee_t;

/* A credential that only reader can open, to free(); or NULL with err set. */
char *lb_seal(const char *munge_socket, uid_t reader, const char *text,
	      lb_error_t *err);

/* These return 0, or -1 with err set. The caller frees or puts the answer. */
int lb_ask(const lb_callee_t *callee, const char *query, lb_text_t *text,
	   lb_error_t *err);

/*
 * If request has any "nonce", it gets a new one, and the answer is taken only
 * if munge proves that SlurmUser has made it for that nonce.
 */
int lb_ask_catalogue(const lb_callee_t *callee, json_object *request,
		     json_object **answer, lb_error_t *err);

#endif
