/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The user's own jobs in slurmctld. Call lb_site_open() first. */

#ifndef LBHOA_CLI_SLURM_QUEUE_H
#define LBHOA_CLI_SLURM_QUEUE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "core/error.h"

/* A job, a task of an array, or an array's waiting tasks. */
typedef struct {
	uint32_t id;   /* for an array's, that of the array */
	uint32_t task; /* 0 outside an array; past any index for several */
	bool ended, completed;
	const char *hopeless; /* why it can never start, or NULL */
	const char *nodes;    /* empty unless it has started */
	time_t start, end;
} lb_queue_entry_t;

typedef void (*lb_queue_visitor_t)(const lb_queue_entry_t *entry, void *arg);

int lb_queue_each_own(lb_queue_visitor_t visit, void *arg, lb_error_t *err);

#endif
