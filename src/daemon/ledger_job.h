/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What slurmdbd's record of a job and its steps says about its run. */

#ifndef LBHOA_DAEMON_LEDGER_JOB_H
#define LBHOA_DAEMON_LEDGER_JOB_H

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

#include "history/store.h"

#define LB_MOST_TRES 16

/* Of the TRES whose usage is learned from. Start from {0}. */
typedef struct {
	struct {
		uint32_t id;
		char name[48]; /* as sacct prints it */
	} of[LB_MOST_TRES];
	size_t count;
} lb_tres_names_t;

void lb_tres_names_add(lb_tres_names_t *names, const slurmdb_tres_rec_t *tres);

/* Whether it had nodes, and has ended. */
bool lb_ledger_has_run(const slurmdb_job_rec_t *job);

/* Appends an lb_entry_t. Returns 0, or -1 with err set. */
int lb_ledger_add(lb_vector_t *entries, const slurmdb_job_rec_t *job,
		  const lb_tres_names_t *names, lb_error_t *err);

#endif
