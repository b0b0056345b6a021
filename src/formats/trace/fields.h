/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fields of sacct that matter here, and what one row says in them. */

#ifndef LBHOA_FORMATS_TRACE_FIELDS_H
#define LBHOA_FORMATS_TRACE_FIELDS_H

#include "core/run.h"
#include "formats/trace/times.h"
#include "formats/trace/values.h"

/* In alphabetical order, which settles what an abbreviation means. */
typedef enum {
	LB_F_OTHER,
	LB_F_ADMIN_COMMENT,
	LB_F_ALLOC_CPUS,
	LB_F_ALLOC_NODES,
	LB_F_ALLOC_TRES,
	LB_F_AVE_CPU,
	LB_F_AVE_DISK_READ,
	LB_F_AVE_DISK_WRITE,
	LB_F_AVE_RSS,
	LB_F_COMMENT,
	LB_F_CONSTRAINTS,
	LB_F_ELAPSED,
	LB_F_ELAPSED_RAW,
	LB_F_END,
	LB_F_EXIT_CODE,
	LB_F_JOB_ID,
	LB_F_JOB_ID_RAW,
	LB_F_JOB_NAME,
	LB_F_MAX_DISK_READ,
	LB_F_MAX_DISK_WRITE,
	LB_F_MAX_RSS,
	LB_F_NCPUS,
	LB_F_NNODES,
	LB_F_NODE_LIST,
	LB_F_NTASKS,
	LB_F_REQ_CPUS,
	LB_F_REQ_MEM,
	LB_F_REQ_NODES,
	LB_F_REQ_TRES,
	LB_F_START,
	LB_F_STATE,
	LB_F_SUBMIT,
	LB_F_SUBMIT_LINE,
	LB_F_SUSPENDED,
	LB_F_SYSTEM_COMMENT,
	LB_F_SYSTEM_CPU,
	LB_F_TIMELIMIT,
	LB_F_TIMELIMIT_RAW,
	LB_F_TOTAL_CPU,
	LB_F_USAGE_IN,
	LB_F_USAGE_OUT,
	LB_F_UID,
	LB_F_USER,
	LB_F_USER_CPU,
	LB_F_WORK_DIR,
	LB_F_COUNT
} lb_field_t;

/* The value of State is an lb_outcome_t or one of these. */
enum {
	LB_STATE_WAITING = -1,
	LB_STATE_ACTIVE = -2
};

typedef struct {
	const char *text[LB_F_COUNT]; /* empty if absent */
	double value[LB_F_COUNT];     /* seconds, bytes or a count; or NAN */
} lb_row_t;

typedef struct {
	uint64_t job;
	uint32_t index;
	bool is_step;
	bool is_range; /* the tasks of an array that have not started */
} lb_job_id_t;

/* Letter case, spaces, underscores and a %width are ignored. */
lb_field_t lb_field_find(const char *name, size_t len, bool may_abbreviate);
const char *lb_field_name(lb_field_t field);

/* Free text, which may hold any delimiter. */
bool lb_field_is_text(lb_field_t field);
bool lb_field_is_tres(lb_field_t field);

/* Returns NULL, or what the text should have been. */
const char *lb_field_read(lb_field_t field, const char *text, lb_zone_t *zone,
			  double *value);

bool lb_job_id_read(const char *text, lb_job_id_t *id);

#endif
