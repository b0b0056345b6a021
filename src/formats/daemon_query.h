/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the lbhoa command and lbhoad say to each other over TCP. The command
 * sends a munge credential and a newline; lbhoad answers and hangs up.
 */

#ifndef LBHOA_FORMATS_DAEMON_QUERY_H
#define LBHOA_FORMATS_DAEMON_QUERY_H

#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* The credential's payload. */
#define LB_QUERY_NODES "lbhoa query format 1 nodes"
/* The start of one; history/inquiry.c has the rest. */
#define LB_QUERY_HISTORY "lbhoa query format 1 history "
/*
 * A JSON object follows, with a "verb": list, show, or one of catalogue/desk.h.
 * So does the answer, or {"error": cause}. For a request with a "nonce" it has
 * that too, and comes inside a credential of lbhoad's.
 */
#define LB_QUERY_CATALOGUE "lbhoa query format 1 catalogue "
#define LB_MAX_QUERY_BYTES ((size_t) 256 << 10)
/* The text that was asked for follows the one, and the cause the other. */
#define LB_ANSWER_OK "lbhoa answer format 1 ok\n"
#define LB_ANSWER_REFUSED "lbhoa answer format 1 refused\n"
#define LB_MAX_ANSWER_BYTES ((size_t) 64 << 20)

#define LB_MAX_CONTROLLERS 8
/* As in struct sockaddr_un. */
#define LB_SOCKET_PATH_BYTES 108

/*
 * The munge socket that slurm.conf's AuthInfo names, with "socket=" or as its
 * whole value. Empty for munge's default.
 */
static inline void lb_munge_socket(const char *auth_info,
				   char path[LB_SOCKET_PATH_BYTES])
{
	const char *value = auth_info ? strcasestr(auth_info, "socket=") : NULL;

	if (value)
		value += strlen("socket=");
	else
		value = auth_info && !strchr(auth_info, '=') ? auth_info : "";
	snprintf(path, LB_SOCKET_PATH_BYTES, "%.*s", (int) strcspn(value, ","),
		 value);
}

#endif
