/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads slurmrestd's objects, in the shapes of all its APIs. Does no I/O. */

#ifndef LBHOA_DAEMON_HTTP_REST_FIELDS_H
#define LBHOA_DAEMON_HTTP_REST_FIELDS_H

#include <json.h>

#include "cli/slurm/record.h"

/* "" if there is none. */
const char *lb_rest_text(json_object *object, const char *key);

/* Never 0. */
int lb_rest_error_number(json_object *error);

typedef struct {
	lb_record_t record;
	uint32_t uid, array_id; /* the latter is 0 for none */
	char *user, *partition, *directory, *output;
	double submit_sec, start_sec, end_sec, exit_code; /* or NAN */
	bool ended;
} lb_rest_job_t;

/* Returns 0, or -1 without memory. Clear the job either way. */
int lb_rest_job_read(json_object *object, lb_rest_job_t *job);
void lb_rest_job_clear(lb_rest_job_t *job);

/* A Job of openapi.yaml. */
json_object *lb_rest_job_json(const lb_rest_job_t *job, bool adaptive);

#endif
