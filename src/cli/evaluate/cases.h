/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs of some traces, and what each method predicts for them. */

#ifndef LBHOA_CLI_EVALUATE_CASES_H
#define LBHOA_CLI_EVALUATE_CASES_H

#include "core/learn/past.h"
#include "formats/trace/trace.h"
#include "formats/vector.h"

#define LB_MAX_CASES 10000000

typedef enum {
	LB_TIME_BY_LBHOA,
	LB_TIME_BY_LIMIT,
	LB_TIME_BY_LAST_TWO,
	LB_TIME_METHODS
} lb_time_method_t;

typedef enum {
	LB_TYPE_BY_LBHOA,
	LB_TYPE_BY_REQUEST,
	LB_TYPE_BY_COMMONEST,
	LB_TYPE_BY_LAST,
	LB_TYPE_METHODS
} lb_type_method_t;

typedef struct {
	lb_past_t run;	    /* its node is 0 if it had just one */
	uint64_t nodes;	    /* the key of their names */
	double node_share;  /* lb_pace_t.cpu_share when it ended */
	lb_job_type_t type; /* from its comment */
	bool is_repeat;	    /* a job of its user and name had ended */

	double predicted_sec[LB_TIME_METHODS]; /* or NAN */
	lb_job_type_t predicted_type[LB_TYPE_METHODS];
} lb_case_t;

/* Start from {0}, and free list.items. */
typedef struct {
	lb_vector_t list; /* of lb_case_t */
	uint64_t skipped[LB_SKIP_COUNT];
	uint64_t without_user, duplicates;
} lb_cases_t;

/* Adds a file's jobs. damage is empty unless a row could not be read. */
int lb_cases_read(lb_cases_t *cases, const char *path, const char *fields,
		  lb_error_t *damage, lb_error_t *err);

/* Puts them in the order of their ends, and drops those listed twice. */
void lb_cases_settle(lb_cases_t *cases);

#endif
