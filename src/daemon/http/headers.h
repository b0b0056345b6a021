/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a request's headers say. Does no I/O. */

#ifndef LBHOA_DAEMON_HTTP_HEADERS_H
#define LBHOA_DAEMON_HTTP_HEADERS_H

#include <stdbool.h>

#include "core/error.h"

#define LB_MAX_TOKEN_BYTES 8192

/* Both are safe in a header. Only Slurm can tell whether they are true. */
typedef struct {
	const char *text; /* within the header */
	char user[256];
} lb_token_t;

/* authorization may be NULL. Returns 0, or -1 with err set. */
int lb_token_read(const char *authorization, double now_sec, lb_token_t *token,
		  lb_error_t *err);

/*
 * Whether it is localhost, an IP address or in the list. Any other name may be
 * a stranger's, pointed at us so that their page can read ours.
 */
bool lb_host_is_ours(const char *host, const char *list);

/* Whether the page that sent a request came from that host, or a listed one. */
bool lb_origin_is_ours(const char *origin, const char *host, const char *list);

#endif
