/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Calls slurmrestd with the request's token, of which nothing is kept. Each of
 * these returns 0, or -1 with the refusal set.
 */

#ifndef LBHOA_DAEMON_HTTP_REST_H
#define LBHOA_DAEMON_HTTP_REST_H

#include "daemon/http/request.h"
#include "formats/json_walk.h"

#define LB_NO_SUCH_JOB                                                         \
	"slurmctld has no such job that you may see; it forgets ended jobs "   \
	"after MinJobAge"

/* Each has its own turns, so that slow calls of one kind delay no other. */
typedef enum {
	LB_LANE_QUICK,
	LB_LANE_QUEUE,
	LB_LANE_SUBMIT,
	LB_LANE_COUNT
} lb_lane_t;

typedef struct {
	lb_lane_t lane;
	const char *path;  /* after the API's version */
	json_object *body; /* NULL for GET */
	/* Each item of the answer's list with this key goes to on_item. */
	const char *list;
	lb_json_item_fn on_item;
	void *context;
	uint32_t job_id; /* the answer's, or 0 */
} lb_rest_call_t;

int lb_rest_call(lb_request_t *request, lb_rest_call_t *call);

/* Reads the token without asking Slurm. */
int lb_rest_token(lb_request_t *request);

/* Whether Slurm accepts the token. */
int lb_rest_verify(lb_request_t *request, lb_lane_t lane);

typedef struct {
	uid_t uid;
	char home[PATH_MAX];
} lb_account_t;

/* Of the user whom the token names. Tell no client before Slurm has agreed. */
int lb_rest_account(lb_request_t *request, lb_account_t *account);

#endif
