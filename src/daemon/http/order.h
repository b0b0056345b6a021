/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Run of openapi.yaml, and the job that it asks for. Does no I/O. */

#ifndef LBHOA_DAEMON_HTTP_ORDER_H
#define LBHOA_DAEMON_HTTP_ORDER_H

#include "catalogue/launch.h"

/* Its members, all checked and none null or empty; or NULL with err set. */
json_object *lb_order_read(const char *text, lb_error_t *err);

/* The body of slurmrestd's job/submit. */
json_object *lb_order_submission(json_object *order, const lb_launch_t *launch,
				 const char *user, const char *home);

#endif
