/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The main thread: starts the others, listens, and takes reports and signals.
 */

#ifndef LBHOA_DAEMON_SERVER_H
#define LBHOA_DAEMON_SERVER_H

#include <stdint.h>

#include "core/error.h"

typedef struct {
	const char *listen; /* NULL for the controller's address */
	uint16_t port;	    /* 0 for lbhoa.conf's */
} lb_server_options_t;

/*
 * Returns 0 after SIGTERM or SIGINT, or -1 with err set. Some threads may still
 * be waiting for a server, so the process must then _exit().
 */
int lb_server_run(const lb_server_options_t *options, lb_error_t *err);

#endif
