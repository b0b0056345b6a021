/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From libmicrohttpd's calls to a handler, and back. */

#ifndef LBHOA_DAEMON_HTTP_ROUTES_H
#define LBHOA_DAEMON_HTTP_ROUTES_H

#include <microhttpd.h>

/* MHD_AccessHandlerCallback, given the lb_daemon_t. */
enum MHD_Result lb_route(void *daemon, struct MHD_Connection *connection,
			 const char *path, const char *method,
			 const char *version, const char *data, size_t *len,
			 void **upload);

/* MHD_RequestCompletedCallback. */
void lb_route_done(void *unused, struct MHD_Connection *connection,
		   void **upload, enum MHD_RequestTerminationCode code);

#endif
