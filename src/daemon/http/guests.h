/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Deadlines for HTTP connections. libmicrohttpd limits only silence, so clients
 * that send or read a byte at a time could keep every connection.
 */

#ifndef LBHOA_DAEMON_HTTP_GUESTS_H
#define LBHOA_DAEMON_HTTP_GUESTS_H

#include <microhttpd.h>

/* One more displaces the one that is nearest to its deadline. */
#define LB_MAX_GUESTS 256
#define LB_REQUEST_SEC 10.0
#define LB_REPLY_SEC 30.0

/* MHD_NotifyConnectionCallback. */
void lb_guest_notice(void *unused, struct MHD_Connection *connection,
		     void **context, enum MHD_ConnectionNotificationCode code);

/* The deadline becomes so far from now: INFINITY while the client waits for us.
 */
void lb_guest_allow(struct MHD_Connection *connection, double sec);

/* Drops those that are late. */
void lb_guests_sweep(void);

#endif
