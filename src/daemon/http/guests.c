/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/guests.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>

#include "daemon/log.h"
#include "system/clock.h"

typedef struct {
	struct MHD_Connection *connection; /* NULL for a free place */
	int fd;
	double until_sec;
} guest_t;

/* Protects the table. libmicrohttpd tells us before it closes a socket. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static guest_t guests[LB_MAX_GUESTS];

static guest_t *_find(const struct MHD_Connection *connection)
{
	for (size_t g = 0; g < LB_MAX_GUESTS; g++)
		if (guests[g].connection == connection)
			return &guests[g];
	return NULL;
}

/* Its thread wakes, and ends the connection. */
static void _drop(guest_t *guest)
{
	shutdown(guest->fd, SHUT_RDWR);
	guest->connection = NULL;
}

static guest_t *_make_room(void)
{
	guest_t *first = guests;

	for (size_t g = 1; g < LB_MAX_GUESTS; g++)
		if (guests[g].until_sec < first->until_sec)
			first = &guests[g];
	if (isinf(first->until_sec))
		return NULL;
	_drop(first);
	return first;
}

static void _admit(struct MHD_Connection *connection)
{
	int fd = MHD_get_connection_info(connection,
					 MHD_CONNECTION_INFO_CONNECTION_FD)
			 ->connect_fd;
	guest_t *guest;
	bool full;

	pthread_mutex_lock(&lock);
	if ((full = !(guest = _find(NULL))))
		guest = _make_room();
	if (guest)
		*guest = (guest_t){connection, fd,
				   lb_now_sec() + LB_REQUEST_SEC};
	else
		shutdown(fd, SHUT_RDWR);
	pthread_mutex_unlock(&lock);
	if (full)
		lb_complain(LB_COUNT_HTTP_DROPPED,
			    "dropped one of more than %d HTTP connections",
			    LB_MAX_GUESTS);
}

void lb_guest_notice(void *unused, struct MHD_Connection *connection,
		     void **context, enum MHD_ConnectionNotificationCode code)
{
	guest_t *guest;

	(void) unused;
	(void) context;
	if (code == MHD_CONNECTION_NOTIFY_STARTED) {
		_admit(connection);
		return;
	}
	pthread_mutex_lock(&lock);
	if ((guest = _find(connection)))
		guest->connection = NULL;
	pthread_mutex_unlock(&lock);
}

void lb_guest_allow(struct MHD_Connection *connection, double sec)
{
	guest_t *guest;

	pthread_mutex_lock(&lock);
	if ((guest = _find(connection)))
		guest->until_sec = lb_now_sec() + sec;
	pthread_mutex_unlock(&lock);
}

void lb_guests_sweep(void)
{
	double now_sec = lb_now_sec();

	pthread_mutex_lock(&lock);
	for (size_t g = 0; g < LB_MAX_GUESTS; g++)
		if (guests[g].connection && guests[g].until_sec < now_sec)
			_drop(&guests[g]);
	pthread_mutex_unlock(&lock);
}
