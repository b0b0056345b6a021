/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The catalogue's applications, and where each is healthy. The locks of nodes.h
 * protect it.
 */

#ifndef LBHOA_SELECT_APPS_H
#define LBHOA_SELECT_APPS_H

#include "controller/follow.h"
#include "controller/job.h"
#include "core/learn/remarks.h"

typedef struct {
	lb_app_hint_t hint;
	const lb_app_entry_t *entry; /* NULL if the catalogue has none */
	lb_job_type_t type;
} lb_wish_t;

lb_wish_t lb_apps_wish(const job_record_t *job);

/* The only nodes on which the job may run; NULL for any. */
bitstr_t *lb_apps_healthy(const job_record_t *job);

/* Drops the other nodes. Returns whether the job is one that has any. */
bool lb_apps_confine(const job_record_t *job, bitstr_t *nodes);

/* Takes a file, or NULL, in place of what it had. */
void lb_apps_take(lb_app_file_t *file);

/* Reads the file, so that it is in force for the first pass. */
void lb_apps_configure(void);

void lb_apps_nodes_changed(void);

#endif
