/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What answers each path. A function that fails has set the refusal. */

#ifndef LBHOA_DAEMON_HTTP_HANDLERS_H
#define LBHOA_DAEMON_HTTP_HANDLERS_H

#include "daemon/http/request.h"
#include "formats/plan_file.h"
#include "formats/status.h"

void lb_get_site(lb_request_t *request);
void lb_get_nodes(lb_request_t *request);
void lb_get_week(lb_request_t *request);
void lb_get_apps(lb_request_t *request);
void lb_get_app(lb_request_t *request);
void lb_get_jobs(lb_request_t *request);
void lb_get_job(lb_request_t *request);
void lb_get_plan(lb_request_t *request);
void lb_get_metrics(lb_request_t *request);
void lb_post_job(lb_request_t *request);

/* Returns 0 if the client may see nodes. */
int lb_admit_to_nodes(lb_request_t *request);

/* The controller's files, however old. Free status->nodes, or the result. */
int lb_read_status(lb_request_t *request, lb_status_t *status);
lb_plan_file_t *lb_read_plans(lb_request_t *request);

/* Which array the job in the path belongs to, if Slurm shows it to the token.
 */
int lb_find_array(lb_request_t *request, uint32_t *array_id, uint32_t *uid);

/* The page and openapi.yaml, which the build turns into C. */
typedef struct {
	const char *name; /* NULL after the last */
	const unsigned char *text;
} lb_built_in_t;

extern const lb_built_in_t lb_built_in[];

#endif
