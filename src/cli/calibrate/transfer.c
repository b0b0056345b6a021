/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/calibrate/transfer.h"

#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "core/calibrate/bandwidth.h"
#include "system/clock.h"

/* Goes before a batch of messages, in network order. A count of 0 ends all. */
typedef struct {
	uint32_t bytes, count, echo;
} batch_t;

static char message[1 << (LB_MESSAGE_SIZES - 1)];

static int move(int fd, void *data, size_t len, bool out, lb_error_t *err)
{
	for (char *at = data; len;) {
		ssize_t moved = out ? send(fd, at, len, MSG_NOSIGNAL)
				    : recv(fd, at, len, 0);

		if (moved < 0 && errno == EINTR)
			continue;
		if (moved <= 0)
			return lb_fail(err, "lost its peer: %s",
				       !moved ? "the connection was closed"
					      : strerror(errno == EAGAIN
								 ? ETIMEDOUT
								 : errno));
		at += moved;
		len -= moved;
	}
	return 0;
}

/* Both ends run this. A stream is answered once, when all of it has come. */
static int run_batch(int fd, batch_t batch, bool leads, lb_error_t *err)
{
	for (uint32_t m = 0; m < batch.count; m++)
		if (move(fd, message, batch.bytes, leads, err) ||
		    (batch.echo && move(fd, message, batch.bytes, !leads, err)))
			return -1;
	return batch.echo ? 0 : move(fd, message, 1, !leads, err);
}

static int announce(int fd, batch_t batch, lb_error_t *err)
{
	batch = (batch_t){htonl(batch.bytes), htonl(batch.count),
			  htonl(batch.echo)};
	return move(fd, &batch, sizeof(batch), true, err);
}

/* Only the last batch counts: those before it warm up and find its length. */
int lb_transfer_time(int fd, uint32_t bytes, bool echo, double sec, double *bps,
		     lb_error_t *err)
{
	batch_t batch = {bytes, 1, echo};

	for (bool warm = false;; warm = true) {
		double start_sec, took_sec;

		if (announce(fd, batch, err))
			return -1;
		start_sec = lb_now_sec();
		if (run_batch(fd, batch, true, err))
			return -1;
		took_sec = lb_now_sec() - start_sec;
		*bps = 8.0 * bytes * batch.count * (echo ? 2 : 1) / took_sec;
		if (warm && took_sec >= sec / 2)
			return 0;
		batch.count =
			ceil(batch.count * fmin(0.75 * sec / took_sec, 16));
	}
}

int lb_transfer_end(int fd, lb_error_t *err)
{
	return announce(fd, (batch_t){0}, err);
}

int lb_transfer_serve(int fd, lb_error_t *err)
{
	batch_t batch;

	while (!move(fd, &batch, sizeof(batch), false, err)) {
		batch = (batch_t){ntohl(batch.bytes), ntohl(batch.count),
				  ntohl(batch.echo)};
		if (!batch.count)
			return 0;
		if (batch.bytes > sizeof(message))
			return lb_fail(err, "its peer's message is too large");
		if (run_batch(fd, batch, false, err))
			break;
	}
	return -1;
}
