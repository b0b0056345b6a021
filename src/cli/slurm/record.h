/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's record, the same from slurmctld and from accounting. */

#ifndef LBHOA_CLI_SLURM_RECORD_H
#define LBHOA_CLI_SLURM_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "cli/report.h"

#define LB_NO_INDEX UINT32_MAX

/* 12, 12_3 or 12+1. */
typedef struct {
	uint32_t id;
	uint32_t task, component; /* or LB_NO_INDEX */
} lb_job_name_t;

/* Texts are never NULL, and belong to the record. */
typedef struct {
	uint32_t job_id;
	lb_job_name_t name;
	char *waiting_tasks; /* such as "3-9:2,12%4", if it stands for those */
	char *job_name, *state, *nodes, *comment, *system_comment;
	char *reason; /* why Slurm says that it is pending */
	time_t expected_start;
	bool pending, started;
	bool ineligible; /* held, or waiting for its time or a dependency */
	bool from_accounting;
} lb_record_t;

/* From the fields of Slurm's record, in which 0 or NO_VAL stands for none. */
lb_job_name_t lb_job_name(uint32_t job_id, uint32_t array_id, uint32_t task,
			  uint32_t het_id, uint32_t component);

bool lb_job_name_read(const char *text, lb_job_name_t *name);

/* As squeue shows it, with a long list of tasks cut short. */
lb_short_text_t lb_record_label(const lb_record_t *record);

/*
 * Whether the record is that job or a part of it. One that stands for several
 * tasks is narrowed to the task that is named.
 */
bool lb_record_select(lb_record_t *record, const lb_job_name_t *name);

/* Accounting's "0x1D" as "0,2-4", to free(); other text as it is. */
char *lb_task_ranges(const char *mask);

/* For qsort(): pending ones first, then by index. */
int lb_record_compare(const void *left, const void *right);

void lb_record_clear(lb_record_t *record);

#endif
