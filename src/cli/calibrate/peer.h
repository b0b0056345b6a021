/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A TCP connection between the two tasks of one job, and nobody else. */

#ifndef LBHOA_CLI_CALIBRATE_PEER_H
#define LBHOA_CLI_CALIBRATE_PEER_H

#include "core/error.h"

/* The caller shows the first half, and the listener then the second. */
#define LB_SECRET_BYTES 64

typedef struct {
	const char *own, *other; /* numeric addresses */
	char secret[LB_SECRET_BYTES + 1];
} lb_peers_t;

/* Each returns a socket, on which no call blocks for long; or -1. */
int lb_peer_listen(const lb_peers_t *peers, unsigned *port, lb_error_t *err);
int lb_peer_accept(const lb_peers_t *peers, int listener, lb_error_t *err);
int lb_peer_connect(const lb_peers_t *peers, const char *port, lb_error_t *err);

#endif
