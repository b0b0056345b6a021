/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Timed messages over a connection. */

#ifndef LBHOA_CLI_CALIBRATE_TRANSFER_H
#define LBHOA_CLI_CALIBRATE_TRANSFER_H

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

/*
 * Sends messages of up to 4 MiB for about sec. With echo each comes back
 * before the next, and the rate is that of one way, as MPI benchmarks give it.
 */
int lb_transfer_time(int fd, uint32_t bytes, bool echo, double sec, double *bps,
		     lb_error_t *err);
int lb_transfer_end(int fd, lb_error_t *err);

/* The other end of those. */
int lb_transfer_serve(int fd, lb_error_t *err);

#endif
